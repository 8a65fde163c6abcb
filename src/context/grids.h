#pragma once

#include "context/assets.h"
#include "media/grids/grid_field.h"

namespace welkin {

/// None if it is empty. Throws `Error` if its file cannot be read.
std::optional<PlannedGrid> plan_grid(const GridLayer& layer, uint32_t seed, Assets& assets);

}  // namespace welkin
