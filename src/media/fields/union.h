// Two clouds in one place.
#pragma once

#include "media/medium.h"

namespace welkin {

/// Keeps the denser of the two at point `i`. `inside` stays continuous, as a march needs.
inline void unite_at(float inside, float peak, int i, FieldValues& values) {
  constexpr float kFaintest = 1e-6F;
  const auto filled = [](float of) { return std::clamp(of, 0.0F, 1.0F); };
  const float both = std::max(values.inside[i], inside);
  if (both > kFaintest) {
    values.peak[i] =
        std::max(filled(values.inside[i]) * values.peak[i], filled(inside) * peak) / filled(both);
  } else if (inside > values.inside[i]) {
    values.peak[i] = peak;
  }
  values.inside[i] = both;
}

}  // namespace welkin
