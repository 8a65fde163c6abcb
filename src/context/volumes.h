// From the scene's three-dimensional layers to the world's media.
#pragma once

#include "context/assets.h"
#include "scene/settings.h"

namespace welkin {

/// Clouds, their rain, and fog. The world must have its terrain and its lights.
void add_volumes(const SceneSettings& scene, Assets& assets, World& world);

}  // namespace welkin
