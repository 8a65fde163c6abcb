#pragma once

#include <variant>

#include "atmosphere/light_table.h"
#include "atmosphere/sky_dome.h"
#include "atmosphere/view_table.h"
#include "ground/sky_mirror.h"
#include "ground/waves.h"

namespace welkin {

struct Water {
  Rgb color;
  Wind wind;
  Vec2 camera_m = {};  ///< Its place on the map.
};

/// The sea as the camera sees it. Waves that a pixel cannot resolve count as roughness.
struct SeaSurface {
  /// The sky round a low camera is much the same as that over the sea. From higher up, or through
  /// cloud, the clear sky of each place stands in for it.
  using Reflection = std::variant<SkyMirror, SkyDome>;

  SeaSurface(double eye_altitude_m, const LightTable& low_light, const Water& water, Reflection sky,
             uint32_t seed, double time_s);

  /// Adds the sea, dimmed by the air in front, to the rays that meet it. `sunlight` and `skylight`
  /// are what the clouds leave of each.
  void add(const RayBatch& rays, const HazeTable& haze, const FloatBatch& sunlight, Rgb skylight,
           RgbBatch& color) const;

  double altitude_m;
  float slope_variance;
  Rgb water_albedo;
  std::vector<Wave> waves;
  Reflection reflection;
  const LightTable& light;
};

}  // namespace welkin
