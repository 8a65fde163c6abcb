// Covers the surface in a grid with small balls, which makes a cauliflower of it.
#pragma once

#include <span>

#include "media/fields/distance_tile.h"

namespace welkin {

/// Lengths are in voxels.
struct Budding {
  double radius = 0;  ///< Of a usual bud.
  double lowest = 0;  ///< Buds begin at this height, and have their full size at twice it.
  uint32_t seed = 0;
};

/// The surface moves out by about half of each radius. A small change to the grid makes a small
/// change to its buds.
DistanceTile bud(DistanceGrid grid, std::span<const Budding> generations);

}  // namespace welkin
