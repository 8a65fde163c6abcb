// Cumulus: a tile of ball clusters, bent so that it does not show, that grow, decay and are eroded.
#include <memory>

#include "media/fields/budding.h"
#include "media/fields/cover_fit.h"
#include "media/fields/field_data.h"
#include "media/fields/heaps.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/heap_field.cpp"
#include <hwy/foreach_target.h>

#include "media/fields/heap_body-inl.h"
#include "media/fields/weather-inl.h"
#include "noise/tiling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// All were tuned by eye against photographs of cumulus, from the ground and from the air.
constexpr float kDistrictScales = 5.5F;   // The width of a cluster or a clearing.
constexpr float kDearthVoxels = 4.5F;     // How far clouds shrink in a poor district.
constexpr float kLifeS = 2400;            // From one cloud to the next in the same place.
constexpr float kLifeWidthCells = 4;      // Of what grows or decays together,
constexpr float kLifeSwellCells = 0.55F;  // and how far that moves the surface.
constexpr float kMostSize = 0.3F;         // Of the life's noise: full grown.
constexpr float kLifeDecay = 1.9F;        // How torn a shrinking cloud is.
constexpr float kShelfHeight = 0.33F;     // In the layer.
constexpr float kSpreadWater = 0.04F;     // Of the thinnest parts of a weather system.
// Toward a hole clouds shrink, flatten, tear and thin. These are for a surplus of -1.
constexpr float kWaningVoxels = 9;
constexpr float kWaningSquash = 1.5F;
constexpr float kWaningDecay = 2.2F;
// The share of the clear air that a step takes. It is no bound, but the rim of the reach is empty.
constexpr float kUsualStride = 0.85F;

/// The sizes of a field's parts.
struct HeapSizes {
  explicit HeapSizes(const HeapField& field)
      : thickness_m(static_cast<float>(field.layer.thickness_m)),
        // Large clouds have larger billows, but not in proportion.
        cell_m(std::min({std::sqrt(1050 * field.voxel_m), 6 * field.voxel_m, thickness_m / 2})),
        erosion{.noise = *field.noise,
                .cell_m = cell_m,
                .strength = static_cast<float>(field.layer.detail),
                .seed = derive_seed(field.layer.seed, 1),
                .time_s = field.moment.time_s,
                // Small clouds are too thin to show their buds, and need a rougher outline.
                .billows = std::clamp(1.1F - (cell_m - 230) / 230, kBuddedBillows, 1.1F)} {}

  float thickness_m;
  float cell_m;
  Erosion erosion;
  float base_m = std::min(0.3F * cell_m, 150.0F);
  float life_m = kLifeSwellCells * cell_m * std::min(erosion.strength, 1.0F);
  /// That cloud lies outside its heap.
  float furthest_m = (1 + kTornSwelling) * erosion.reach_m() + kMostSize * life_m;
};

/// Samples a batch in short loops. Most layers have no local cover, and skip all that is for one.
template <bool kHasSurplus>
class HeapSampler {
 public:
  HeapSampler(const HeapField& field, const FieldPoints& points, FieldValues& values)
      : field_(field), points_(points), values_(values), sizes_(field) {}

  void run() {
    find_districts();
    add_weather();
    look_up_heaps();
    find_clear_air();
    shape_bodies();
    sizes_.erosion.carve(points_, body_, values_);
    const float longest_near_m = 0.3F * sizes_.furthest_m;
    for (int i = 0, count = points_.count; i < count; i += kLanes) {
      const Float step_m = load(&values_.step_m[i]);
      store(max(step_m, min(step_m, longest_near_m) + load(&stride_m_[i])), &values_.step_m[i]);
    }
  }

 private:
  [[nodiscard]] HWY_INLINE Float waning_at(int i) const {
    return max(-surplus_at(points_, i), 0.0F);
  }

  /// Each district bends the tile, and sets the height and the wealth of its clouds.
  void find_districts() {
    const float district_m = kDistrictScales * static_cast<float>(field_.layer.scale_m);
    const float lean = 0.5F * field_.moment.wind_m_per_s / (field_.moment.wind_m_per_s + 12);
    const float per_voxel_m = 1 / field_.voxel_m;
    const float per_district_m = 1 / district_m;
    const int count = points_.count;
    CoherentNoise noise(derive_seed(field_.layer.seed, 4));
    for (int i = 0; i < count; i += kLanes) {
      store(noise.at(load(&points_.x[i]) * (0.7F * per_district_m),
                     load(&points_.y[i]) * per_district_m, in_use(points_, i)),
            districts_, i);
    }
    for (int i = 0; i < count; i += kLanes) {
      const Float3 p = load(points_, i);
      const Float3 district = load(districts_, i);
      store(mul_add(district.x, 0.3F * district_m, mul_add(p.z, -lean, p.x)) * per_voxel_m,
            &in_tile_.x[i]);
      store(mul_add(district.y, 0.22F * district_m, p.y) * per_voxel_m, &in_tile_.y[i]);
      store(1.2F - district.z, &squash_[i]);
      store(0.0F, &swell_voxels_[i]);
      store(1.0F, &water_[i]);
    }
  }

