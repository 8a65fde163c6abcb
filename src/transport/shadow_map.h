#pragma once

#include <cstdint>
#include <vector>

#include "transport/transport_scene.h"

namespace welkin {

/// A layer as the sun sees it. The map is finest on the line from the camera to the sun, from which
/// light shafts fan out.
struct ShadowMap {
  static constexpr float kFineRadiusM = 400;

  ShadowMap(const TransportScene& scene, const ScaledMedium& layer, int texels_across);

  int side;
  Frame3 frame;
  Vec3 centre_m;
  float texels_per_log;  ///< A point r from the line is this times log(1 + r/fine) from the middle.
  float planet_m;
  float base_m;
  float thickness_m;
  /// The cloud's opacity in the low byte, and in the high one its place along the sunbeam. There is
  /// one to spare, since they are read in pairs.
  std::vector<uint16_t> texels;
};

/// The share of the sunlight that all the layers let through to each point.
FloatBatch sunlight_in_air(std::span<const ShadowMap> maps, const Vec3Batch& points_m, int count);

}  // namespace welkin
