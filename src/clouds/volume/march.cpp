#include "clouds/volume/march.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "clouds/volume/march.cpp"
#include <hwy/foreach_target.h>

#include "clouds/volume/field_points-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// The flights that are under way, packed to the front so that every lane has work.
class Marcher {
 public:
  Marcher(const CloudVolume& volume, float extinction_per_m, const Stride& stride, Flights& flights)
      : volume_(volume),
        extinction_per_m_(extinction_per_m),
        most_climb_m_(static_cast<float>(volume.top_m - volume.base_m) / 7),
        per_radius_m_(static_cast<float>(1 / volume.planet_radius_m)),
        stride_(stride),
        flights_(flights) {}

  /// A line that dips below the base crosses the layer twice.
  void run() {
    for (const bool second : {false, true}) {
      enter(second);
      for (int steps = 0; count_ > 0; ++steps) {
        place_points();
        volume_.field(points_, values_);
        advance(steps == stride_.most_steps);
      }
    }
  }

 private:
  enum Item : uint8_t {
    kFlight,
    kX,
    kY,
    kZ,
    kEast,
    kNorth,
    kUp,
    kFootprint,
    kRoom,
    kEnd,
    kAt,
    kStep,
    kInside,
    kPeak,
    kDepth,
    kMoment,
    kItems
  };
  using State = std::array<Float, kItems>;

  [[nodiscard]] HWY_INLINE Float get(Item item, int i) const { return load(&state_[item][i]); }

  HWY_INLINE void keep(const State& state, Mask chosen) {
#pragma GCC unroll 16
    for (int item = 0; item < kItems; ++item)
      store(compress(state[item], chosen), &state_[item][count_]);
    count_ += count_true(chosen);
  }

  void enter(bool second) {
    for (int i = 0; i < flights_.count; i += kLanes) {
      const Float3 origin = load(flights_.origin_m, i);
      const Float3 direction = load(flights_.direction, i);
      const Stay stay = stay_in_layer(volume_, origin, direction, second);
      const Float start_m = max(stay.enter_m, load(&flights_.start_m[i]));
      const Float end_m = min(stay.leave_m, load(&flights_.end_m[i]));
      const Float room = load(&flights_.limit[i]) - load(&flights_.depth[i]);
      keep({count_from(i), origin.x, origin.y, origin.z, direction.x, direction.y, direction.z,
            load(&flights_.footprint_m[i]), room, end_m, start_m, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F},
           (start_m < end_m) & (room > 0.0F) & (count_from(i) < splat(flights_.count)));
    }
  }

  void place_points() {
    points_.count = count_;
    for (int i = 0; i < count_; i += kLanes) {
      // Lanes past the last flight hold anything, and must not index a table with it.
      const Mask used = count_from(i) < splat(count_);
      const Float at_m = get(kAt, i) + get(kStep, i);
      const Float3 p = select(used,
                              mul_add(Float3{get(kEast, i), get(kNorth, i), get(kUp, i)}, at_m,
                                      Float3{get(kX, i), get(kY, i), get(kZ, i)}),
                              splat(Vec3{}));
      store(field_point(volume_, p), points_, i);
      store(select(used,
                   max(get(kFootprint, i),
                       min(mul_add(at_m, stride_.footprint_per_m, get(kFootprint, i)),
                           stride_.widest_m)),
                   kFarM),
            &points_.footprint_m[i]);
    }
  }

  /// The integral of a ramp from 0 to 1 that holds its ends.
  static HWY_INLINE Float ramp_integral(Float x) {
    const Float rising = saturate(x);
    return mul_add(rising * rising, 0.5F, max(x - 1.0F, 0.0F));
  }

  /// The share of a step in which `share` of its depth is gained. Taking the density as even would
  /// make every flight longer toward thin cloud, and paths would drift out of deep ones.
  static HWY_INLINE Float share_of_step(Float share, const State& s, Float inside, Float peak,
                                        Mask sloped, Float per_change) {
    const Float even = share * (s[kPeak] + peak) /
                       (s[kPeak] + sqrt(lerp(s[kPeak] * s[kPeak], peak * peak, share)) + 1e-20F);
    const Float integral = lerp(ramp_integral(s[kInside]), ramp_integral(inside), even);
    const Float reached = select(integral < 0.5F, safe_sqrt(2.0F * integral), integral + 0.5F);
    return saturate(select(sloped, (reached - s[kInside]) * per_change, even));
  }

  /// A step that climbed further could pass through a whole deck unawares.
  [[nodiscard]] HWY_INLINE Float coarsest_m(const State& s) const {
    constexpr float kFlattest = 0.25F;
    const Float past_origin_m =
        dot(Float3{s[kX], s[kY], s[kZ]}, Float3{s[kEast], s[kNorth], s[kUp]}) + s[kAt];
    const Float rise = mul_add(past_origin_m, per_radius_m_, s[kUp]);
    return most_climb_m_ / clamp(abs(rise), kFlattest, 1.0F);
  }

