// Rain, as a medium under the cloud that sheds it.
#pragma once

#include "media/cloud_layer.h"

namespace welkin {

/// Of drops with the sizes of Marshall and Palmer 1948.
double rain_extinction_per_m(double mm_per_h);
RainPhase rain_phase(double mm_per_h);

/// It falls from the deepest parts of `cloud`, which was placed from this plan and shape. The
/// result has no phase function yet.
Medium shed_rain(const Rain& rain, const Medium& cloud, const CloudLayerPlan& plan,
                 const CloudShape& shape, std::shared_ptr<const NoiseVolume> noise, double time_s,
                 Vec2 camera_m);

/// What the kernel reads. Its origin is at the cloud's base, over the middle of the map.
struct RainField {
  static constexpr int kSide = 256;
  static constexpr float kFurthestTexels = 32;

  /// The share of the full rate that leaves the base, and the distance to the nearest rain.
  std::shared_ptr<const NoiseMap> map;
  std::shared_ptr<const NoiseVolume> noise;
  float texel_m;
  float fall_m;
  float top_m;
  Vec3 slant;       ///< How far it is blown for each metre that it falls.
  Vec3 in_noise_m;  ///< Of the origin. The streaks drift with the cloud, and fall.
};

}  // namespace welkin
