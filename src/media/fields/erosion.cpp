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

// The noise volume is read at up to three sizes. Gains are in cells of the coarsest.
constexpr int kSizes = 3;
constexpr float kFiner = 6.3F;
constexpr double kRiseMPerS = 0.8;
// Tuned by eye: billows against photographs of congestus, and wisps against humilis.
constexpr float kBillowGain = 1.1F;
constexpr float kWispGain = 2.05F;
constexpr float kBillowPersistence = 0.24F;
constexpr std::array<float, kSizes> kWispPersistence{0.37F, 0.11F, 0};  // Any more is stipple.

/// Turned, so that two sizes never line up, but little enough that wisps still follow the wind.
HWY_INLINE Float3 next_size(Float3 p) {
  return {dot(p, splat(Vec3{0.864, 0.352, 0.36} * kFiner)),
          dot(p, splat(Vec3{-0.48, 0.36, 0.8} * kFiner)),
          dot(p, splat(Vec3{0.152, -0.864, 0.48} * kFiner))};
}

/// Size by size, over only the points that are still near enough the edge for it to matter.
class Carver {
 public:
  Carver(const Erosion& erosion, Body& body, FloatBatch& uncertainties_m)
      : erosion_(erosion),
        body_(body),
        uncertainties_m_(uncertainties_m),
        billow_m_(kBillowGain * erosion.cell_m * erosion.strength),
        wisp_m_(kWispGain * erosion.cell_m * erosion.strength) {}

  void run(const FieldPoints& points) {
    const float per_m = NoiseVolume::kCellTexels / erosion_.cell_m;
    const uint32_t seed = erosion_.seed;
    const Vec3 start = Vec3{1.0 * (seed & 127U), 1.0 * (seed >> 7U & 127U),
                            (seed >> 14U & 127U) - kRiseMPerS * erosion_.time_s * per_m};
    for (int i = 0; i < points.count; i += kLanes) {
      // Tilted, so that a wide base does not meet the same slice again and again.
      Float3 p = load(points, i) * per_m;
      p = Float3{mul_add(p.z, -0.2F, p.x), mul_add(p.x, 0.13F, p.y),
                 mul_add(p.x, 0.071F, mul_add(p.y, 0.113F, p.z))} +
          splat(start);
      const State state{count_from(i),
                        p.x,
                        p.y,
                        p.z,
                        load(&body_.distance_m[i]),
                        load(&points.footprint_m[i]) * (2.0F / erosion_.cell_m),
                        load(&body_.ragged[i]),
                        load(&body_.edge_m[i]),
                        0.0F};
      store(uncertainty_m(state), &uncertainties_m_[i]);
      queue_.keep(state, (count_from(i) < splat(points.count)) & matters(state));
    }
    for (int size = 0; queue_.count() > 0; ++size) displace(size);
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
    kItems
  };
  using State = LaneQueue<kItems>::Entries;

  static HWY_INLINE Float billow_share(Float ragged) { return mul_add(ragged, -0.65F, 1.0F); }
  static HWY_INLINE Float wisp_share(Float ragged) { return mul_add(ragged, 0.88F, 0.12F); }

  /// About how far the sizes that are left can move the surface.
  [[nodiscard]] HWY_INLINE Float left_m(const State& s) const {
    return min(mul_add(billow_share(s[kRagged]), 0.36F * billow_m_,
                       wisp_share(s[kRagged]) * (0.4F * wisp_m_)),
               erosion_.reach_m());
  }

  [[nodiscard]] HWY_INLINE Mask matters(const State& s) const {
    return (s[kFootprint] < 1.0F) & (s[kDistance] < left_m(s)) &
           (s[kDistance] + s[kEdge] > -left_m(s));
  }

  /// Cloud may be nearer than a skipped point knows, and a march that trusted it would cut slices.
  [[nodiscard]] HWY_INLINE Float uncertainty_m(const State& s) const {
    const Mask skipped = (s[kFootprint] < 1.0F) & (s[kDistance] > left_m(s));
    return select(skipped, left_m(s) * 0.8F, 0.0F);
  }

