#include "media/march.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/march.cpp"
#include <hwy/foreach_target.h>

#include "core/lane_queue-inl.h"
#include "media/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// The integral of a ramp from 0 to 1 that holds its ends.
HWY_INLINE Float ramp_integral(Float x) {
  const Float rising = saturate(x);
  return mul_add(rising * rising, 0.5F, max(x - 1.0F, 0.0F));
}

/// The field at both ends of a step.
struct FieldStep {
  Float inside_before, inside, peak_before, peak;
  Float change = inside - inside_before;
  Mask sloped = abs(change) > 1e-3F * max(abs(inside), 1.0F);
  Float per_change = 1.0F / select(sloped, change, 1.0F);

  [[nodiscard]] HWY_INLINE Float mean_density() const {
    // Each end's peak counts by its fullness. Their plain mean would thin every torn edge.
    const Float before = saturate(inside_before);
    const Float after = saturate(inside);
    return select(sloped, (ramp_integral(inside) - ramp_integral(inside_before)) * per_change,
                  after) *
           lerp(peak_before, peak, after / (after + before + 1e-20F));
  }

  /// The share of the step in which `share` of its depth is gained. Taking the density as even
  /// would make every segment longer toward thin cloud, and paths would drift out of deep ones.
  [[nodiscard]] HWY_INLINE Float length_of(Float share) const {
    const Float even =
        share * (peak_before + peak) /
        (peak_before + sqrt(lerp(peak_before * peak_before, peak * peak, share)) + 1e-20F);
    const Float integral = lerp(ramp_integral(inside_before), ramp_integral(inside), even);
    const Float reached = select(integral < 0.5F, safe_sqrt(2.0F * integral), integral + 0.5F);
    return saturate(select(sloped, (reached - inside_before) * per_change, even));
  }
};

/// The segments that are under way, packed to the front so that every lane has work. Its loops are
/// short, so that the processor overlaps their turns.
class Marcher {
 public:
  Marcher(const Medium& medium, float extinction_per_m, const StepControl& stepping,
          std::span<RaySegments> batches, std::span<Footholds> footholds, const Resume& resume)
      : map_(medium),
        medium_(medium),
        bounds_(medium.bounds),
        extinction_per_m_(extinction_per_m),
        most_climb_m_(static_cast<float>(medium.bounds.height_m()) /
                      (stepping.blur_m > 0 ? 4.0F : 7.0F)),
        per_radius_m_(static_cast<float>(1 / medium.bounds.planet_radius_m)),
        stepping_(stepping),
        batches_(batches),
        footholds_(footholds),
        resume_(resume) {
    points_.blur_m = stepping.blur_m;
    const Vec3 margin_m{stepping.margin_m, stepping.margin_m, 0};
    if (bounds_.box)
      bounds_.box = Box{bounds_.box->low_m - margin_m, bounds_.box->high_m + margin_m};
  }

  void run() {
    for (const bool again : {false, true}) {
      next_ = 0;
      for (int steps = 0; again ? refill_again() : refill(); ++steps) {
        place_points();
        medium_.field(points_, values_);
        gain_depth();
        plan_steps(steps == stepping_.most_steps);
      }
    }
  }

 private:
  enum Item : uint8_t {
    kSegment,
    kX,
    kY,
    kZ,
    kEast,
    kNorth,
    kUp,
    kRise,  ///< At the origin.
    kFootprint,
    kSpan,
    kRoom,
    kEnd,
    kAt,
    kStep,
    kInside,
    kPeak,
    kDepth,  // From here on, each starts at 0.
    kMoment,
    kWeight,  ///< Of the moment.
    kItems
  };

  /// A line that dips below the base crosses the layer twice. These lanes will come back for that.
  struct SecondCrossings {
    int first;
    Block enter_m;  ///< `kFarM` for the others.
    Block leave_m;
  };

  [[nodiscard]] HWY_INLINE Interval within_segments(int first, Interval interval) const {
    const RaySegments& segments = batches_[first / kBatchSize];
    const int i = first % kBatchSize;
    const Mask has_room = (load(&segments.limit[i]) > load(&segments.depth[i])) &
                          (count_from(i) < splat(segments.count));
    return {select(has_room, max(interval.enter_m, load(&segments.start_m[i])), kFarM),
            select(has_room, min(interval.leave_m, load(&segments.end_m[i])), 0.0F)};
  }