  void advance(bool is_last) {
    const int count = std::exchange(count_, 0);
    for (int i = 0; i < count; i += kLanes) {
      State s;
#pragma GCC unroll 16
      for (int item = 0; item < kItems; ++item) s[item] = get(static_cast<Item>(item), i);
      const Float inside = load(&values_.inside[i]);
      const Float peak = load(&values_.peak[i]);
      const Float change = inside - s[kInside];
      const Mask sloped = abs(change) > 1e-3F * max(abs(inside), 1.0F);
      const Float per_change = 1.0F / select(sloped, change, 1.0F);
      const Float density =
          select(sloped, (ramp_integral(inside) - ramp_integral(s[kInside])) * per_change,
                 saturate(inside));
      const Float gain = density * (peak + s[kPeak]) * s[kStep] * (0.5F * extinction_per_m_);

      // The part of the step that is in cloud, and how much of that the limit leaves.
      const Float crossing = saturate(-s[kInside] * per_change);
      const Float from = select(sloped & (s[kInside] < 0.0F), crossing, 0.0F);
      Float to = select(sloped & (inside < 0.0F), crossing, 1.0F);
      const Float room = s[kRoom] - s[kDepth];
      const Mask full = gain >= room;
      if (!none(full)) {
        const Float share = min(room / max(gain, 1e-30F), 1.0F);
        to = select(full, share_of_step(share, s, inside, peak, sloped, per_change), to);
      }
      const Float first_m = mul_add(from, s[kStep], s[kAt]);
      const Float cloudy_m = (to - from) * s[kStep];
      const Mask began = (gain > 0.0F) & (s[kDepth] <= 0.0F);
      s[kMoment] = mul_add(min(gain, room), mul_add(cloudy_m, 0.5F, first_m), s[kMoment]);
      s[kDepth] += min(gain, room);
      s[kAt] = select(full, first_m + cloudy_m, s[kAt] + s[kStep]);
      s[kInside] = inside;
      s[kPeak] = peak;

      const Float least_m =
          mul_add(abs(s[kAt]), 1e-5F, min(load(&points_.footprint_m[i]) * 1.5F, coarsest_m(s)));
      const Float left_m = s[kEnd] - s[kAt];
      s[kStep] = min(max(load(&values_.step_m[i]), least_m), left_m);
      const Mask unfinished = left_m > abs(s[kEnd]) * 1e-6F;
      Mask stopped = is_last ? full | unfinished : full;
      if (stride_.span_m > 0) {
        const Float mean_m = s[kMoment] / max(s[kDepth], 1e-30F);
        // A piece that bridged a gap would be lit in the clear air between its halves.
        const Float span_m = mul_add(mean_m, stride_.span_share, stride_.span_m) *
                             select((inside < 0.0F) & (s[kDepth] > 0.05F * s[kRoom]), 0.08F, 1.0F);
        stopped = stopped | ((s[kDepth] > 0.0F) & !began & (s[kAt] > mean_m + span_m));
      }
      const Mask used = count_from(i) < splat(count);
      const Mask done = stopped | !unfinished;
      if (!none(used & done)) retire(s, used & done, stopped, full);
      keep(s, used & !done);
    }
  }

  HWY_INLINE void retire(const State& s, Mask done, Mask stopped, Mask full) {
    std::array<std::array<float, kLanes>, 4> lanes;
    store(compress(s[kFlight], done), lanes[0].data());
    store(compress(select(full, kFarM, s[kDepth]), done), lanes[1].data());
    store(compress(s[kMoment], done), lanes[2].data());
    store(compress(select(stopped, s[kAt], kFarM), done), lanes[3].data());
    for (int lane = 0; lane < count_true(done); ++lane) {
      const auto i = static_cast<int>(lanes[0][lane]);
      flights_.depth[i] = std::min(flights_.depth[i] + lanes[1][lane], flights_.limit[i]);
      flights_.moment_m[i] += lanes[2][lane];
      flights_.end_m[i] = std::min(flights_.end_m[i], lanes[3][lane]);
    }
  }

  const CloudVolume& volume_;
  float extinction_per_m_;
  float most_climb_m_;
  float per_radius_m_;
  const Stride& stride_;
  Flights& flights_;
  int count_ = 0;
  std::array<Floats<kBatchSize + kBlockSize>, kItems> state_;
  FieldPoints points_;
  FieldValues values_;
};

void march_flights(const CloudVolume& volume, float extinction_per_m, const Stride& stride,
                   Flights& flights) {
  Marcher(volume, extinction_per_m, stride, flights).run();
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(march_flights);

void march(const CloudVolume& volume, float extinction_per_m, const Stride& stride,
           Flights& flights) {
  if (extinction_per_m == 0) return;
  HWY_DYNAMIC_DISPATCH(march_flights)(volume, extinction_per_m, stride, flights);
}

}  // namespace welkin
#endif
