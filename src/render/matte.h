#pragma once

#include <array>
#include <functional>

#include "core/batch.h"

namespace welkin {

/// How much of a ray or a pixel is cloud. Both parts average linearly.
struct Matte {
  float opacity = 0;
  float moment_m = 0;  ///< The opacity times the mean distance of what is seen.

  [[nodiscard]] float distance_m() const { return opacity > 0 ? moment_m / opacity : 0; }
};

/// What the ray through a pixel's middle meets. Neither part can be averaged.
struct Label {
  float layer = 0;  ///< The one that shows most, counted from 1; 0 for none.
  float optical_depth = 0;
};

using MatteBatch = std::array<Matte, kBatchSize>;

/// Gives the light along each ray; and unless the matte is null, how much of it is cloud.
using ShadeFunction = std::function<void(const RayBatch&, RgbBatch&, MatteBatch*)>;

inline Matte lerp(Matte a, Matte b, float t) {
  return {std::lerp(a.opacity, b.opacity, t), std::lerp(a.moment_m, b.moment_m, t)};
}

}  // namespace welkin
