#pragma once

#include "core/math.h"

namespace welkin {

struct Wind {
  double speed_m_per_s = 8;
  double from_azimuth_deg = 270;

  /// How far the air has moved.
  [[nodiscard]] Vec3 drift_m(double time_s) const {
    return direction_from_angles(radians(from_azimuth_deg), 0) * (-speed_m_per_s * time_s);
  }

  /// Of each of the two components of the slope of a sea under it (Cox and Munk 1954).
  [[nodiscard]] double sea_slope_variance() const { return (0.003 + 0.00512 * speed_m_per_s) / 2; }

  bool operator==(const Wind&) const = default;
};

}  // namespace welkin
