// One cloud as a cluster of balls, which changes smoothly with its proportions.
#pragma once

#include "media/fields/distance_grid.h"

namespace welkin {

/// Seen from any side it spans -1 to 1 round the origin, and it is `height` tall. It leans along x.
/// A massive one, as under an anvil, is wide to near its top. Balls that are much smaller than
/// `finest` are left out.
std::vector<Ball> grow_lone_heap(double height, bool is_massive, double finest, uint32_t seed);

}  // namespace welkin
