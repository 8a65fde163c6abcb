// Measures drafts as a report of their render would, so that they can be fitted.
#pragma once

#include <functional>

#include "context/assets.h"
#include "context/render_context.h"
#include "weather/sky_draft.h"

namespace welkin {

class SkyGauge {
 public:
  /// The mean opacity of the sky.
  double cloud_cover(const SkyDraft& draft);

  /// The least of pictures, with its light and its sun.
  RenderedFrame render(const SkyDraft& draft, const char* quality = "draft");

 private:
  Assets shapes_;
  RenderContext context_;
};

/// Where the rising function `miss` is within `tolerance` of 0, or the best of a few tries.
/// `slope` is a guess at its own.
double fit_rising(const std::function<double(double)>& miss, double first, double low, double high,
                  double slope, double tolerance);

}  // namespace welkin
