#pragma once

#include "optics/pattern.h"

namespace welkin {

/// Sunlight that is turned by plates of ice that float level: sun dogs, the parhelic circle, the
/// circumzenithal and circumhorizontal arcs, the subsun and the pillar. Level faces send a ray to
/// only a few elevations, so the light lies on level rings, which the plates' wobble widens.
class PlateHalos {
 public:
  explicit PlateHalos(double sun_elevation_rad);

  /// Per steradian of view, for a unit of the light that plates scatter. z is up.
  [[nodiscard]] Block at(Vec3 view, Vec3 sun) const;

  /// False if all views with this sine of their elevation are dark.
  [[nodiscard]] bool may_light(double rise) const {
    return std::ranges::any_of(rings_, [&](const Ring& ring) { return ring.holds(rise); });
  }

  /// The integral over all views, in green. The rest is diffracted or goes straight on.
  [[nodiscard]] double share() const { return share_; }

 private:
  struct Ring {
    Bands elevation_rad{};
    double width_rad = 0;
    double low_sine = 0, high_sine = 0;  // It is dark outside these elevations.
    std::vector<Bands> energies;         // By azimuth from the sun.

    [[nodiscard]] bool holds(double rise) const { return rise > low_sine && rise < high_sine; }
  };

  std::vector<Ring> rings_;
  double share_ = 0;
};

}  // namespace welkin
