#pragma once

#include <array>
#include <vector>

#include "transport/air_grid.h"
#include "transport/shadow_map.h"

namespace welkin {

/// How the clouds change the diffuse light in the air and on the ground: the ratio of that light to
/// a clear sky's. It is a function of altitude, look and sunlight, times `by_place`.
class AirLight {
 public:
  /// The ways that a ray can look. `kAhead` is level and toward the sun.
  enum Look : uint8_t { kUp, kDown, kAhead, kBehind, kAside, kSunward, kLooks };

  struct Ratio {
    Rgb in_shadow;
    Rgb gain_in_sun;  ///< Much of the light is the sun's, turned only a little.
  };
  using Ratios = std::array<Ratio, kLooks>;

  AirLight(const TransportScene& scene, std::span<const ShadowMap> maps, int paths, uint32_t seed);

  /// The other is of the same layers, at another moment.
  void move_toward(const AirLight& other, float share);

  /// For the light that the air at this altitude scatters to such a ray.
  [[nodiscard]] Ratios in_air(double altitude_m) const;

  /// For a ray in this direction, at a point that has this share of the sunlight.
  [[nodiscard]] Rgb ratio_at(Vec3 point_m, double altitude_m, Vec3 view, Vec3 sun,
                             float sunlight) const;

  /// On average round the camera.
  [[nodiscard]] Rgb on_ground() const { return on_ground_; }

  /// The light at a place on the ground, as a multiple of that.
  [[nodiscard]] float ground_factor(Vec2 place_m, float sunlight) const;

  [[nodiscard]] AirPlace place_of(double azimuth_rad, double distance_m, double altitude_m) const {
    return AirPlace::of(azimuth_rad, distance_m / spread_, altitude_m);
  }
  [[nodiscard]] const AirGrid& by_place() const { return by_place_; }

 private:
  std::vector<double> altitudes_m_;
  double spread_;
  std::vector<Ratios> ratios_;
  AirGrid by_place_;
  Rgb on_ground_;
  Ratio ground_ratio_;
};

/// From a Henyey-Greenstein lobe round an axis. `share` runs from 0 to 1, and g is not 0.
Vec3 round_lobe(Vec3 axis, double g, double share, double turn_rad);

/// Level and toward the sun; any level direction if the sun is overhead.
Vec3 sun_bearing(Vec3 sun);

}  // namespace welkin
