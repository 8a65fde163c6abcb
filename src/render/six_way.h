// Lightmaps from which a particle shader relights a card.
#pragma once

#include "core/progress.h"
#include "image/image.h"
#include "world/world.h"

namespace welkin {

/// Red, green and blue are the cloud under a light from the picture's right, top and back; or for a
/// `sign` of -1, from its left, bottom and front. 1 is a white matt surface that faces the light.
/// The camera is orthographic, and the opacity is not multiplied in.
Image render_six_way(const World& world, int sign, const ProgressCallback& on_progress);

}  // namespace welkin
