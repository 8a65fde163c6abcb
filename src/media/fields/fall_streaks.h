#pragma once

#include "noise/texture.h"

namespace welkin {

inline constexpr int kStreakMapSide = 1024;

/// Cirrus from above: ice that falls from dense heads, and trails along x in the wind's shear. The
/// first channel is the square root of the ice's depth, and the second the same, far blurred.
NoiseMap drop_fall_streaks(uint32_t seed);

}  // namespace welkin
