// The ice that a storm spreads under the tropopause.
#pragma once

#include "media/medium.h"
#include "noise/texture.h"

namespace welkin {

/// Each point may belong to another storm.
struct AnvilPoints {
  /// x is downwind and y across, in radii of the full-grown anvil from the tower's axis. z is in
  /// heights of the storm from its base.
  Vec3Batch place;
  FloatBatch radius_m;
  FloatBatch height_m;
  FloatBatch footprint_m;
  FloatBatch spread;  ///< From 0, for none, to 1.
  FloatBatch peak;
  FloatBatch in_noise;  ///< Tells storms apart.
  float blur_m = 0;
};

/// Adds the anvils to the values of the towers under them.
void add_anvils(const NoiseVolume& noise, const AnvilPoints& anvils, int count,
                FieldValues& values);

}  // namespace welkin
