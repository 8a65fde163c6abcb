// Mattes are labels. They come from the clouds' true extinction, along rays that only the clouds
// place, so no light changes them.
#pragma once

#include "core/progress.h"
#include "image/image.h"
#include "render/matte.h"
#include "world/world.h"

namespace welkin {

/// For rays as the camera sees them.
MatteBatch trace_matte(const World& world, const RayBatch& seen);

Raster<Matte> render_matte(const World& world, const ProgressCallback& on_progress);

Raster<Label> render_labels(const World& world, const ProgressCallback& on_progress);

/// Mean opacities above the level, by solid angle.
struct CloudCover {
  double total = 0;
  std::vector<double> by_layer = {};  ///< Each as if it were alone. It ends at the last with any.
};

CloudCover measure_cloud_cover(const World& world, bool is_draft);

}  // namespace welkin