  void displace(int size) {
    const bool is_last = size + 1 == kSizes;
    const int count = queue_.drain();
    TexelBatch texels;
    erosion_.noise.look(queue_.all(kX), queue_.all(kY), queue_.all(kZ), count, texels);
    const float billow_m = std::exchange(billow_m_, billow_m_ * kBillowPersistence);
    const float wisp_m = std::exchange(wisp_m_, wisp_m_ * kWispPersistence[size]);
    FloatBatch points, distances_m, uncertainties_m;
    for (int i = 0; i < count; i += kLanes) {
      State s = queue_.get(i);
      const Float billow = load(&texels.first[i]) - 0.5F;
      const Float wisp = load(&texels.second[i]) - 0.5F;
      const Float push_m =
          mul_add(billow * billow_m * mul_add(s[kCrease], -0.4F, 1.0F), billow_share(s[kRagged]),
                  wisp * wisp_m * mul_add(s[kCrease], 0.65F, 0.9F) * wisp_share(s[kRagged]));
      // Turbulence is patchy: small billows grow on the crowns of large ones, and wisps in between.
      s[kCrease] = clamp(mul_add(billow, 5.0F, 0.2F), -1.0F, 1.0F);
      // Billows die away outside the surface, or they would break off as crumbs.
      const Float attached =
          saturate(mul_add(s[kDistance] * (1.0F - s[kRagged]), -1.2F / billow_m, 1.0F));
      Float moved_m = push_m * attached * octave_fade(s[kFootprint]);
      // The first size leaves room within the reach, or the outline would be cut off smoothly
      // there.
      if (size == 0)
        moved_m = moved_m / mul_add(max(-moved_m, 0.0F), 0.9F / erosion_.reach_m(), 1.0F);
      s[kDistance] += moved_m;
      // Each size drags the next along, which curls it.
      const Float3 next = next_size(
          mul_add(splat(Vec3{1, -0.8, 0.6} * 2.0F), wisp * s[kRagged], {s[kX], s[kY], s[kZ]}));
      s[kX] = next.x;
      s[kY] = next.y;
      s[kZ] = next.z;
      s[kFootprint] = is_last ? 1.0F : s[kFootprint] * kFiner;
      store(s[kPoint], &points[i]);
      store(s[kDistance], &distances_m[i]);
      store(uncertainty_m(s), &uncertainties_m[i]);
      queue_.keep(s, (count_from(i) < splat(count)) & matters(s));
    }
    for (int i = 0; i < count; ++i) {
      const auto point = static_cast<int>(points[i]);
      body_.distance_m[point] = distances_m[i];
      uncertainties_m_[point] = uncertainties_m[i];
    }
  }

  const Erosion& erosion_;
  Body& body_;
  FloatBatch& uncertainties_m_;
  float billow_m_;
  float wisp_m_;
  LaneQueue<kItems> queue_;
};

// A torn edge reaches the density of its rim this much sooner than that of its core.
constexpr float kTornSteepening = 5;

// The longest steps that drew no contours on near wisps: in cells, and as shares of the distance.
constexpr float kShortestStep = 1 / 70.0F;
constexpr float kLongestStep = 1 / 25.0F;
constexpr float kLeastTrust = 0.3F;
constexpr float kMostTrust = 0.7F;

// Tuned for the mean of backlit cumulus against the reference.
constexpr float kLosingFootprintCells = 1 / 14.0F;
constexpr float kLostCells = 0.052F;

void carve_body(const Erosion& erosion, const FieldPoints& points, Body& body,
                FieldValues& values) {
  FloatBatch least_m;
  for (int i = 0; i < points.count; i += kLanes)
    store(load(&body.distance_m[i]) - erosion.reach_m(), &least_m[i]);
  FloatBatch uncertainties_m{};
  if (erosion.strength > 0) Carver(erosion, body, uncertainties_m).run(points);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float distance_m = max(load(&body.distance_m[i]), load(&least_m[i]));
    const Float footprint_m = load(&points.footprint_m[i]);
    const Float blur_m =
        erosion.zoom != nullptr ? load(&(*erosion.zoom)[i]) * points.blur_m : points.blur_m;
    const Float edge_m = load(&body.edge_m[i]);
    // Fine noise adds more cloud outside than it takes from within. Where a footprint loses it, the
    // surface moves out instead, or light would leak through.
    const Float lost = saturate(footprint_m * (1 / (kLosingFootprintCells * erosion.cell_m))) *
                       mul_add(load(&body.ragged[i]), 0.7F, 0.3F);
    const Float depth =
        (mul_add(lost, kLostCells * erosion.cell_m * erosion.strength, blur_m) - distance_m) /
        mul_add(blur_m, 2.0F, edge_m);
    // Mixing with dry air leaves the outside of a torn edge thin, yet still sharply bounded.
    const Float thinned = points.blur_m > 0 ? 0.0F
                                            : min(load(&body.ragged[i]) * 1.4F, 1.0F) *
                                                  std::min(erosion.strength, 1.0F);
    store(depth * mul_add(thinned, kTornSteepening, 1.0F), &values.inside[i]);
    const Float core = saturate(depth * 0.8F);
    store(load(&values.peak[i]) * lerp(1.0F, lerp(erosion.rim_density, 1.0F, core * core), thinned),
          &values.peak[i]);
    const Float finest_m =
        clamp(footprint_m * 3.0F, erosion.cell_m * kShortestStep, erosion.cell_m * kLongestStep);
    // Noise steepens the distance, so steps trust less of it, and least where slices would show.
    const Float outside_m = distance_m - load(&uncertainties_m[i]);
    const Float trust = min(
        mul_add(footprint_m, 12 / erosion.cell_m, erosion.strength > 0 ? kLeastTrust : kMostTrust),
        kMostTrust);
    const Float gap_m = min(max(outside_m, -distance_m * 0.6F) * trust, load(&body.gap_m[i]));
    store(max(max(gap_m, 0.0F) + finest_m, load(&values.majorant_m[i])), &values.step_m[i]);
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
