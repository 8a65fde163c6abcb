// The light at a fragment that can be found without chance.
#pragma once

#include "transport/network.h"
#include "transport/survey.h"

namespace welkin {

/// What tells most about the diffuse light at a fragment. Each runs from about -1 to 1.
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
void probe_fragments(const TransportScene& scene, const ScaledMedium& layer,
                     const FloatBatch& total_depth, const Surroundings& around,
                     Fragments& fragments, Probes& probes);

}  // namespace welkin
