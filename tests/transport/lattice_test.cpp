#include "transport/lattice.h"

#include "core/random.h"
#include "support/test.h"

namespace welkin::test {
namespace {

constexpr Lattice::Shape kLatticeShape{64, 0.5F, {1234.5, -77, 3}};

Sites sites_in_cube(double side_m, float cell_m, uint32_t seed) {
  Sites sites;
  RandomSequence random(seed, 0);
  for (; sites.count < kBatchSize; ++sites.count) {
    const auto draw = [&] { return random.between(-side_m / 2, side_m / 2); };
    sites.point_m.set(sites.count, {draw(), draw(), draw()});
  }
  sites.cell_m.fill(cell_m);
  return sites;
}

/// A plane, and a curve.
void evaluate_slopes(const Sites& sites, SiteValues& values) {
  for (int i = 0; i < sites.count; ++i) {
    const Vec3 point_m = sites.point_m.at(i);
    values[0][i] = static_cast<float>(dot(point_m, {1, -2, 0.5}));
    values[1][i] = static_cast<float>(std::sin(point_m.x / 40));
  }
}

TEST_CASE("a lattice gives a plane exactly, at every level and between levels") {
  const Lattice lattice(kLatticeShape);
  const Sites sites = sites_in_cube(500, GENERATE(0.1F, 8.0F, 15.0F, 64.0F, 120.0F, kFarM), 1);
  const SiteValues found = lattice.look({&sites, 1}, evaluate_slopes)[0];
  for (int i = 0; i < sites.count; ++i)
    CHECK(found[0][i] == within(dot(sites.point_m.at(i), {1, -2, 0.5}), 1e-3));
}

TEST_CASE("a lattice evaluates each node once, and has no jump from level to level") {
  const Lattice lattice(kLatticeShape);
  int evaluated = 0;
  const auto counting = [&](const Sites& sites, SiteValues& values) {
    evaluated += sites.count;
    evaluate_slopes(sites, values);
  };
  const std::vector<Sites> queries{sites_in_cube(30, 32, 1), sites_in_cube(30, 32, 2)};
  CHECK(lattice.look(queries, counting).size() == 2);
  CHECK(evaluated <= 27);

  Sites widening = sites_in_cube(0, 0, 1);
  for (int i = 0; i < widening.count; ++i)
    widening.cell_m[i] = 8 * std::pow(1.012F, static_cast<float>(i));
  const SiteValues found = lattice.look({&widening, 1}, counting)[0];
  for (int i = 1; i < widening.count; ++i) CHECK(found[1][i] == within(found[1][i - 1], 0.01));
  CHECK(found[1].back() == 0);
}

TEST_CASE("a lattice's answers do not depend on what it was asked before") {
  const Lattice used(kLatticeShape);
  const Sites sites = sites_in_cube(300, 20, 99);
  const SiteValues fresh = Lattice(kLatticeShape).look({&sites, 1}, evaluate_slopes)[0];
  for (uint32_t seed = 0; seed < 20; ++seed) {
    const std::vector<Sites> queries{sites_in_cube(3000, 20, seed), sites};
    CHECK(used.look(queries, evaluate_slopes)[1][1] == fresh[1]);
  }
}

}  // namespace
}  // namespace welkin::test
