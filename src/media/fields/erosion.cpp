#include "media/fields/erosion.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/erosion.cpp"
#include <hwy/foreach_target.h>

#include "core/lane_queue-inl.h"
#include "noise/fractal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// The noise volume is read at several sizes. Gains are in cells of the coarsest.
constexpr int kSizes = 3;
constexpr float kFiner = 6.3F;
constexpr double kCurlTexels = 0.6;  // Any more is marbling.
constexpr double kRiseMPerS = 0.8;
// Tuned by eye: billows against photographs of congestus, and wisps against humilis.
constexpr float kBillowGain = 1.1F;
constexpr float kWispGain = 2.15F;
constexpr float kWispBite = 0.08F;  // Wisps cut in more than they stand out, where reach is short.
constexpr float kBillowPersistence = 0.26F;
constexpr std::array<float, kSizes> kWispPersistence{0.33F, 0.14F, 0};

/// Turned, so that two sizes never line up, but little enough that wisps still lie level and follow
/// the wind.
HWY_INLINE Float3 next_size(Float3 p) {
  return {dot(p, splat(Vec3{0.9, 0.4, 0.173} * kFiner)),
          dot(p, splat(Vec3{-0.421, 0.9, 0.113} * kFiner)),
          dot(p, splat(Vec3{-0.111, -0.174, 0.978} * kFiner))};
}

HWY_INLINE Float billow_share(Float ragged) { return mul_add(ragged, -0.65F, 1.0F); }
HWY_INLINE Float wisp_share(Float ragged) { return mul_add(ragged, 0.93F, 0.07F); }

/// How far one size of the noise moves a surface.
struct ErosionGains {
  float billow_m;
  float wisp_m;
  float reach_m;

  /// About how far this size and those after it can.
  [[nodiscard]] HWY_INLINE Float left_m(Float ragged) const {
    return min(mul_add(ragged, 0.4F * 0.93F * wisp_m - 0.36F * 0.65F * billow_m,
                       0.36F * billow_m + 0.4F * 0.07F * wisp_m),
               reach_m);
  }
};

/// Size by size, over only the points that are still near enough the edge for it to matter. Its
/// loops are short, so that the processor overlaps their turns.
class Carver {
 public:
  Carver(const Erosion& erosion, Body& body, FloatBatch& uncertainties_m)
      : erosion_(erosion), body_(body), uncertainties_m_(uncertainties_m) {}

  void run(const FieldPoints& points) {
    const float gain_m = erosion_.cell_m * erosion_.strength;
    ErosionGains gains{kBillowGain * erosion_.billows * gain_m, kWispGain * gain_m,
                       erosion_.reach_m()};
    enter(points, gains);
    for (int size = 0; queue_.count() > 0; ++size) {
      erosion_.noise.look(queue_.all(kX), queue_.all(kY), queue_.all(kZ), queue_.count(), texels_);
      displace(gains, size == 0);
      gains.billow_m *= kBillowPersistence;
      gains.wisp_m *= kWispPersistence[size] * erosion_.fray;
      pass_on(gains, size + 1 == kSizes ? kFarM : kFiner);
    }
  }

 private:
  enum Item : uint8_t {
    kPoint,
    kX,
    kY,
    kZ,
    kDistance,
    kFootprint,
    kRagged,
    kEdge,
    kCrease,
    kUncertainty,
    kItems
  };

  static constexpr float kUncertainShare = 0.8F;  // Of what skipped noise could have done.

  struct Prospect {
    Mask matters;
    /// Cloud may be nearer than a skipped point knows, and a march that trusted it would cut
    /// slices.
    Float uncertainty_m;
  };

  static HWY_INLINE Prospect prospect_of(Float distance_m, Float footprint, Float left_m,
                                         Float edge_m) {
    const Mask resolved = footprint < 1.0F;
    return {resolved & (distance_m < left_m) & (distance_m + edge_m > -left_m),
            select(resolved & (distance_m > left_m), left_m * kUncertainShare, 0.0F)};
  }

