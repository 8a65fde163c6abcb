#pragma once

#include "transport/air_light.h"
#include "transport/correction.h"
#include "transport/training.h"

namespace welkin {

/// Haze mostly passes on the light that comes from behind it, so it is dim before a dark cloud and
/// bright before a gap. This is that factor on `AirLight`, by the direction of a ray from the eye,
/// for the air below the top of the clouds.
Correction correct_haze(const TransportScene& scene, std::span<const ShadowMap> maps,
                        const AirLight& air, const ViewDistribution& view, int paths,
                        uint32_t seed);

}  // namespace welkin
