#include "media/march.h"
#include "reference/collisions.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

/// A Gaussian blob, turned, stretched and boxed: neither a slab nor a distance field.
Medium gaussian_blob(bool with_majorants) {
  const auto field = [=](const FieldPoints& points, FieldValues& values) {
    for (int i = 0; i < kBatchSize; ++i) {
      const double radius = i < points.count ? length(points.at(i)) : 0;
      values.inside[i] = static_cast<float>(std::exp(-square(radius)));
      values.majorant[i] = static_cast<float>(std::exp(-square(std::max(radius - 0.5, 0.0))));
    }
    values.peak.fill(1);
    values.step_m.fill(10);
    values.majorant_m.fill(with_majorants ? 50 : 0);
  };
  const std::array<Vec3, 3> rows{{{0.006, 0.008, 0}, {-0.004, 0.003, 0}, {0, 0, 0.01}}};
  return {{kEarthRadiusM, 1500, 2500, Box{{-900, -900, 1500}, {900, 900, 2500}}},
          {{0, 0, 2000}, rows},
          field,
          0.004};
}

TEST_CASE("the march and the reference both find the closed-form depth of any medium") {
  const Medium blob = gaussian_blob(GENERATE(false, true));
  const Vec3 along{-0.8, 0.6, 0};
  const Vec3 from_m = Vec3{0, 0, 2000} - along * 3000;
  const double depth = 0.004 * 200 * std::sqrt(kPi);

  RaySegments segments;
  segments.add(from_m, along, 50);
  march(blob, 0.004F, {}, segments);
  CHECK(segments.depth[0] == near(depth, 0.005));

  constexpr int kRounds = 200;
  int passed = 0;
  for (uint32_t round = 0; round < kRounds; ++round) {
    std::vector<Vec3> origins_m(kBatchSize, from_m);
    for (uint32_t leg = 0; !origins_m.empty(); ++leg) {
      FreeFlights flights;
      for (const Vec3 origin_m : std::exchange(origins_m, {})) {
        flights.origin_m.set(flights.count, origin_m);
        flights.direction.set(flights.count, along);
        flights.end_m[flights.count] = kFarM;
        flights.layer[flights.count++] = FreeFlights::kClear;
      }
      find_collisions(blob, 0, 1000 * round + leg, flights);
      for (int i = 0; i < flights.count; ++i) {
        if (flights.layer[i] == FreeFlights::kClear) ++passed;
        if (flights.layer[i] == FreeFlights::kPaused)
          origins_m.push_back(flights.origin_m.at(i) + along * flights.end_m[i]);
      }
    }
  }
  CHECK(1.0 * passed / (kRounds * kBatchSize) == within(std::exp(-depth), 0.007));  // 3.7 sigma.
}

}  // namespace
}  // namespace welkin::test
