#include "reference/collisions.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/collisions.cpp"
#include <hwy/foreach_target.h>

#include "core/lane_queue-inl.h"
#include "core/random-inl.h"
#include "media/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

class Tracker {
 public:
  Tracker(const Medium& medium, int layer, uint32_t seed, FreeFlights& flights)
      : medium_(medium), layer_(layer), seed_(seed), flights_(flights) {}

  /// A line that dips below the base crosses the layer twice.
  void run() {
    for (const bool second : {false, true}) {
      enter(second);
      for (int step = 0; queue_.count() > 0 && (step < 4 || queue_.count() > flights_.count / 4);
           ++step) {
        fly();
        medium_.field(points_, values_);
        collide();
      }
      for (int i = queue_.drain() - 1; i >= 0; --i) {
        stop(queue_.at(kFlight, i), queue_.at(kEntry, i) + queue_.at(kAt, i), FreeFlights::kPaused);
      }
    }
  }

 private:
  // The point is where the track enters the layer, which keeps distances short and exact.
  enum Item : uint8_t {
    kFlight,
    kX,
    kY,
    kZ,
    kEast,
    kNorth,
    kUp,
    kEntry,
    kLength,
    kAt,
    kMajorant,
    kMajorantM,
    kItems
  };
  using State = LaneQueue<kItems>::Entries;

  void stop(float track, float end_m, int layer) {
    flights_.end_m[static_cast<size_t>(track)] = end_m;
    flights_.layer[static_cast<size_t>(track)] = layer;
  }

  void enter(bool second) {
    for (int i = 0; i < flights_.count; i += kLanes) {
      const Float3 origin = load(flights_.origin_m, i);
      const Float3 direction = load(flights_.direction, i);
      const Interval interval = clip_to_bounds(medium_.bounds, origin, direction)[second ? 1 : 0];
      const Float entry_m = max(interval.enter_m, 0.0F);
      const Float length_m = min(interval.leave_m, load(&flights_.end_m[i])) - entry_m;
      const Float3 p = mul_add(direction, entry_m, origin);
      queue_.keep({count_from(i), p.x, p.y, p.z, direction.x, direction.y, direction.z, entry_m,
                   length_m, 0.0F, 1.0F, 0.0F},
                  (length_m > 0.0F) & (count_from(i) < splat(flights_.count)));
    }
  }

  void fly() {
    points_.count = queue_.count();
    ++round_;
    const FieldMap to_field(medium_);
    for (int i = 0; i < queue_.count(); i += kLanes) {
      const Uniform4 u = uniforms(seed_, to_uint(queue_.get(kFlight, i)), round_);
      // The local majorant holds as far as the field vouched for it, and 1 from there on.
      const Float free_m = quick_log(u.a) * splat(-1 / medium_.extinction_per_m);
      const Float majorant = queue_.get(kMajorant, i);
      const Float beyond_m = free_m - majorant * queue_.get(kMajorantM, i);
      const Mask local = beyond_m < 0.0F;
      const Float at_m = queue_.get(kAt, i) + select(local, free_m / max(majorant, 1e-20F),
                                                     queue_.get(kMajorantM, i) + beyond_m);
      queue_.set(kAt, i, at_m);
      store(select(local, u.b * majorant, u.b), &chance_[i]);
      const Float3 p =
          mul_add(Float3{queue_.get(kEast, i), queue_.get(kNorth, i), queue_.get(kUp, i)}, at_m,
                  Float3{queue_.get(kX, i), queue_.get(kY, i), queue_.get(kZ, i)});
      const Mask used = (count_from(i) < splat(queue_.count())) & (at_m < queue_.get(kLength, i));
      store(to_field(select(used, p, splat(Vec3{}))), points_, i);
    }
  }

  void collide() {
    const int count = queue_.drain();
    for (int i = 0; i < count; i += kLanes) {
      State s = queue_.get(i);
      const Mask inside = (count_from(i) < splat(count)) & (s[kAt] < s[kLength]);
      const Mask real = inside & (load(&chance_[i]) <
                                  saturate(load(&values_.inside[i])) * load(&values_.peak[i]));
      std::array<float, kLanes> track, end_m;
      store(compress(s[kFlight], real), track.data());
      store(compress(s[kEntry] + s[kAt], real), end_m.data());
      for (int lane = 0; lane < count_true(real); ++lane) stop(track[lane], end_m[lane], layer_);
      s[kMajorant] = load(&values_.majorant[i]);
      s[kMajorantM] = max(load(&values_.majorant_m[i]), 0.0F);
      queue_.keep(s, inside & !real & (s[kAt] < s[kLength]));
    }
  }

  const Medium& medium_;
  int layer_;
  uint32_t seed_;
  FreeFlights& flights_;
  uint32_t round_ = 0;
  LaneQueue<kItems> queue_;
  FloatBatch chance_;
  FieldPoints points_{};
  FieldValues values_;
};

void track(const Medium& medium, int layer, uint32_t seed, FreeFlights& flights) {
  Tracker(medium, layer, seed, flights).run();
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(track);

void find_collisions(const Medium& medium, int layer, uint32_t seed, FreeFlights& flights) {
  HWY_DYNAMIC_DISPATCH(track)(medium, layer, seed, flights);
}

}  // namespace welkin
#endif
