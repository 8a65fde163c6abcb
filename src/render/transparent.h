#pragma once

#include "core/progress.h"
#include "render/tiles.h"
#include "world/world.h"

namespace welkin {

/// The clouds' own colour, without their opacity. Clear pixels take that of the nearest cloud.
Image render_straight(const World& world, const ShadeFunction& shade, const Sampling& sampling,
                      const ProgressCallback& on_progress);

/// The clouds of a transparent sky, premultiplied by the opacity of `matte`.
Image render_transparent(const World& world, const ShadeFunction& shade, const Sampling& sampling,
                         const Raster<Matte>& matte, const ProgressCallback& on_progress);

}  // namespace welkin
