#pragma once

#include "camera/camera.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "image/image.h"
#include "render/matte.h"

namespace welkin {

/// Which pixels get all their samples. The others get one.
struct Sampling {
  enum Where : uint8_t { kEverywhere, kAtEdges, kNearHorizon };

  int samples = 1;
  Where where = kEverywhere;
  double low_cosine = 0;  ///< Of the zenith angles that are near the horizon.
  double high_cosine = 0;
  float tolerance = 0;  ///< For `kAtEdges`: see `shade_sparsely`.
  /// Gets the picture before its edges have more rays.
  std::function<void(Image&)> on_first_rays = {};
};

/// Averages the light over each pixel, with a box filter. If given, `matte` has the camera's
/// size and is filled from the same rays.
Image render_tiles(const ShadeFunction& shade, const Camera& camera, const Sampling& sampling,
                   const ProgressCallback& on_progress, Raster<Matte>* matte = nullptr);

template <class Pixel>
void clear_margins(const Camera& camera, Raster<Pixel>& pixels) {
  if (!camera.has_margins()) return;
  parallel_for(pixels.height(), [&](int y) {
    for (int x = 0; x < pixels.width(); ++x) {
      if (!camera.sees(x, y)) pixels.at(x, y) = {};
    }
  });
}

}  // namespace welkin