  /// In the midst of a system the clouds spread and merge, and between systems they die out.
  void add_weather() {
    WeatherSystems systems(static_cast<float>(field_.layer.scale_m),
                           derive_seed(field_.layer.seed, 5));
    const float per_voxel_m = 1 / field_.voxel_m;
    for (int i = 0, count = points_.count; i < count; i += kLanes) {
      const Weather weather = systems.at(load(points_, i), in_use(points_, i));
      const Float system = weather.cloudiness;
      if (none(abs(system) + abs(weather.bend_m.x) + abs(weather.bend_m.y) > 0.0F)) continue;
      store(mul_add(weather.bend_m.x, per_voxel_m, load(&in_tile_.x[i])), &in_tile_.x[i]);
      store(mul_add(weather.bend_m.y, per_voxel_m, load(&in_tile_.y[i])), &in_tile_.y[i]);
      const Float3 district = load(districts_, i);
      const Float cloudiness = clamp(mul_add(district.y, abs(system), system) * gaps_, -1.5F, 1.3F);
      store(mul_add(abs(cloudiness), 0.6F, load(&squash_[i])), &squash_[i]);
      store(cloudiness * mul_add(abs(cloudiness), 2.6F, 1.0F), &swell_voxels_[i]);
      // What has spread out is thin in places, and so are the scraps between systems.
      const Float spread = saturate(abs(cloudiness) * 1.6F) *
                           saturate(mul_add(district.z, -0.6F, mul_add(system, -0.45F, 0.85F)));
      store(mul_add(spread * (spread - 2.0F), 1 - kSpreadWater, 1.0F), &water_[i]);
    }
  }

  /// A surplus brings in each fuller tile in turn, from the cores of its clouds, and at last swells
  /// them.
  void look_up_heaps() {
    constexpr float kAbsentVoxels = 9;
    const std::vector<DistanceTile>& tiles = *field_.tiles;
    const float per_level_m = 1 / (field_.voxel_m * field_.stretch * tiles[0].level_voxels);
    const float base_m = sizes_.base_m;
    const int count = points_.count;
    for (int i = 0; i < count; i += kLanes) {
      Float squash = max(load(&squash_[i]), 1.0F);
      if (kHasSurplus) squash = mul_add(waning_at(i), kWaningSquash, squash);
      store((load(&points_.z[i]) - base_m) * squash * per_level_m, &in_tile_.z[i]);
    }
    tiles[0].look(in_tile_, count, tile_voxels_);
    for (size_t rung = 1; kHasSurplus && rung < tiles.size(); ++rung) {
      const auto arrived = [&](int i) {
        return mul_add(surplus_at(points_, i), static_cast<float>(tiles.size()),
                       1 - static_cast<float>(rung));
      };
      bool any = false;
      for (int i = 0; i < count; i += kLanes) any |= !none(arrived(i) > 0.0F);
      if (!any) return;
      FloatBatch fuller;
      tiles[rung].look(in_tile_, count, fuller);
      const float last = rung + 1 == tiles.size() ? 2 : 1;
      for (int i = 0; i < count; i += kLanes) {
        const Float own = mul_add(1.0F - min(arrived(i), last), kAbsentVoxels,
                                  load(&fuller[i]) + field_.swell_voxels);
        const Float before = load(&tile_voxels_[i]);
        store(select(arrived(i) > 0.0F, min(before, own), before), &tile_voxels_[i]);
      }
    }
  }

