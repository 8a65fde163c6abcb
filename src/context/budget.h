#pragma once

#include "scene/settings.h"
#include "transport/cloud_lighting.h"

namespace welkin {

/// A map lights a scene, so even a draft of one must hold the light that is reported.
bool is_map(const Camera& camera);

/// The work that the clouds get under a light that lies `depth_deg` below the horizon.
LightBudget budget_for(Quality quality, const Camera& camera, double depth_deg = -90,
                       double altitude_m = 0);

}  // namespace welkin
