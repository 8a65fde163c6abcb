#pragma once

#include <span>

#include "camera/camera.h"
#include "core/progress.h"
#include "image/image.h"
#include "render/matte.h"

namespace welkin {

/// What must be shaded for this part to come out as in the whole picture. Edges are refined block
/// by block, and found from a pixel's neighbours.
PixelRect window_round(const PixelRect& part);

/// Takes an image with one ray a pixel, and adds the rays of `pattern` wherever a pixel differs
/// from what its neighbours predict. `matte` may be null.
void refine_edges(const ShadeFunction& shade, const Camera& camera, std::span<const Vec2> pattern,
                  Image& image, Raster<Matte>* matte, const ProgressCallback& on_progress);

}  // namespace welkin
