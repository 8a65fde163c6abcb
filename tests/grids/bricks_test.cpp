// Lookups in bricks, against plain interpolation in the voxels that they were made from.
#include <map>

#include "core/random.h"
#include "core/simd_targets.h"
#include "grids/support.h"
#include "media/grids/grid_field.h"

namespace welkin::test {
namespace {

/// Ragged clumps of 1 m voxels, on both sides of 0 and over four decades of density.
class Clumps {
 public:
  explicit Clumps(int spread) {
    RandomSequence random(1, spread);
    for (int clump = 0; clump < 12; ++clump) {
      Index3 middle;
      for (int32_t& x : middle) x = static_cast<int32_t>(random.between(-spread, spread));
      middles_.push_back(middle);
      const double most = std::pow(10, -clump / 3.0);
      for (int i = 0; i < 400; ++i) {
        Index3 voxel = middle;
        for (int32_t& x : voxel) x += static_cast<int32_t>(random.between(-5, 5));
        voxels_[voxel] = static_cast<float>(most * random.next());
      }
    }
  }

  /// The field's points are the voxels' indices, raised by `kRise`.
  [[nodiscard]] PlannedGrid placed(double detail = 0, uint32_t seed = 0) const {
    std::map<Index3, LeafValues> blocks;
    GridHeader header{{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, kRise}}}};
    for (const auto& [v, value] : voxels_) {
      blocks[{v[0] >> 3, v[1] >> 3, v[2] >> 3}][(v[0] & 7) * 64 + (v[1] & 7) * 8 + (v[2] & 7)] =
          value;
      for (int axis = 0; axis < 3; ++axis) {
        header.low[axis] = std::min(header.low[axis], v[axis]);
        header.high[axis] = std::max(header.high[axis], v[axis]);
      }
    }
    Leaves leaves(blocks.size());
    for (const auto& [place, values] : blocks) leaves.add(leaves.encode(place, values));
    const auto volume = std::make_shared<GridVolume>();
    volume->emplace_back(header, std::move(leaves));
    GridLayer layer;
    layer.extinction_per_m = kExtinctionPerM;
    layer.detail = detail;
    const auto noise = [] {
      static const auto shared = std::make_shared<NoiseVolume>();
      return shared;
    };
    return *place_grid(layer, volume, noise, seed);
  }

  [[nodiscard]] double at(Vec3 p) const {
    p.z -= kRise;
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 v{std::floor(p.x) + (corner & 1), std::floor(p.y) + (corner >> 1 & 1),
                   std::floor(p.z) + (corner >> 2)};
      const auto voxel =
          voxels_.find({static_cast<int>(v.x), static_cast<int>(v.y), static_cast<int>(v.z)});
      if (voxel == voxels_.end()) continue;
      sum += voxel->second * (1 - std::abs(p.x - v.x)) * (1 - std::abs(p.y - v.y)) *
             (1 - std::abs(p.z - v.z));
    }
    return sum * kExtinctionPerM;
  }

  /// The most of the voxels that bear on any point within `radius` of `p`.
  [[nodiscard]] double most_within(Vec3 p, double radius) const {
    double most = 0;
    for (const auto& [v, value] : voxels_) {
      const auto gap = [](double x) { return std::max(std::abs(x) - 1, 0.0); };
      if (length({gap(v[0] - p.x), gap(v[1] - p.y), gap(v[2] + kRise - p.z)}) < radius - 1e-3)
        most = std::max<double>(most, value);
    }
    return most * kExtinctionPerM;
  }

  /// Up to `reach` from the clumps' middles, on multiples of 1/16 that floats hold exactly.
  [[nodiscard]] FieldPoints points(int batch, double reach, size_t clumps = 12) const {
    RandomSequence random(2, batch);
    FieldPoints points{};
    for (; points.count < kBatchSize; ++points.count) {
      const Index3 middle = middles_[points.count % clumps];
      Vec3 p{1.0 * middle[0], 1.0 * middle[1], middle[2] + kRise};
      for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z})
        p.*axis += std::round(16 * random.between(-reach, reach)) / 16;
      points.set(points.count, p);
    }
    return points;
  }

 private:
  static constexpr double kRise = 9000;
  static constexpr double kExtinctionPerM = 1e-3;

  std::map<Index3, float> voxels_;
  std::vector<Index3> middles_;
};

