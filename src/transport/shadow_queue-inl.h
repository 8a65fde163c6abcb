// The shadow rays of paths, which wait until there are enough to keep the lanes full.
#if defined(WELKIN_TRANSPORT_SHADOW_QUEUE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_TRANSPORT_SHADOW_QUEUE_INL_H
#undef WELKIN_TRANSPORT_SHADOW_QUEUE_INL_H
#else
#define WELKIN_TRANSPORT_SHADOW_QUEUE_INL_H
#endif

#include "core/vector-inl.h"
#include "transport/flight-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

class ShadowQueue {
 public:
  /// Rays play roulette beyond this depth.
  static constexpr float kSureDepth = 0.8F;

  struct Sunlight {
    Rgb unshaded;
    Rgb* sum;  ///< What gets through is added to this.
  };

  ShadowQueue(std::span<const ScaledMedium> layers, Vec3 sun) : layers_(layers), sun_(sun) {
    waiting_.reserve(size_t{kBatches} * kBatchSize);
  }

  [[nodiscard]] bool has_room_for_batch() const {
    return waiting_.size() <= size_t{kBatches - 1} * kBatchSize;
  }

  /// From where flight `i` starts. Beyond the depth `limit` the sun counts as hidden.
  void add(const RaySegments& flights, const Standing& standing, int i, uint32_t next_bounce,
           float limit, Sunlight light) {
    const size_t batch = waiting_.size() / kBatchSize;
    const auto n = static_cast<int>(waiting_.size() % kBatchSize);
    rays_[batch].origin_m.set(n, flights.origin_m.at(i));
    rays_[batch].footprint_m[n] = flights.footprint_m[i];
    starts_[batch].copy(standing, i, n);
    limits_[batch][n] = limit;
    next_bounces_[batch][n] = static_cast<float>(next_bounce);
    waiting_.push_back(light);
  }

  /// Adds the sunlight that gets through, in the order of each path's events.
  void trace() {
    const auto count = static_cast<int>(waiting_.size());
    const std::span batches = std::span(rays_).first(divide_up(count, kBatchSize));
    for (int batch = 0; batch < std::ssize(batches); ++batch) {
      batches[batch].count = std::min(count - batch * kBatchSize, kBatchSize);
      depths_[batch].fill(0);
      for (int i = 0; i < kBatchSize; i += kLanes) store(splat(sun_), batches[batch].direction, i);
    }
    for (uint32_t i = 0; i < layers_.size(); ++i) shade_by(i, batches);
    for (int n = 0; n < count; ++n) {
      const float depth = depths_[n / kBatchSize][n % kBatchSize];
      if (depth >= limits_[n / kBatchSize][n % kBatchSize]) continue;
      const Sunlight& light = waiting_[n];
      *light.sum = *light.sum + light.unshaded * std::exp(-std::min(depth, kSureDepth));
    }
    waiting_.clear();
  }

 private:
  static constexpr int kBatches = 8;

  /// A shadow ray stands for the path's next flight, and must see the medium as that would.
  void shade_by(uint32_t index, std::span<RaySegments> batches) {
    const ScaledMedium& layer = layers_[index];
    std::array<Footholds, kBatches> footholds;
    const auto scale = [&](size_t batch, int i) {
      return blunted(layer, load(&next_bounces_[batch][i])).extinction_scale;
    };
    for (size_t batch = 0; batch < batches.size(); ++batch) {
      footholds[batch] = starts_[batch].in_layer(index);
      for (int i = 0; i < batches[batch].count; i += kLanes) {
        store((load(&limits_[batch][i]) - load(&depths_[batch][i])) / scale(batch, i),
              &batches[batch].limit[i]);
        store(0.0F, &batches[batch].depth[i]);
        store(kFarM, &batches[batch].end_m[i]);
      }
    }
    march(layer.medium, layer.extinction_per_m, flight_stepping(layer), batches, footholds);
    for (size_t batch = 0; batch < batches.size(); ++batch) {
      for (int i = 0; i < batches[batch].count; i += kLanes) {
        const Float own = load(&batches[batch].depth[i]);
        store(select(own < load(&batches[batch].limit[i]),
                     mul_add(own, scale(batch, i), load(&depths_[batch][i])),
                     load(&limits_[batch][i])),
              &depths_[batch][i]);
      }
    }
  }

  std::span<const ScaledMedium> layers_;
  Vec3 sun_;
  std::vector<Sunlight> waiting_;
  std::vector<RaySegments> rays_ = std::vector<RaySegments>(kBatches);
  std::array<Standing, kBatches> starts_;
  std::array<FloatBatch, kBatches> limits_{}, depths_{}, next_bounces_{};
};

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