  void find_clear_air() {
    const float voxel_m = field_.voxel_m;
    const float swell_m = field_.swell_voxels * voxel_m;
    const float shelf_m = kShelfHeight * sizes_.thickness_m;
    const float reach_m = sizes_.erosion.reach_m();
    const float furthest_m = sizes_.furthest_m;
    const float blur_m = points_.blur_m;
    const float flattening = flattening_;
    for (int i = 0, count = points_.count; i < count; i += kLanes) {
      const Float tile_m = mul_add(load(&tile_voxels_[i]), voxel_m, -swell_m);
      Float heap_m = mul_add(load(&swell_voxels_[i]), -voxel_m, tile_m);
      Float shelf_voxels = min(mul_add(load(&districts_.x[i]), 40.0F, 3.0F), Shelf::kWidestVoxels);
      // Bending and squashing shorten the tile's distances.
      Float scale = flattening;
      if (kHasSurplus) {
        const Float waning = waning_at(i);
        heap_m = mul_add(waning * waning, kWaningVoxels * voxel_m, heap_m);
        shelf_voxels = mul_add(waning, -20.0F, shelf_voxels);
        scale = scale / mul_add(waning, kWaningSquash, 1.0F);
      }
      const Shelf shelf{
          abs(load(&points_.z[i]) - mul_add(load(&districts_.y[i]), 0.2F * shelf_m, shelf_m)),
          mul_add(shelf_voxels, -voxel_m, max(heap_m, tile_m))};
      const Float clear_m = min(heap_m - furthest_m, shelf.clear_m(reach_m, voxel_m));
      store(heap_m, &heap_m_[i]);
      store(shelf.off_level_m, &off_shelf_m_[i]);
      store(shelf.beyond_m, &beyond_shelf_m_[i]);
      store(0.0F, &values_.majorant[i]);
      store(clear_m * 0.4F * scale, &values_.majorant_m[i]);
      store((clear_m - blur_m) * kUsualStride * scale, &stride_m_[i]);
    }
  }

  /// Two patterns turn into each other, so that one is always the other's rate of change. Returns
  /// the size, its growth, and the lift of the base, each 0 on average.
  [[nodiscard]] static HWY_INLINE Float3 life_at(Float3 q, Float cosine, Float sine) {
    const Float a = parabolic_wave(mul_add(q.x, 0.61F, mul_add(q.y, 0.13F, q.z * 0.37F)));
    const Float b = parabolic_wave(mul_add(q.x, -0.23F, mul_add(q.y, 0.41F, a * 0.2F)));
    const Float c = parabolic_wave(mul_add(q.x, 0.17F, mul_add(q.y, -0.67F, q.z * 0.43F)));
    const Float d = parabolic_wave(mul_add(q.x, 0.31F, mul_add(q.y, 0.29F, c * 0.2F)));
    const Float first = (a + d) * 0.26F;
    const Float second = (b + c) * 0.26F;
    return {min(mul_add(first, cosine, second * sine), kMostSize),
            mul_add(second, cosine, -first * sine), (b - d) * 0.26F};
  }

  void shape_bodies() {
    const int count = points_.count;
    const float per_life_m = 1 / (kLifeWidthCells * sizes_.cell_m);
    const Float start = static_cast<float>(field_.layer.seed & 255U);
    const Float cosine = splat(field_.life_phase.x);
    const Float sine = splat(field_.life_phase.y);
    const float life_m = sizes_.life_m;
    const float base_m = sizes_.base_m;
    const float close_m = sizes_.furthest_m + points_.blur_m;
    const float dearth_m = kDearthVoxels * field_.voxel_m;
    const float gaps = gaps_;
    FloatBatch side_m, height_m, decay;
    for (int i = 0; i < count; i += kLanes) {
      const Float3 p = load(points_, i);
      const Float3 life = life_at(mul_add(p, per_life_m, {start, start, 0.0F}), cosine, sine);
      Float dearth =
          max(-mul_add(load(&districts_.x[i]), 0.6F, load(&districts_.z[i])), 0.0F) * gaps;
      // Where more cloud is asked for, it comes in poor districts too.
      if (kHasSurplus) dearth *= saturate(mul_add(surplus_at(points_, i), -1.2F, 1.0F));
      const Float heap_m = load(&heap_m_[i]);
      store(heap_m + select(heap_m < close_m, mul_add(life.x, -life_m, dearth * dearth_m), 0.0F),
            &side_m[i]);
      store(p.z - mul_add(life.z, 0.45F * base_m, base_m), &height_m[i]);
      const Float own = mul_add(life.y, -kLifeDecay, dearth);
      store(kHasSurplus ? mul_add(waning_at(i), kWaningDecay, own) : own, &decay[i]);
    }
    const HeapShaper shape(sizes_.erosion, base_m);
    const float per_condensing_m = 1 / std::min(kCondensingM, 0.6F * sizes_.thickness_m);
    for (int i = 0; i < count; i += kLanes)
      store(shape({load(&side_m[i]), load(&height_m[i]), load(&decay[i]), per_condensing_m}, i,
                  body_),
            &values_.peak[i]);
    const float top_m = sizes_.thickness_m - 0.5F * sizes_.erosion.reach_m();
    const float flattening = flattening_;
    for (int i = 0; i < count; i += kLanes) {
      Float water = shape.add({load(&off_shelf_m_[i]), load(&beyond_shelf_m_[i])},
                              load(&values_.peak[i]), i, body_);
      if (kHasSurplus) water *= 1.0F - waning_at(i);
      store(water * load(&water_[i]), &values_.peak[i]);
      store(max(load(&body_.distance_m[i]), load(&points_.z[i]) - top_m), &body_.distance_m[i]);
      store(load(&body_.gap_m[i]) * flattening, &body_.gap_m[i]);
    }
  }

