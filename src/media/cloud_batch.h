// What every kind of cloud layer gives the renderer. Clouds know nothing of the air: they say how
// they answer each kind of light, and the renderer supplies the light and the haze.
#pragma once

#include <cstdint>

#include "core/batch.h"

namespace welkin {

/// The viewer stands on the z axis, `altitude_m` above the planet.
struct Viewpoint {
  double planet_radius_m = 0;
  double altitude_m = 0;
  Vec3 sun;
  Vec2 position_m = {};  ///< On the map.
};

/// A ray falls to its lowest point and then rises, so it can cross a layer twice. Within one leg,
/// layers are met in order of altitude.
enum class Leg : uint8_t { kFalling, kRising };
inline constexpr std::array kLegs{Leg::kFalling, Leg::kRising};

/// Colours are premultiplied by the opacity.
struct CloudBatch {
  FloatBatch opacity;
  FloatBatch distance_m;
  RgbBatch sun;     ///< Radiance per unit of irradiance facing the sun.
  RgbBatch sky;     ///< The same for sky light from above,
  RgbBatch ground;  ///< and for the light from below.
  RgbBatch paint;   ///< The colour under a sky that is not physical.
};

/// Lit cloud on some of a batch's rays.
struct ShadedSegments : RayPoints {
  std::array<uint8_t, kBatchSize> ray{};
  RgbBatch light{};  ///< Premultiplied by the opacity, and not yet dimmed by the air in front.
};

/// How the sky lights the clouds that are not path traced.
enum class SkyLight : uint8_t {
  kUp,      ///< As if every surface faced up, since light diffuses in from the top.
  kNormal,  ///< By the way that the surface faces.
  kOff
};

/// Points on the ground, relative to the planet's centre.
struct GroundBatch {
  Vec3Batch position_m;
  FloatBatch footprint_m;
};

}  // namespace welkin
