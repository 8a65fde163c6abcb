#include "lights/sky_rule.h"

#include "core/batch.h"

namespace welkin {
namespace {

/// Calls `add` with the middles of a grid on the unit square, patch by patch. Rows are staggered.
template <class Add>
void for_each_cell(int columns, int rows, const Add& add) {
  for (int i = 0; i < columns * rows; ++i) {
    const int patch = i / kBatchSize;
    const int x = patch % (columns / kPatchSide) * kPatchSide + i % kPatchSide;
    const int y = patch / (columns / kPatchSide) * kPatchSide + i % kBatchSize / kPatchSide;
    add(Vec2{(x + std::fmod(y * std::numbers::phi, 1)) / columns, (y + 0.5) / rows},
        1.0 / (columns * rows));
  }
}

}  // namespace

std::vector<SkyNode> sky_rule(Vec3 sun, bool is_draft) {
  constexpr double kCapRad = radians(16);
  // The two grids hand over smoothly, so that neither has an edge to integrate.
  const auto cap_share = [&](Vec3 direction) {
    return square(std::cos(std::min(angle_between(direction, sun) / kCapRad, 1.0) * kPi / 2));
  };
  std::vector<SkyNode> nodes;
  const int coarseness = is_draft ? 2 : 1;
  for (const int side : {1, -1}) {
    for_each_cell((side > 0 ? 192 : 96) / (is_draft ? 3 : 1), (side > 0 ? 64 : 32) / coarseness,
                  [&](Vec2 point, double area) {
                    const double elevation_rad = side * point.y * kPi / 2;
                    const Vec3 direction = direction_from_angles(2 * kPi * point.x, elevation_rad);
                    nodes.push_back({direction, area * kPi * kPi * std::cos(elevation_rad) *
                                                    (1 - cap_share(direction))});
                  });
  }
  const Frame3 frame = look_toward(sun);
  for_each_cell(32 / coarseness, is_draft ? 32 : 48, [&](Vec2 point, double area) {
    const double angle_rad = kCapRad * square(point.y);
    const Vec3 d = direction_from_angles(2 * kPi * point.x, kPi / 2 - angle_rad);
    const Vec3 direction = frame.right * d.x + frame.up * d.y + frame.forward * d.z;
    nodes.push_back({direction, area * 4 * kPi * kCapRad * point.y * std::sin(angle_rad) *
                                    cap_share(direction)});
  });
  return nodes;
}

}  // namespace welkin
