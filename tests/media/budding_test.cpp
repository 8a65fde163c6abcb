#include "media/fields/budding.h"

#include "support/test.h"

namespace welkin::test {
namespace {

constexpr int kBuddedSide = 64;

/// Voxels and levels are both a metre.
DistanceTile budded_ball(double radius) {
  return bud({{{{32, 32, 30}, radius}}, kBuddedSide, kBuddedSide - 1, kBuddedSide, kBuddedSide},
             std::array{Budding{4, 2, 1}, Budding{2, 2, 2}});
}

/// From the ball's centre outward, in quarters of a voxel.
FloatBatch distances_along(const DistanceTile& tile, int direction) {
  const Vec3 out = direction_from_angles(direction * kGoldenAngleRad, std::asin(direction / 100.0));
  Vec3Batch points{};
  for (int i = 0; i < 120; ++i) points.set(i, Vec3{32, 32, 30} + out * (i / 4.0));
  FloatBatch distances{};
  tile.look(points, 120, distances);
  return distances;
}

double surface_along(const DistanceTile& tile, int direction) {
  const FloatBatch distances = distances_along(tile, direction);
  int last = 119;
  while (distances[last] > 0) --last;
  return last / 4.0;
}

TEST_CASE("buds make a ball lumpy, and move little when it grows a little") {
  const DistanceTile tile = budded_ball(14);
  const DistanceTile grown = budded_ball(14.1);
  double lowest = kBuddedSide;
  double highest = 0;
  double moved = 0;
  for (int direction = 0; direction < 100; ++direction) {
    const double surface = surface_along(tile, direction);
    lowest = std::min(lowest, surface);
    highest = std::max(highest, surface);
    moved += std::abs(surface_along(grown, direction) - surface) / 100;
  }
  CHECK(lowest >= 13.5);
  CHECK(highest - lowest > 3);
  CHECK(highest < 14 + 1.3 * (4 + 2));
  CHECK(moved < 0.4);
}

TEST_CASE("a stride of half the distance never lands in a bud") {
  const DistanceTile tile = budded_ball(14);
  for (int direction = 0; direction < 100; ++direction) {
    const FloatBatch distances = distances_along(tile, direction);
    const double surface = surface_along(tile, direction);
    for (auto i = static_cast<int>(4 * surface) + 2; i < 120; ++i)
      REQUIRE(distances[i] / 2 <= i / 4.0 - surface);
  }
}

}  // namespace
}  // namespace welkin::test
