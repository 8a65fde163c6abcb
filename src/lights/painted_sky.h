#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/color.h"

namespace welkin {

/// A sky that is given as colours, in place of air.
struct PaintedSky {
  std::vector<Stop<Rgb>>
      stops;  ///< From 0 at the horizon, or the bottom of a flat view, to 1 at the top.
  bool is_transparent = false;  ///< Then it lights the clouds, but is drawn as black.
  Rgb sheet_paint{1, 1, 1};     ///< Multiplies the colours of `layered` clouds.
  std::optional<Rgb> ground = {};
  double horizon_cosine = 0;

  [[nodiscard]] Rgb radiance(double cos_zenith) const;
};

/// Its `radiance`, for code that knows no painted skies. Empty if there is none.
std::function<Rgb(double)> radiance_of(const std::optional<PaintedSky>& sky);

}  // namespace welkin
