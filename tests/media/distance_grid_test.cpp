#include "media/fields/distance_grid.h"

#include "support/test.h"

namespace welkin::test {
namespace {

TEST_CASE("a grid's distances are exact near a ball, near it further out, and wrap round") {
  constexpr double kRadius = 6;
  const Vec3 center{2, 61.5, 30};
  DistanceGrid grid({{center, kRadius}}, 64, 63, 64, 64);
  grid.spread();
  for (int direction = 0; direction < 200; ++direction) {
    const Vec3 out =
        direction_from_angles(direction * kGoldenAngleRad, std::asin(direction / 100.0 - 1));
    const auto at = [&](double away) { return grid.distance(center + out * (kRadius + away)); };
    CHECK(std::abs(at(0)) < 0.1);
    CHECK(std::abs(at(-2) + 2) < 0.15);
    CHECK(at(8) > 7.8);
    CHECK(at(8) < 8 * 1.25);
  }
}

}  // namespace
}  // namespace welkin::test
