// What lies round a fragment: how deep it is in shadow, and how much cloud is near it.
#pragma once

#include "transport/fragments.h"
#include "transport/shadow_map.h"

namespace welkin {

inline constexpr float kDeepestSharp = 9;
inline constexpr float kDeepestSoft = 60;

/// Soft values come from the cloud with its edges blurred, as light that has diffused sees it.
/// They are 0 for rain.
struct Surroundings {
  FloatBatch own_sun_depth;
  FloatBatch other_sun_depth;  ///< In the other layers.
  FloatBatch soft_sun_depth;
  FloatBatch soft_depth_above;
  /// At the point, behind it, below it and toward the sun. Each runs from 0 to 1.
  std::array<FloatBatch, 4> soft_densities;
};

/// For fragments of this layer. There is a map for each layer, or none at all.
std::vector<Surroundings> survey(const TransportScene& scene, const ScaledMedium& layer,
                                 std::span<const ShadowMap> maps,
                                 std::span<const Fragments> batches);

}  // namespace welkin
