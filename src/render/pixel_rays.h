// Shades pixels that lie scattered over a picture.
#pragma once

#include <span>
#include <vector>

#include "camera/camera.h"
#include "core/progress.h"
#include "image/image.h"
#include "render/matte.h"

namespace welkin {

/// Those that the camera shades and that are wanted, with neighbours close together. `is_wanted` is
/// called once for each, on any threads.
std::vector<PixelPlace> choose_pixels(const Camera& camera,
                                      const std::function<bool(int, int)>& is_wanted);

struct PixelRays {
  std::span<const Vec2> pattern;  ///< Within a pixel.
  int samples = 1;                ///< The rays are as fine as for so many in each pixel.
  int earlier = 0;                ///< How many rays each pixel is the mean of already.
};

/// A pixel comes out the same in any company. `matte` may be null.
void shade_pixels(const ShadeFunction& shade, const Camera& camera,
                  std::span<const PixelPlace> pixels, const PixelRays& wanted, Image& image,
                  Raster<Matte>* matte, const ProgressCallback& on_progress);

}  // namespace welkin
