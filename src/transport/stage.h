// The clouds and all that lights them, in the simplified form that the fast renderer works in:
// three colours, and every forward peak counted as unscattered.
#pragma once

#include <span>

#include "atmosphere/light_table.h"
#include "atmosphere/sky_dome.h"
#include "clouds/volume/march.h"
#include "transport/glow_table.h"

namespace welkin {

struct StageLayer {
  StageLayer(CloudVolume of, Vec3 sun);

  /// Light that has scattered can do with a coarser cloud.
  [[nodiscard]] Stride blurring(float footprint_per_m) const {
    return {.footprint_per_m = footprint_per_m, .widest_m = widest_footprint_m};
  }

  CloudVolume volume;
  Similarity similar;
  float extinction_per_m;    ///< Of the thinner medium.
  float widest_footprint_m;  ///< Any wider would step over small clouds, and let a low sun through.
};

/// At the ground. Ozone lies above the clouds.
struct StageAir {
  explicit StageAir(const Medium& medium);

  Rgb air_per_m;
  Rgb aerosol_per_m;
  float aerosol_albedo;
  float aerosol_asymmetry;
  float aerosol_scale_height_m;
};

/// Points are relative to the ground under the camera.
struct Stage {
  /// `painted_sky` is empty, or gives the radiance that stands in for sky and ground by the cosine
  /// of the zenith angle.
  Stage(const std::vector<CloudVolume>& volumes, const Atmosphere& atmosphere,
        const std::function<Rgb(double)>& painted_sky);

  /// Adds the depth of every layer to the flights.
  void march_all(float blur_per_m, Flights& flights) const;

  std::vector<StageLayer> layers;
  float planet_m;
  Vec3 eye_m;
  Vec3 sun;
  double top_m;  ///< Of the highest layer.
  StageAir air;
  Rgb ground_albedo;
  Rgb painted_ground;  ///< Radiance.
  Rgb painted_mean;    ///< The same, over all directions.
  LightTable light;
  SkyDome dome;
};

}  // namespace welkin
