// What all heap clouds have in common: a flat base, and edges that follow their vigour.
#if defined(WELKIN_MEDIA_FIELDS_HEAP_BODY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_MEDIA_FIELDS_HEAP_BODY_INL_H
#undef WELKIN_MEDIA_FIELDS_HEAP_BODY_INL_H
#else
#define WELKIN_MEDIA_FIELDS_HEAP_BODY_INL_H
#endif

#include "core/vector-inl.h"
#include "media/fields/erosion.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

// Water gathers above the base much as in the RICO simulation: see docs/cloud-shapes.md.
inline constexpr float kCondensingM = 700;
// Torn cloud is thin at its rim, and so reaches further by this share of the erosion.
inline constexpr float kTornSwelling = 0.58F;

// Stronger billows than this would crumble the buds of a tower.
inline constexpr float kBuddedBillows = 0.65F;

struct HeapPoint {
  Float side_m;    ///< The distance from the heap, were it not cut at its base.
  Float height_m;  ///< Above the base.
  Float decay;     ///< About 0; from 1 on the cloud is torn at any height.
  Float per_condensing_m;
};

/// At a stable level heaps spread out, as a thin sheet that outlasts them.
struct Shelf {
  /// Nowhere does it reach further from its heap. A tile knows distances a little longer.
  static constexpr float kWidestVoxels = 7;
  static constexpr float kFlatness = 2.2F;
  static constexpr float kTaper = 0.3F;

  Float off_level_m;
  Float beyond_m;  ///< Of its rim.

  [[nodiscard]] HWY_INLINE Float distance_m() const {
    return mul_add(off_level_m, kFlatness, max(beyond_m * kTaper, beyond_m * 1.5F));
  }

  /// How far it is at least, when eroded.
  [[nodiscard]] HWY_INLINE Float clear_m(float reach_m, Float voxel_m) const {
    return max(beyond_m - reach_m / 1.5F,
               off_level_m - mul_add(voxel_m, kTaper * kWidestVoxels, reach_m) * (1 / kFlatness));
  }
};

class HeapShaper {
 public:
  /// The base is cut `sag_m` below its level, which leaves room for the erosion.
  HeapShaper(const Erosion& erosion, float sag_m)
      : cell_m_(erosion.cell_m), reach_m_(erosion.reach_m()), sag_m_(sag_m) {}

  /// Returns the density.
  HWY_INLINE Float operator()(const HeapPoint& point, int i, Body& body) const {
    // Tuned by eye against photographs of cumulus.
    constexpr float kBaseFlatness = 2.2F;  // Noise moves the base this much less than the sides.
    constexpr float kHardEdgeCells = 0.015F;
    constexpr float kTornEdgeCells = 0.36F;
    constexpr float kWaterAtBase = 0.32F;
    // Cloud is torn where it is low, dying or starved, and hard where it is high and growing.
    const Float height = min(point.height_m * per_height_m_, 3.0F);
    const Float ragged = max(ease(saturate(mul_add(height, -0.42F, 1.02F) +
                                           max(point.decay, mul_add(height, -0.3F, -0.1F)))),
                             0.5F * mul_add(height, -1 / 3.0F, 1.0F));
    const Float side_m = point.side_m - ragged * (kTornSwelling * reach_m_);
    // Under the middle of a cloud the base is firm and lumpy. Soft, it would be one grey smudge.
    const Float under = saturate(side_m * per_under_m_);
    store(max(side_m, mul_add(point.height_m, -lerp(1.3F, kBaseFlatness, under), -0.15F * sag_m_)),
          &body.distance_m[i]);
    store(ragged * mul_add(under, -0.35F, 1.0F), &body.ragged[i]);
    store(max(abs(point.height_m) * 0.5F, side_m), &body.gap_m[i]);
    store(lerp(kHardEdgeCells, kTornEdgeCells, ragged * ragged * mul_add(under, -0.78F, 1.0F)) *
              cell_m_,
          &body.edge_m[i]);
    return sqrt(clamp(mul_add(point.height_m, mul_add(ragged, -0.5F, 1.0F) * point.per_condensing_m,
                              kWaterAtBase),
                      0.03F, 1.0F)) *
           mul_add(ragged * (1.0F - under), -0.7F, 1.0F);
  }

  /// Joins a shelf to the body, and returns the density of both.
  HWY_INLINE Float add(const Shelf& shelf, Float density, int i, Body& body) const {
    constexpr float kShelfWater = 0.12F;
    constexpr float kShelfEdgeCells = 0.4F;
    const Float heap_m = load(&body.distance_m[i]);
    const Float shelf_m = shelf.distance_m();
    const Float share = saturate((heap_m - max(shelf_m, 0.0F)) * per_blend_m_);
    store(min(heap_m, shelf_m), &body.distance_m[i]);
    store(lerp(load(&body.ragged[i]), 1.0F, share), &body.ragged[i]);
    store(lerp(load(&body.edge_m[i]), kShelfEdgeCells * cell_m_, share), &body.edge_m[i]);
    store(min(load(&body.gap_m[i]), max(shelf_m, 0.0F) * (1 / Shelf::kFlatness)), &body.gap_m[i]);
    return lerp(density, kShelfWater, share);
  }

 private:
  float cell_m_;
  float reach_m_;
  float sag_m_;
  float per_height_m_ = 1 / std::min(1.5F * cell_m_, 330.0F);
  float per_blend_m_ = 2.7F / cell_m_;
  float per_under_m_ = -2.5F / cell_m_;
};

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