  Vec3Batch districts_, in_tile_;
  // What the district and the weather do to a cloud. The water is a share of the usual.
  FloatBatch squash_, swell_voxels_, water_;
  FloatBatch tile_voxels_, heap_m_, off_shelf_m_, beyond_shelf_m_, stride_m_;
  Body body_;
  const HeapField& field_;
  const FieldPoints& points_;
  FieldValues& values_;
  HeapSizes sizes_;
  float gaps_ = std::min(3 * (1 - static_cast<float>(field_.layer.cover)), 1.0F);
  float flattening_ = std::min(field_.stretch, 1.0F);
};

void sample_heaps(const HeapField& field, const FieldPoints& points, FieldValues& values) {
  if (points.count <= 0) return;
  points.surplus != nullptr ? HeapSampler<true>(field, points, values).run()
                            : HeapSampler<false>(field, points, values).run();
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sample_heaps);

CloudShape build_shape(const HeapModel& model, const NoiseSource& noise) {
  constexpr int kTileSide = 512;
  constexpr int kTileLevels = 32;
  constexpr double kTileScales = 11;
  // Buds add to the cover, most on towers, and the fit swells the clouds a little.
  const double tile_share = model.aspect > 1 ? 0.872 : 0.95;
  const LayerExtent layer = model.layer;
  // The tile is grown at a scale of 1 and the genus's own proportions, and then stretched. So its
  // clouds stay the same ones while the layer's sizes change.
  const auto tile_of = [&](double cover) {
    const HeapStyle style{.side_m = kTileScales,
                          .largest_m = 0.5,
                          .smallest_m = 1 / 30.0,
                          .tallest_m = 0.88 * model.usual_thickness,
                          .aspect = model.aspect * RandomSequence(layer.seed, 6).between(0.75, 1.3),
                          .cover = tile_share * cover,
                          .smallest_bud_m = 1 / 22.0,
                          .unborn_m = DistanceGrid::kFurthestVoxels * kTileScales / kTileSide};
    return bud({grow_heaps(style, derive_seed(layer.seed, 0)), kTileScales, model.usual_thickness,
                kTileSide, kTileLevels},
               std::array{Budding{3.4, 4, derive_seed(layer.seed, 7)},
                          Budding{1.7, 2, derive_seed(layer.seed, 8)}});
  };
  const auto tiles = std::make_shared<std::vector<DistanceTile>>();
  tiles->push_back(tile_of(layer.cover));
  if (layer.local_cover == LocalCover::kMoreOrLess) {
    for (const double share : {0.35, 0.8})
      tiles->push_back(tile_of(std::lerp(layer.cover, 1, share)));
  }
  const auto voxel_m = static_cast<float>(layer.scale_m * kTileScales / kTileSide);
  // A narrow cloud stays low, however thick its layer.
  const double ratio = layer.thickness_m / (model.usual_thickness * layer.scale_m);
  const auto stretch = static_cast<float>(std::min(ratio, 2.2 - 1.2 / std::max(ratio, 1.0)));
  const auto family = [=, volume = noise()](double fullness, const Moment& moment) -> Field {
    // Finely near 0, where most fits end, and past the furthest distance in the tile at 1.
    const auto swell_voxels = static_cast<float>(fullness * (2 + 18 * square(fullness)));
    const double life_rad = 2 * kPi * moment.time_s / HWY_NAMESPACE::kLifeS;
    const Vec2 life_phase{std::cos(life_rad), std::sin(life_rad)};
    return [field = HeapField{layer, volume, tiles, voxel_m, stretch, swell_voxels, moment,
                              life_phase}](const FieldPoints& points, FieldValues& values) {
      HWY_DYNAMIC_DISPATCH(sample_heaps)(field, points, values);
    };
  };
  return fit_cover(family, layer);
}

}  // namespace welkin
#endif
