#pragma once

#include "optics/pattern.h"

namespace welkin {

/// Round drops of exponential sizes, whose mean by area is `diameter_mm`: diffraction, and rays
/// that are reflected up to four times, with Airy's theory for the bows.
Pattern raindrop_pattern(double diameter_mm);

}  // namespace welkin