  HWY_INLINE void enter(int first, Interval interval) {
    const Mask wanted = interval.enter_m < interval.leave_m;
    if (none(wanted)) return;
    const RaySegments& segments = batches_[first / kBatchSize];
    const int i = first % kBatchSize;
    Float step_m = 0.0F, inside = 0.0F, peak = 0.0F;
    if (!footholds_.empty()) {
      const Footholds& known = footholds_[first / kBatchSize];
      step_m = select(interval.enter_m > load(&segments.start_m[i]), 0.0F,
                      min(load(&known.step_m[i]), interval.leave_m - interval.enter_m));
      inside = select(step_m > 0.0F, load(&known.inside[i]), 0.0F);
      peak = select(step_m > 0.0F, load(&known.peak[i]), 0.0F);
    }
    const Float3 origin = load(segments.origin_m, i);
    const Float3 direction = load(segments.direction, i);
    queue_.keep({count_from(first), origin.x, origin.y, origin.z, direction.x, direction.y,
                 direction.z, mul_add(dot(origin, direction), per_radius_m_, direction.z),
                 load(&segments.footprint_m[i]), stepping_.span_m,
                 load(&segments.limit[i]) - load(&segments.depth[i]), interval.leave_m,
                 interval.enter_m, step_m, inside, peak, 0.0F, 0.0F, 0.0F},
                wanted);
  }

  /// Returns whether there is work.
  bool refill() {
    const auto total = static_cast<int>(batches_.size()) * kBatchSize;
    for (; next_ < total && queue_.count() + kLanes <= kBatchSize; next_ += kLanes) {
      const RaySegments& segments = batches_[next_ / kBatchSize];
      const int i = next_ % kBatchSize;
      if (i >= segments.count) continue;
      const auto crossings =
          clip_to_bounds(bounds_, load(segments.origin_m, i), load(segments.direction, i));
      const Interval first = within_segments(next_, crossings[0]);
      const Interval second = within_segments(next_, crossings[1]);
      const Mask has_first = first.enter_m < first.leave_m;
      if (!none(has_first & (second.enter_m < second.leave_m))) {
        SecondCrossings& later = later_.emplace_back(SecondCrossings{next_, {}, {}});
        store(select(has_first, second.enter_m, kFarM), later.enter_m.data());
        store(select(has_first, second.leave_m, 0.0F), later.leave_m.data());
      }
      enter(next_, {select(has_first, first.enter_m, second.enter_m),
                    select(has_first, first.leave_m, second.leave_m)});
    }
    return queue_.count() > 0;
  }

  bool refill_again() {
    for (; next_ < std::ssize(later_) && queue_.count() + kLanes <= kBatchSize; ++next_) {
      const SecondCrossings& later = later_[next_];
      enter(later.first,
            within_segments(later.first, {load(later.enter_m.data()), load(later.leave_m.data())}));
    }
    return queue_.count() > 0;
  }

  void place_points() {
    const int count = points_.count = queue_.count();
    const StepControl stepping = stepping_;
    for (int i = 0; i < count; i += kLanes) {
      // Lanes past the last segment hold anything, and must not index a table with it.
      const Mask used = count_from(i) < splat(count);
      const Float at_m = queue_.get(kAt, i) + queue_.get(kStep, i);
      const auto along = [&](Item origin, Item direction) {
        return select(used, mul_add(queue_.get(direction, i), at_m, queue_.get(origin, i)), 0.0F);
      };
      store(Float3{along(kX, kEast), along(kY, kNorth), along(kZ, kUp)}, points_, i);
      const Float first_m = queue_.get(kFootprint, i);
      const Float grown_m =
          min(mul_add(at_m, stepping.footprint_per_m, first_m), stepping.widest_m);
      store(select(used, max(first_m, grown_m), kFarM) * stepping.coarseness,
            &points_.footprint_m[i]);
    }
    for (int i = 0; i < count; i += kLanes) store(map_.unturned(load(points_, i)), points_, i);
    for (int i = 0; i < count; i += kLanes) store(map_.turned(load(points_, i)), points_, i);
  }

