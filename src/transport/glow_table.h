#pragma once

#include <optional>
#include <vector>

#include "optics/plates.h"
#include "transport/similarity.h"

namespace welkin {

/// Sunlight that has been turned by the peak any number of times and by the truncated lobe at most
/// once: single scattering with its bows and halos, the silver lining, and the glow that widens
/// with depth.
class GlowTable {
 public:
  GlowTable(const Medium& medium, const Similarity& similar);

  /// The phase function that gives this light from single scattering in the thinner medium, for
  /// the first `count` directions of view. `depth` is the whole way from the sun to the eye in it.
  void look(const FloatBatch& depth, const Vec3Batch& direction, Vec3 sun, int count,
            RgbBatch& phase) const;

 private:
  int angles_;
  std::vector<float> values_;  // By angle, then by channel, then by depth.
  std::optional<PlateHalos> plates_;
  float plate_scale_ = 0;
  float plate_fading_ = 0;  // For a unit of depth, as the peak smears the halos.
};

}  // namespace welkin