double extinction_at(const PlannedGrid& grid, const FieldValues& values, int i) {
  return std::max(values.inside[i], 0.0F) * values.peak[i] * grid.plan.extinction_per_m;
}

TEST_CASE("grids give their voxels' trilinear values on every SIMD target, however far apart") {
  const Clumps clumps(GENERATE(20, 400, 8000));
  const PlannedGrid grid = clumps.placed();
  const FieldPoints points = clumps.points(0, 6);
  for_each_simd_target([&] {
    INFO(simd_target_name());
    FieldValues values;
    grid.shape.field_at({})(points, values);
    int cloudy = 0;
    for (int i = 0; i < kBatchSize; ++i) {
      const double truth = clumps.at(points.at(i));
      CHECK(extinction_at(grid, values, i) == Approx(truth).epsilon(1e-3).margin(2e-8));
      cloudy += truth > 0 ? 1 : 0;
    }
    CHECK(cloudy > kBatchSize / 3);
  });
}

TEST_CASE("grids' majorants hold, and let a ray cross clear air in long steps") {
  const Clumps clumps(GENERATE(60, 8000));
  const PlannedGrid grid = clumps.placed();
  double longest_m = 0;
  for (const double reach : {12, 150}) {
    const FieldPoints points = clumps.points(1, reach);
    FieldValues values;
    grid.shape.field_at({})(points, values);
    for (int i = 0; i < kBatchSize; i += 2) {
      CHECK(clumps.most_within(points.at(i), values.majorant_m[i]) <=
            values.majorant[i] * grid.plan.extinction_per_m * (1 + 1e-6));
      if (values.step_m[i] > 1) CHECK(clumps.most_within(points.at(i), values.step_m[i]) == 0);
      longest_m = std::max<double>(longest_m, values.step_m[i]);
    }
  }
  CHECK(longest_m > 50);
}

TEST_CASE("grids keep their mass at every level of detail, blurred, and under detail") {
  const Clumps clumps(8000);
  const auto mass = [&](const PlannedGrid& grid, float footprint_m, float blur_m) {
    const Vec3 middle = clumps.points(0, 0).at(0);
    double sum = 0;
    for (int row = 0; row < 64 * 64 / 4; ++row) {
      FieldPoints points{};
      FieldValues values;
      for (int i = 0; i < kBatchSize; ++i) {
        const int line = row * 4 + i / 64;
        points.set(i,
                   middle + Vec3{i % 64 - 32.3, line % 64 - 32.3, std::floor(line / 64.0) - 32.3});
      }
      points.count = kBatchSize;
      points.footprint_m.fill(footprint_m);
      points.blur_m = blur_m;
      grid.shape.field_at({})(points, values);
      for (int i = 0; i < kBatchSize; ++i) {
        sum += extinction_at(grid, values, i);
        if (values.inside[i] * values.peak[i] > values.majorant[i] + 1e-6)
          FAIL("past its majorant");
      }
    }
    return sum;
  };
  const PlannedGrid grid = clumps.placed();
  const double truth = mass(grid, 0, 0);
  for (const float width_m : {1.5F, 3.0F, 7.0F}) {
    CHECK(mass(grid, width_m, 0) == near(truth, 0.002));
    CHECK(mass(grid, 0, width_m) == near(truth, 0.002));
  }
  // A clump is only a few cells of noise wide.
  double carved = 0;
  for (uint32_t i = 0; i < 16; ++i) carved += mass(clumps.placed(1, derive_seed(0, i)), 0, 0) / 16;
  CHECK(carved != near(truth, 1e-6));
  CHECK(carved == near(truth, 0.1));
}

}  // namespace
}  // namespace welkin::test