  /// Moves each segment to the end of its step, or to where it reaches its limit.
  void gain_depth() {
    const int count = queue_.count();
    const float extinction_per_m = extinction_per_m_;
    for (int i = 0; i < count; i += kLanes) {
      const Float inside_before = queue_.get(kInside, i);
      const Float peak_before = queue_.get(kPeak, i);
      const Float inside = load(&values_.inside[i]);
      const Float at_m = queue_.get(kAt, i);
      const Float step_m = queue_.get(kStep, i);
      queue_.set(kInside, i, inside);
      queue_.set(kPeak, i, load(&values_.peak[i]));
      if (none(max(inside, inside_before) > 0.0F)) {
        queue_.set(kAt, i, at_m + step_m);
        store(0.0F, &added_[i]);
        continue;
      }
      const FieldStep step{inside_before, inside, peak_before, load(&values_.peak[i])};
      const Float gain = step.mean_density() * step_m * extinction_per_m;
      // The part of the step that is in cloud, and how much of that the limit leaves.
      const Float crossing = saturate(-inside_before * step.per_change);
      const Float from = select(step.sloped & (inside_before < 0.0F), crossing, 0.0F);
      Float to = select(step.sloped & (inside < 0.0F), crossing, 1.0F);
      const Float room = queue_.get(kRoom, i) - queue_.get(kDepth, i);
      const Mask full = gain >= room;
      if (!none(full)) {
        to = select(full, step.length_of(min(room / max(gain, 1e-30F), 1.0F)), to);
        const auto reached = [&](Float before, Float after) {
          return select(full, lerp(before, after, to), after);
        };
        queue_.set(kInside, i, reached(inside_before, inside));
        queue_.set(kPeak, i, reached(peak_before, step.peak));
        store(reached(step_m, load(&values_.step_m[i])), &values_.step_m[i]);
      }
      store(mul_add(from, step_m, at_m), &first_m_[i]);
      store((to - from) * step_m, &cloudy_m_[i]);
      store(min(gain, room), &added_[i]);
      queue_.set(kDepth, i, select(full, queue_.get(kRoom, i), queue_.get(kDepth, i) + gain));
      queue_.set(kAt, i, mul_add(select(full, to, 1.0F), step_m, at_m));
    }
    const bool wants_seen = stepping_.span_m > 0;
    for (int i = 0; i < count; i += kLanes) {
      const Float added = load(&added_[i]);
      if (none(added > 0.0F)) continue;
      Float weight = max(added, 0.0F);
      Float middle = 0.5F;
      if (wants_seen) {
        const Float growth = weight * mul_add(mul_add(weight, 1 / 6.0F, 0.5F), weight, 1.0F);
        weight = (1.0F - queue_.get(kWeight, i)) * growth / (growth + 1.0F);
        middle = seen_middle(added);
      }
      queue_.set(kMoment, i,
                 mul_add(weight, mul_add(load(&cloudy_m_[i]), middle, load(&first_m_[i])),
                         queue_.get(kMoment, i)));
      queue_.set(kWeight, i, queue_.get(kWeight, i) + weight);
    }
  }

  /// Whether a segment has gone far enough past the middle of its cloud.
  [[nodiscard]] HWY_INLINE Mask has_spanned(int i, float span_share) const {
    const Float depth = queue_.get(kDepth, i);
    const Float weight = queue_.get(kWeight, i);
    const Float moment_m = queue_.get(kMoment, i);
    // A piece that bridged a gap would be lit in the clear air between its halves.
    const Mask in_gap = (queue_.get(kInside, i) <= 0.0F) & (depth > 0.003F * queue_.get(kRoom, i));
    const Float span_m =
        mul_add(moment_m, span_share, queue_.get(kSpan, i) * weight) * select(in_gap, 0.1F, 1.0F);
    return (depth > max(load(&added_[i]), 0.0F)) &
           (queue_.get(kAt, i) * weight > moment_m + span_m);
  }