  void enter(const FieldPoints& points, const ErosionGains gains) {
    const float per_m = NoiseVolume::kCellTexels / erosion_.cell_m;
    const float per_half_cell_m = 2 / erosion_.cell_m;
    const int count = points.count;
    for (int i = 0; i < count; i += kLanes) {
      const Float distance_m = load(&body_.distance_m[i]);
      const Float footprint = load(&points.footprint_m[i]) * per_half_cell_m;
      const Float ragged = load(&body_.ragged[i]);
      const Float edge_m = load(&body_.edge_m[i]);
      const Prospect prospect = prospect_of(distance_m, footprint, gains.left_m(ragged), edge_m);
      store(prospect.uncertainty_m, &uncertainties_m_[i]);
      const Float3 p = load(points, i);
      queue_.keep({count_from(i), p.x, p.y, p.z, distance_m, footprint, ragged, edge_m, 0.0F, 0.0F},
                  (count_from(i) < splat(count)) & prospect.matters);
    }
    const uint32_t seed = erosion_.seed;
    const Float3 start = splat(Vec3{1.0 * (seed & 127U), 1.0 * (seed >> 7U & 127U),
                                    (seed >> 14U & 127U) - kRiseMPerS * erosion_.time_s * per_m});
    for (int i = 0, kept = queue_.count(); i < kept; i += kLanes) {
      // Tilted, so that a wide base does not meet the same slice again and again.
      const Float3 p = texel_at(i) * per_m;
      queue_.set(kX, i, mul_add(p.z, -0.2F, p.x) + start.x);
      queue_.set(kY, i, mul_add(p.x, 0.13F, p.y) + start.y);
      queue_.set(kZ, i, mul_add(p.x, 0.071F, mul_add(p.y, 0.113F, p.z)) + start.z);
    }
  }

  [[nodiscard]] HWY_INLINE Float3 texel_at(int i) const {
    return {queue_.get(kX, i), queue_.get(kY, i), queue_.get(kZ, i)};
  }

  void displace(const ErosionGains gains, bool is_first) {
    const float per_detaching_m = -0.9F / gains.billow_m;
    const float per_room_m = 0.55F / gains.reach_m;
    for (int i = 0, count = queue_.count(); i < count; i += kLanes) {
      const Float billow = load(&texels_.first[i]) - 0.5F;
      const Float wisp = load(&texels_.second[i]) - (is_first ? 0.5F - kWispBite : 0.5F);
      const Float crease = queue_.get(kCrease, i);
      const Float ragged = queue_.get(kRagged, i);
      const Float distance_m = queue_.get(kDistance, i);
      const Float push_m =
          mul_add(billow * mul_add(crease, -0.4F, 1.0F), billow_share(ragged) * gains.billow_m,
                  wisp * mul_add(crease, 0.35F, 0.95F) * (wisp_share(ragged) * gains.wisp_m));
      // Turbulence is patchy: small billows grow on the crowns of large ones, and wisps in between.
      queue_.set(kCrease, i, clamp(mul_add(billow, 5.0F, 0.2F), -1.0F, 1.0F));
      // Billows die away outside the surface, or they would break off as crumbs.
      const Float attached = saturate(mul_add(distance_m * (1.0F - ragged), per_detaching_m, 1.0F));
      Float moved_m = push_m * (attached * octave_fade(queue_.get(kFootprint, i)));
      // The first size leaves room within the reach, or the outline would be cut off smoothly.
      if (is_first)
        moved_m = moved_m /
                  mul_add(max(-moved_m, 0.0F), per_room_m * mul_add(ragged, -0.45F, 1.0F), 1.0F);
      // Noise fades out before it is skipped. A jump in the steps would outline their errors.
      const Float left_m = gains.left_m(ragged);
      const Float skipped = saturate(
          mul_add(max(distance_m, -distance_m - queue_.get(kEdge, i)) / left_m, 4.0F, -3.0F));
      queue_.set(kDistance, i, mul_add(moved_m, 1.0F - skipped, distance_m));
      queue_.set(kUncertainty, i,
                 max(queue_.get(kUncertainty, i),
                     select(distance_m > 0.0F, skipped * left_m * kUncertainShare, 0.0F)));
    }
  }

  void pass_on(const ErosionGains next, float finer) {
    const int count = queue_.drain();
    alignas(64) std::array<uint32_t, kBatchSize> points;
    FloatBatch distances_m, uncertainties_m;
    for (int i = 0; i < count; i += kLanes) {
      const Float footprint =
          mul_add(queue_.get(kFootprint, i), finer, finer == kFarM ? 1.0F : 0.0F);
      const Float distance_m = queue_.get(kDistance, i);
      const Float ragged = queue_.get(kRagged, i);
      const Prospect prospect =
          prospect_of(distance_m, footprint, next.left_m(ragged), queue_.get(kEdge, i));
      store(to_uint(queue_.get(kPoint, i)), &points[i]);
      store(distance_m, &distances_m[i]);
      const Float uncertainty_m = max(prospect.uncertainty_m, queue_.get(kUncertainty, i));
      store(uncertainty_m, &uncertainties_m[i]);
      const Mask kept = (count_from(i) < splat(count)) & prospect.matters;
      if (none(kept)) continue;
      // Each size drags the next along, which curls it.
      const Float3 p = next_size(mul_add(splat(Vec3{1, -0.8, 0.6} * kCurlTexels),
                                         (load(&texels_.second[i]) - 0.5F) * ragged, texel_at(i)));
      queue_.keep({queue_.get(kPoint, i), p.x, p.y, p.z, distance_m, footprint, ragged,
                   queue_.get(kEdge, i), queue_.get(kCrease, i), uncertainty_m},
                  kept);
    }
    for (int i = 0; i < count; ++i) {
      body_.distance_m[points[i]] = distances_m[i];
      uncertainties_m_[points[i]] = uncertainties_m[i];
    }
  }

