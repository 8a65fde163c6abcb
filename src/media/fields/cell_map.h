#pragma once

#include "noise/texture.h"

namespace welkin {

inline constexpr int kCellMapSide = 1024;
inline constexpr int kCellsAcross = 36;

/// A deck's convection cells from above, gathered into waves of this height. The first channel has
/// large cells, and the second small ones.
NoiseMap make_cell_map(float waves, uint32_t seed);

}  // namespace welkin
