// Stream compaction: work that is still under way is packed to the front, so that no lane idles.
#if defined(WELKIN_CORE_LANE_QUEUE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_CORE_LANE_QUEUE_INL_H
#undef WELKIN_CORE_LANE_QUEUE_INL_H
#else
#define WELKIN_CORE_LANE_QUEUE_INL_H
#endif

#include <utility>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// Up to a batch of entries, each `kItems` floats.
template <int kItems>
class LaneQueue {
 public:
  using Entries = std::array<Float, kItems>;

  [[nodiscard]] int count() const { return count_; }

  /// Empties the queue, and returns its count. The entries can still be read, in order, while the
  /// survivors among them are kept again.
  int drain() { return std::exchange(count_, 0); }

  [[nodiscard]] HWY_INLINE Float get(int item, int i) const { return load(&items_[item][i]); }
  HWY_INLINE void set(int item, int i, Float value) { store(value, &items_[item][i]); }
  [[nodiscard]] const float* all(int item) const { return items_[item].data(); }
  [[nodiscard]] float at(int item, int i) const { return items_[item][i]; }
  float& at(int item, int i) { return items_[item][i]; }

  [[nodiscard]] HWY_INLINE Entries get(int i) const {
    Entries entries;
#pragma GCC unroll 20
    for (int item = 0; item < kItems; ++item) entries[item] = get(item, i);
    return entries;
  }

  HWY_INLINE void keep(const Entries& entries, Mask chosen) {
#pragma GCC unroll 20
    for (int item = 0; item < kItems; ++item) set(item, count_, compress(entries[item], chosen));
    count_ += count_true(chosen);
  }

  /// Where few entries leave, this is cheaper than keeping the rest. The last takes its place.
  void remove(int i) {
    --count_;
#pragma GCC unroll 20
    for (auto& item : items_) item[i] = item[count_];
  }

 private:
  int count_ = 0;
  std::array<Floats<kBatchSize + kBlockSize>, kItems> items_;
};

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
