// The light at a fragment that can be found without chance.
#pragma once

#include "transport/fragments.h"
#include "transport/network.h"

namespace welkin {

/// What tells most about the diffuse light at a fragment. Each runs from about -1 to 1. Those that
/// are soft come from the cloud with its edges blurred, as light that has diffused sees it.
enum Feature : uint8_t {
  kConstant,
  kDepthToSun,
  kSunlitShare,
  kSoftDepthToSun,
  kSoftDepthAbove,
  kDepthOfRay,
  kDepthInRay,
  kDensityAround,
  kDensityBehind,
  kDensityBelow,
  kDensityToSun,
  kAngleToSun,
  kRiseOfRay,
  kAltitude,
  kDistanceFromEye,
  kRiseOfSun
};

struct Probes : RayPoints {
  Vec3Batch point_m{};
  Network::Inputs features{};
  RgbBatch sun{};      ///< The irradiance near the fragment, as if there were no cloud.
  RgbBatch ambient{};  ///< Likewise, the mean radiance of sky and ground, times 4 pi.

  /// One over the radiance that is there to be had.
  [[nodiscard]] float per_light(int i) const {
    return 4 * kPiF / (luminance(sun.at(i) + ambient.at(i)) + 1e-30F);
  }
};

/// Sets the fragments' light to the glow of the sun, and probes them.
void probe_fragments(const TransportScene& scene, const ScaledMedium& layer, const GlowTable& glow,
                     const FloatBatch& total_depth, Fragments& fragments, Probes& probes);

}  // namespace welkin