  LaneQueue<kItems> queue_;
  TexelBatch texels_;
  const Erosion& erosion_;
  Body& body_;
  FloatBatch& uncertainties_m_;
};

// The longest steps that drew no contours on near wisps: in cells, and as shares of the distance.
constexpr float kShortestStep = 1 / 70.0F;
constexpr float kShortestStepM = 4;  // Large cells have no longer free paths than small ones.
constexpr float kLongestStep = 1 / 25.0F;
constexpr float kLeastTrust = 0.3F;
constexpr float kMostTrust = 0.7F;
constexpr float kMostTrustWithin = 0.6F;

// Tuned so that cloud hides as much, and is as bright, at every footprint.
constexpr float kLosingFootprintCells = 1 / 28.0F;
constexpr float kLostCells = 0.008F;

void carve_body(const Erosion& erosion, const FieldPoints& points, Body& body,
                FieldValues& values) {
  const int count = points.count;
  const float cell_m = erosion.cell_m;
  const float strength = erosion.strength;
  const float reach_m = erosion.reach_m();
  const float bite_cells = erosion.bite_cells;
  FloatBatch least_m, uncertainties_m;
  for (int i = 0; i < count; i += kLanes) {
    store(load(&body.distance_m[i]) - reach_m, &least_m[i]);
    store(0.0F, &uncertainties_m[i]);
  }
  if (strength > 0) Carver(erosion, body, uncertainties_m).run(points);

  const float shortest_m = std::min(cell_m * kShortestStep, kShortestStepM);
  const float least_trust = strength > 0 ? kLeastTrust : kMostTrust;
  for (int i = 0; i < count; i += kLanes) {
    const Float distance_m = max(load(&body.distance_m[i]), load(&least_m[i]));
    const Float footprint_m = load(&points.footprint_m[i]);
    const Float finest_m = clamp(footprint_m * 3.0F, shortest_m, cell_m * kLongestStep);
    // Noise steepens the distance, so steps trust less of it, and least where slices would show.
    const Float outside_m = distance_m - load(&uncertainties_m[i]);
    const Float near_trust =
        erosion.trust != nullptr ? load(&(*erosion.trust)[i]) * least_trust : least_trust;
    const Float trust = min(mul_add(footprint_m, 12 / cell_m, near_trust), kMostTrust);
    // Long steps through a soft edge would stipple it.
    const Float within_m = distance_m * -min(trust, kMostTrustWithin);
    const Float gap_m = min(max(outside_m, within_m) * trust, load(&body.gap_m[i]));
    store(max(max(gap_m, 0.0F) + finest_m, load(&values.majorant_m[i])), &values.step_m[i]);
    // Fine noise adds more cloud outside than it takes from within. Where a footprint loses it, the
    // surface moves out instead, or light would leak through.
    const Float lost = saturate(footprint_m * (1 / (kLosingFootprintCells * cell_m))) *
                       mul_add(load(&body.ragged[i]), 0.7F, 0.3F);
    // The coarsest noise, though, takes more than it adds.
    const Float bite = 1.0F - octave_fade(footprint_m * (2 / cell_m));
    store(mul_add(mul_add(lost, -kLostCells, bite * bite_cells), cell_m * strength, distance_m),
          &body.distance_m[i]);
  }

  const float asked_blur_m = points.blur_m;
  const FloatBatch* zoom = erosion.zoom;
  const float most_thinned = asked_blur_m > 0 ? 0 : std::min(strength, 1.0F);
  for (int i = 0; i < count; i += kLanes) {
    const Float blur_m = zoom != nullptr ? load(&(*zoom)[i]) * asked_blur_m : asked_blur_m;
    const Float depth =
        (blur_m - load(&body.distance_m[i])) / mul_add(blur_m, 2.0F, load(&body.edge_m[i]));
    store(depth, &values.inside[i]);
    // Mixing with dry air leaves the outside of a torn edge thin. A sharp rim would show as flakes.
    const Float thinned = min(load(&body.ragged[i]) * 1.4F, 1.0F) * most_thinned;
    const Float core = saturate(depth * 0.8F);
    const Float lacking = thinned * mul_add(core, core, -1.0F);
    store(mul_add(load(&values.peak[i]), lacking, load(&values.peak[i])), &values.peak[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(carve_body);

void Erosion::carve(const FieldPoints& points, Body& body, FieldValues& values) const {
  HWY_DYNAMIC_DISPATCH(carve_body)(*this, points, body, values);
}

}  // namespace welkin
#endif
