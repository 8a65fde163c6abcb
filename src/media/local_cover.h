// A layer whose cover differs from place to place, or that repeats.
#pragma once

#include "media/fields/models.h"

namespace welkin {

/// All within a radius of a line on the map. It has its full effect within half of that.
struct CoverStrip {
  Vec2 from_m;
  Vec2 to_m;
  double radius_m = 0;
  double cover = 0;
};

struct CoverPlan {
  double cover = 0;  ///< The layer's own.
  double scale_m = 0;
  std::optional<CoverMap> map = {};
  std::vector<CoverStrip> strips = {};  ///< Later ones are laid over earlier ones, and the map.
  double tile_m = 0;                    ///< The period along x and y, or 0.

  [[nodiscard]] LocalCover variation() const;
};

/// A straight piece of a rising curve.
struct SurplusSlope {
  float from_cover;
  float to_cover;
  float per_cover;
};

/// What the kernel reads.
struct DirectedField {
  static constexpr int kMapSide = 512;
  static constexpr int kMapMargin = 32;  ///< Round the user's map, where it fades into the layer.

  CoverPlan plan;
  Field clouds;
  std::vector<SurplusSlope> surplus_slopes;  ///< They add up from a surplus of -1.
  Placement placement;
  std::shared_ptr<const NoiseMap> map = {};  ///< The cover times its weight, and the weight.
  float map_texel_m = 0;
  float map_blur_m = 0;
};

/// A field on the map, whose origin is the scene's at the layer's base. The cover stays where it
/// is on the map, while the clouds lie at `placement` in it.
Field with_local_cover(const CoverPlan& plan, const CloudShape& shape, const Moment& moment,
                       const Placement& placement);

}  // namespace welkin
