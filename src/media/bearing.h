#pragma once

#include "core/math.h"

namespace welkin {

/// A place on the map, as it is seen from the scene's origin.
struct Bearing {
  double azimuth_deg = 0;
  double distance_m = 6000;

  [[nodiscard]] Vec2 position_m() const {
    const Vec3 place_m = direction_from_angles(radians(azimuth_deg), 0) * distance_m;
    return {place_m.x, place_m.y};
  }
  bool operator==(const Bearing&) const = default;
};

}  // namespace welkin
