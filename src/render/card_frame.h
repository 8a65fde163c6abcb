#pragma once

#include "world/world.h"

namespace welkin {

/// Whether no cloud is a layer, which has no end.
bool has_only_single_clouds(const World& world);

/// Fills in what the world's orthographic camera leaves out. Clouds that end are framed by their
/// outline. A layer does not end, and gets a view of `layer_width_m`.
Orthographic frame_clouds(const World& world, double layer_width_m);

}  // namespace welkin
