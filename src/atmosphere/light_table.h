#pragma once

#include <vector>

#include "atmosphere/atmosphere.h"
#include "core/batch.h"

namespace welkin {

/// The irradiances that light a cloud.
struct LightBatch {
  RgbBatch sun{};     ///< Facing the sun.
  RgbBatch sky{};     ///< On a surface that faces up, without the sun.
  RgbBatch ground{};  ///< On one that faces down: from the ground and the air below.
};

/// Those irradiances from the ground up to some altitude, all round the planet.
struct LightTable {
  static constexpr int kAltitudes = 40;  ///< Evenly spaced in the square root of altitude.
  static constexpr int kAngles = 512;

  LightTable(const Atmosphere& atmosphere, double top_altitude_m);

  /// The same sunlight everywhere, even from below, and no other light.
  LightTable(const Atmosphere& atmosphere, double top_altitude_m, Rgb sunlight);

  /// Points are relative to the ground under the viewer. Those with a `weight` of 0 get zeros.
  void look(const Vec3Batch& points_m, const FloatBatch& weight, int count,
            LightBatch& light) const;

  Vec3 sun;
  double planet_radius_m;
  double top_m;
  std::vector<Block> texels;
};

}  // namespace welkin
