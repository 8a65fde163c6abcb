#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "core/asset_cache.h"
#include "optics/plates.h"
#include "transport/similarity.h"

namespace welkin {

/// The part of a `GlowTable` that is costly, and that most skies share.
struct GlowSeries {
  GlowSeries(const Medium& medium, const Similarity& similar);

  int angles;
  std::vector<float> values;  ///< By angle, then by channel, then by depth.
  double narrow_peak;  ///< The share of the light that is turned less than a sun dog is wide.
};

/// Keeps the last few. It is for one thread.
class GlowCache {
 public:
  std::shared_ptr<const GlowSeries> series_of(const Medium& medium, const Similarity& similar);

 private:
  using Key = std::tuple<std::shared_ptr<const PhaseTable>, double, double>;

  AssetCache<Key, GlowSeries> kept_;
};

/// Sunlight that has been turned by the peak any number of times and by the truncated lobe at most
/// once: single scattering with its bows and halos, the silver lining, and the glow that widens
/// with depth.
class GlowTable {
 public:
  GlowTable(const Medium& medium, const Similarity& similar, GlowCache& cache);

  /// The phase function that gives this light from single scattering in the thinner medium, for
  /// the first `count` directions of view. `depth` is the whole way from the sun to the eye in it.
  void look(const FloatBatch& depth, const Vec3Batch& direction, Vec3 sun, int count,
            RgbBatch& phase) const;

 private:
  std::shared_ptr<const GlowSeries> series_;
  std::optional<PlateHalos> plates_;
  float series_scale_ = 1;  // What the plates leave.
  float plate_scale_ = 0;
  float plate_fading_ = 0;  // For a unit of depth, as the peak smears the halos.
};

}  // namespace welkin
