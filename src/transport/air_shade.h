#pragma once

#include "atmosphere/view_table.h"
#include "transport/air_light.h"
#include "transport/shadow_map.h"

namespace welkin {

/// Sets a factor for each of so many directions.
using DirectionFactors = std::function<void(const Vec3Batch&, int, RgbBatch&)>;

/// The haze under clouds as a multiple of the clear sky's, by direction and distance: light shafts,
/// and the grey horizon of an overcast day.
struct AirShade {
  static constexpr int kSlices = 56;

  /// `detail` is 1 for about a third of a degree. `correct` is as from `correct_haze`.
  AirShade(const TransportScene& scene, std::span<const ShadowMap> maps, const HazeTable& haze,
           const AirLight& diffuse, const DirectionFactors& correct, double detail);

  /// Multiplies the haze in front of each point. `kFarM` stands for the whole ray.
  void apply(const RayPoints& points, RgbBatch& haze) const;

  int azimuths;
  int sky_rows;  ///< Evenly spaced in the square root of the distance from the horizon.
  int ground_rows;
  float horizon;  ///< As tan(elevation / 2).
  float planet_m;
  Vec3 eye_m;
  double top_m;
  Buffer<uint32_t> texels;  ///< By row, slice and azimuth; the logarithms of three ratios.
};

}  // namespace welkin
