// The numbers of a pass that was rendered.
#pragma once

#include "context/render_context.h"

namespace welkin {

/// Null for a pass that has one channel.
const Image* colors_of(const RenderedFrame& frame, Pass pass);

/// For those.
Raster<float> values_of(const RenderedFrame& frame, Pass pass);

}  // namespace welkin