  void plan_steps(bool is_last) {
    constexpr float kFlattest = 0.25F;
    const int count = queue_.count();
    const StepControl stepping = stepping_;
    const float steps_per_footprint = 1.5F / stepping.coarseness;
    const float longest_m = stepping.longest_m;
    const float most_climb_m = most_climb_m_;
    Floats<kBatchSize + kBlockSize> ended;  // Negative, from -1, for those that stopped early.
    int endings = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Float at_m = queue_.get(kAt, i);
      const Float end_m = queue_.get(kEnd, i);
      Float least_m = min(load(&points_.footprint_m[i]) * steps_per_footprint, longest_m);
      // A step that climbed further could pass through a whole deck unawares.
      if (!none(least_m > most_climb_m)) {
        const Float rise = mul_add(at_m, per_radius_m_, queue_.get(kRise, i));
        least_m = min(least_m, most_climb_m / clamp(abs(rise), kFlattest, 1.0F));
      }
      const Float left_m = end_m - at_m;
      queue_.set(kStep, i,
                 min(max(load(&values_.step_m[i]), mul_add(abs(at_m), 1e-5F, least_m)), left_m));
      const Mask unfinished = left_m > abs(end_m) * 1e-6F;
      Mask stopped = queue_.get(kDepth, i) >= queue_.get(kRoom, i);
      if (is_last) stopped = stopped | unfinished;
      if (stepping.span_m > 0) stopped = stopped | has_spanned(i, stepping.span_share);
      const Float number = count_from(i);
      const Mask done = (stopped | !unfinished) & (number < splat(count));
      store(compress(select(stopped, -1.0F - number, number), done), &ended[endings]);
      endings += count_true(done);
    }
    while (endings-- > 0) {
      const auto code = static_cast<int>(ended[endings]);
      retire(code < 0 ? -1 - code : code, code < 0);
    }
  }

  HWY_INLINE void retire(int slot, bool has_stopped) {
    const auto number = static_cast<unsigned>(queue_.at(kSegment, slot));
    RaySegments& segments = batches_[number / kBatchSize];
    const auto i = static_cast<int>(number % kBatchSize);
    const float depth = queue_.at(kDepth, slot);
    segments.depth[i] = depth < queue_.at(kRoom, slot)
                            ? std::min(segments.depth[i] + depth, segments.limit[i])
                            : segments.limit[i];
    segments.moment_m[i] +=
        queue_.at(kMoment, slot) * (depth / std::max(queue_.at(kWeight, slot), 1e-35F));
    if (!has_stopped) return queue_.remove(slot);
    segments.end_m[i] = std::min(segments.end_m[i], queue_.at(kAt, slot));
    if (!footholds_.empty()) {
      Footholds& known = footholds_[number / kBatchSize];
      known.inside[i] = queue_.at(kInside, slot);
      known.peak[i] = queue_.at(kPeak, slot);
      known.step_m[i] = queue_.at(kStep, slot);
    }
    const std::optional<float> span_m = resume_ ? resume_(i) : std::nullopt;
    if (!span_m) return queue_.remove(slot);
    queue_.at(kSpan, slot) = *span_m;
    queue_.at(kRoom, slot) = segments.limit[i];
    queue_.at(kFootprint, slot) = segments.footprint_m[i];
    for (int item = kDepth; item < kItems; ++item) queue_.at(item, slot) = 0;
  }

  LaneQueue<kItems> queue_;
  FieldPoints points_;
  FieldValues values_;
  // Of the last step: the depth that it added, and the stretch that had it.
  FloatBatch added_, first_m_, cloudy_m_;
  FieldMap map_;
  const Medium& medium_;
  Bounds bounds_;
  float extinction_per_m_;
  float most_climb_m_;
  float per_radius_m_;
  int next_ = 0;
  std::vector<SecondCrossings> later_;
  const StepControl& stepping_;
  std::span<RaySegments> batches_;
  std::span<Footholds> footholds_;
  const Resume& resume_;
};

void march_segments(const Medium& medium, float extinction_per_m, const StepControl& stepping,
                    std::span<RaySegments> batches, std::span<Footholds> footholds,
                    const Resume& resume) {
  if (extinction_per_m > 0)
    Marcher(medium, extinction_per_m, stepping, batches, footholds, resume).run();
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(march_segments);

FloatBatch transmittance_of(const RaySegments& segments) {
  FloatBatch passed;
  for (int i = 0; i < kBatchSize; ++i)
    passed[i] = segments.depth[i] < segments.limit[i] ? std::exp(-segments.depth[i]) : 0;
  return passed;
}

void march(const Medium& medium, float extinction_per_m, const StepControl& stepping,
           RaySegments& segments) {
  march(medium, extinction_per_m, stepping, segments, {});
}

void march(const Medium& medium, float extinction_per_m, const StepControl& stepping,
           std::span<RaySegments> batches) {
  march(medium, extinction_per_m, stepping, batches, {});
}

void march(const Medium& medium, float extinction_per_m, const StepControl& stepping,
           std::span<RaySegments> batches, std::span<Footholds> footholds) {
  HWY_DYNAMIC_DISPATCH(march_segments)(medium, extinction_per_m, stepping, batches, footholds, {});
}

void march(const Medium& medium, float extinction_per_m, const StepControl& stepping,
           RaySegments& segments, const Resume& resume) {
  HWY_DYNAMIC_DISPATCH(march_segments)
  (medium, extinction_per_m, stepping, {&segments, 1}, {}, resume);
}

}  // namespace welkin
#endif
