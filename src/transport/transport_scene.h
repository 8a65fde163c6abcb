// The clouds and all that lights them, in the simplified form that the fast renderer works in:
// three colours, and every forward peak counted as unscattered.
#pragma once

#include <span>

#include "atmosphere/light_table.h"
#include "atmosphere/sky_dome.h"
#include "atmosphere/view_table.h"
#include "media/march.h"
#include "transport/glow_table.h"

namespace welkin {

struct ScaledMedium {
  ScaledMedium(Medium of, Vec3 sun, Fidelity wanted);

  /// Light that has scattered can do with a coarser cloud.
  [[nodiscard]] StepControl blurring(float footprint_per_m, float coarseness = 1) const {
    return {.footprint_per_m = footprint_per_m,
            .widest_m = widest_footprint_m,
            .coarseness = coarseness,
            .longest_m = 3 * widest_footprint_m};
  }

  Medium medium;
  Fidelity fidelity;
  Similarity similar;
  float extinction_per_m;    ///< Of the thinner medium.
  float widest_footprint_m;  ///< Any wider would step over small clouds, and let a low sun through.
  float haste = 1;           ///< Marches from what is seen take steps this many times as long.
  /// Its pieces are longer than the shadows on them, and take their mean from the shadow maps.
  bool is_shaded_by_maps = false;
  std::shared_ptr<const GlowTable> glow = {};  ///< Null for a layer that is lit from an atlas.
};

/// At the ground. Ozone lies above the clouds.
struct TransportAir {
  explicit TransportAir(const AirMedium& medium);

  [[nodiscard]] Rgb extinction_per_m(double altitude_m) const;
  [[nodiscard]] double aerosol_share(double altitude_m) const;  ///< Of that, in green.

  Rgb air_per_m;
  Rgb aerosol_per_m;
  float aerosol_albedo;
  float aerosol_mean_cosine;
  float aerosol_asymmetry;  ///< Cornette and Shanks's g.
  float aerosol_scale_height_m;
};

struct TransportSea {
  float slope_variance;
  Rgb water_albedo;
};

/// What lies round the clouds. The tables reach to the top of the highest.
struct Environment {
  const Atmosphere& atmosphere;
  const LightTable& light;
  const SkyDome& dome;
  const HazeTable* haze;  ///< Null under a painted sky.
  /// Empty, or the radiance that stands in for sky and ground, by the cosine of the zenith angle.
  std::function<Rgb(double)> painted_sky;
  std::optional<TransportSea> sea = {};
};

/// Points are relative to the ground under the camera.
struct TransportScene {
  TransportScene(std::vector<ScaledMedium> media, const Environment& environment);

  /// Adds the depth of every layer to the segments.
  void march_all(float blur_per_m, RaySegments& segments, float coarseness = 1) const;

  std::vector<ScaledMedium> layers;
  float planet_m;
  Vec3 eye_m;
  Vec3 sun;
  double top_m;  ///< Of the highest layer.
  TransportAir air;
  Rgb ground_albedo;
  std::optional<TransportSea> sea;  ///< It stands in for the ground.
  Rgb painted_ground;               ///< Radiance.
  Rgb painted_mean;                 ///< The same, over all directions.
  const LightTable& light;
  const SkyDome& dome;
};

}  // namespace welkin
