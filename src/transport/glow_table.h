#pragma once

#include <vector>

#include "transport/similarity.h"

namespace welkin {

/// Sunlight that has been turned by the peak any number of times and by the truncated lobe at most
/// once: single scattering, the silver lining, and the glow that widens with depth.
class GlowTable {
 public:
  GlowTable(const Medium& medium, const Similarity& similar);

  /// The phase function that gives this light from single scattering in the thinner medium.
  /// `depth` is the whole way from the sun to the eye in that medium, and `chord` is the distance
  /// between the two unit directions.
  [[nodiscard]] float at(float depth, float chord) const;

  /// The same in colour, for the first `count` directions of view.
  void look(const FloatBatch& depth, const Vec3Batch& direction, Vec3 sun, int count,
            RgbBatch& phase) const;

 private:
  std::vector<float> values_;
};

}  // namespace welkin
