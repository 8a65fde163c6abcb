// Spends rays where a picture is rough: fewer than one a pixel elsewhere, and several at edges.
#pragma once

#include "render/pixel_rays.h"

namespace welkin {

/// `shade_sparsely` always has rays for the pixels whose x and y are multiples of this.
inline constexpr int kSparseSpacing = 2;

/// What must be shaded for this part to come out as in the whole picture, since a pixel is judged
/// by its neighbours.
PixelRect window_round(const PixelRect& part);

/// Gives each pixel the ray through its middle, or interpolates it where that is expected to be
/// right within about `tolerance` of itself. The rays are as fine as for `samples` in each pixel.
Image shade_sparsely(const ShadeFunction& shade, const Camera& camera, int samples, float tolerance,
                     Raster<Matte>* matte, const ProgressCallback& on_progress);

/// Takes an image with one ray a pixel, and adds the rays of `pattern` wherever a pixel differs
/// from what its neighbours predict. `matte` may be null.
void refine_edges(const ShadeFunction& shade, const Camera& camera, std::span<const Vec2> pattern,
                  Image& image, Raster<Matte>* matte, const ProgressCallback& on_progress);

}  // namespace welkin
