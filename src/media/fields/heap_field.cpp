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
constexpr float kSpreadWater = 0.04F;     // Of the thinnest parts of a weather system.
// Toward a hole clouds shrink, flatten, tear and thin. These are for a surplus of -1.
constexpr float kWaningVoxels = 9;
constexpr float kWaningSquash = 1.5F;
constexpr float kWaningDecay = 2.2F;
// The share of the clear air that a step takes. It is no bound, but the rim of the reach is empty.
constexpr float kUsualStride = 0.85F;

/// What varies over tens of kilometres.
struct Districts {
  Vec3Batch in_tile;
  FloatBatch swell_voxels;
  FloatBatch water;         ///< As a share of the usual.
  FloatBatch dearth;        ///< From 0, where clouds thrive, to about 1/2.
  FloatBatch over_shelf_m;  ///< The height above the stable level at which clouds spread out,
  FloatBatch shelf_voxels;  ///< and how far they do.
};

HWY_INLINE Float waning_at(const FieldPoints& points, int i) {
  return max(-surplus_at(points, i), 0.0F);
}

/// Each district bends the tile, and sets the height and the wealth of its clouds.
void find_districts(const HeapField& field, float base_m, const FieldPoints& points,
                    Districts& districts) {
  const auto scale_m = static_cast<float>(field.layer.scale_m);
  const float district_m = kDistrictScales * scale_m;
  const float lean = 0.5F * field.moment.wind_m_per_s / (field.moment.wind_m_per_s + 12);
  const float gaps = std::min(3 * (1 - static_cast<float>(field.layer.cover)), 1.0F);
  CoherentNoise noise(derive_seed(field.layer.seed, 4));
  WeatherSystems systems(scale_m, derive_seed(field.layer.seed, 5));
  const float per_voxel_m = 1 / field.voxel_m;
  const float per_level_m = 1 / (field.voxel_m * field.stretch * field.tiles->front().level_voxels);
  const int count = points.count;
  const float shelf_m = 0.33F * static_cast<float>(field.layer.thickness_m);
  Vec3Batch noises;
  for (int i = 0; i < count; i += kLanes) {
    store(noise.at(load(&points.x[i]) * (0.7F / district_m), load(&points.y[i]) * (1 / district_m),
                   in_use(points, i)),
          noises, i);
  }
  for (int i = 0; i < count; i += kLanes) {
    const Float3 p = load(points, i);
    const Float3 district = load(noises, i);
    const Weather weather = systems.at(p, in_use(points, i));
    const Float3 bent_m = Float3{mul_add(district.x, 0.3F * district_m, mul_add(p.z, -lean, p.x)),
                                 mul_add(district.y, 0.22F * district_m, p.y), 0.0F} +
                          weather.bend_m;
    store(Float3{bent_m.x * per_voxel_m, bent_m.y * per_voxel_m, weather.cloudiness},
          districts.in_tile, i);
  }
  for (int i = 0; i < count; i += kLanes) {
    const Float3 district = load(noises, i);
    const Float system = load(&districts.in_tile.z[i]);
    // In the midst of a system the clouds spread and merge, and between systems they die out.
    const Float cloudiness = clamp(mul_add(district.y, abs(system), system) * gaps, -1.5F, 1.3F);
    const Float squash = mul_add(waning_at(points, i), kWaningSquash,
                                 max(mul_add(abs(cloudiness), 0.6F, 1.2F) - district.z, 1.0F));
    store((load(&points.z[i]) - base_m) * squash * per_level_m, &districts.in_tile.z[i]);
    store(cloudiness * mul_add(abs(cloudiness), 2.6F, 1.0F), &districts.swell_voxels[i]);
    // What has spread out is thin in places, and so are the scraps between systems.
    const Float spread = saturate(abs(cloudiness) * 1.6F) *
                         saturate(mul_add(district.z, -0.6F, mul_add(system, -0.45F, 0.85F)));
    store(mul_add((1.0F - spread) * (1.0F - spread), 1 - kSpreadWater, kSpreadWater),
          &districts.water[i]);
    // Where more cloud is asked for, it comes in poor districts too.
    store(max(-mul_add(district.x, 0.6F, district.z), 0.0F) * gaps *
              saturate(mul_add(surplus_at(points, i), -1.2F, 1.0F)),
          &districts.dearth[i]);
    store(load(&points.z[i]) - mul_add(district.y, 0.2F * shelf_m, shelf_m),
          &districts.over_shelf_m[i]);
    store(
        min(mul_add(district.x, 22.0F, 3.0F), Shelf::kWidestVoxels) - waning_at(points, i) * 20.0F,
        &districts.shelf_voxels[i]);
  }
}

/// A surplus brings in each fuller tile in turn, from the cores of its clouds, and at last swells
/// them.
void look_up_heaps(const HeapField& field, const FieldPoints& points, const Districts& districts,
                   FloatBatch& distance_voxels) {
  constexpr float kAbsentVoxels = 9;
  const std::vector<DistanceTile>& tiles = *field.tiles;
  tiles[0].look(districts.in_tile, points.count, distance_voxels);
  for (int i = 0; i < points.count; i += kLanes)
    store(load(&distance_voxels[i]) - field.swell_voxels, &distance_voxels[i]);
  for (size_t rung = 1; points.surplus != nullptr && rung < tiles.size(); ++rung) {
    const auto arrived = [&](int i) {
      return mul_add(surplus_at(points, i), static_cast<float>(tiles.size()),
                     1 - static_cast<float>(rung));
    };
    bool any = false;
    for (int i = 0; i < points.count; i += kLanes) any |= !none(arrived(i) > 0.0F);
    if (!any) return;
    FloatBatch fuller;
    tiles[rung].look(districts.in_tile, points.count, fuller);
    const float last = rung + 1 == tiles.size() ? 2 : 1;
    for (int i = 0; i < points.count; i += kLanes) {
      const Float own = mul_add(1.0F - min(arrived(i), last), kAbsentVoxels, load(&fuller[i]));
      const Float before = load(&distance_voxels[i]);
      store(select(arrived(i) > 0.0F, min(before, own), before), &distance_voxels[i]);
    }
  }
}

/// Each is 0 on average, and where it is not wanted.
struct Lives {
  FloatBatch size, growth, base_lift;
};

/// Two noises turn into each other, so that one is always the other's rate of change.
void find_lives(const HeapField& field, const FieldPoints& points, const FloatBatch& heap_m,
                float within_m, float cell_m, Lives& lives) {
  CoherentNoise source(derive_seed(field.layer.seed, 3));
  const float per_m = 1 / (kLifeWidthCells * cell_m);
  const Float cosine = splat(field.life_phase.x);
  const Float sine = splat(field.life_phase.y);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(points, i);
    const Mask wanted = (load(&heap_m[i]) < within_m) & in_use(points, i);
    Float3 noise = splat(Vec3{});
    if (!none(wanted)) {
      noise = select(
          wanted,
          source.at(mul_add(p.z, 0.5F, p.x) * per_m, mul_add(p.z, 0.4F, p.y) * per_m, wanted),
          noise);
    }
    store(clamp(mul_add(noise.x, cosine, noise.y * sine), -0.6F, kMostSize), &lives.size[i]);
    store(mul_add(noise.y, cosine, -noise.x * sine), &lives.growth[i]);
    store(noise.z, &lives.base_lift[i]);
  }
}

void sample_heaps(const HeapField& field, const FieldPoints& points, FieldValues& values) {
  if (points.count <= 0) return;
  const LayerExtent& layer = field.layer;
  const auto thickness_m = static_cast<float>(layer.thickness_m);
  const float voxel_m = field.voxel_m;
  // Large clouds have larger billows, but not in proportion.
  const float cell_m = std::min({std::sqrt(1050 * voxel_m), 6 * voxel_m, thickness_m / 2});
  // Small clouds are too thin to show their buds, and need a rougher outline.
  const float billows = std::clamp(1.1F - (cell_m - 230) / 230, kBuddedBillows, 1.1F);
  const Erosion erosion{*field.noise,
                        cell_m,
                        static_cast<float>(layer.detail),
                        derive_seed(layer.seed, 1),
                        field.moment.time_s,
                        Erosion::kRimDensity,
                        nullptr,
                        Erosion::kMostSizes,
                        billows};
  const float base_m = std::min(0.3F * cell_m, 150.0F);
  Districts districts;
  find_districts(field, base_m, points, districts);
  Body body;
  look_up_heaps(field, points, districts, body.distance_m);

  const float life_m = kLifeSwellCells * cell_m * std::min(erosion.strength, 1.0F);
  const float furthest_m = (1 + kTornSwelling) * erosion.reach_m() + kMostSize * life_m;
  const float close_m = furthest_m + points.blur_m;
  const float reach_m = erosion.reach_m();
  const float flattening = std::min(field.stretch, 1.0F);
  const int count = points.count;
  FloatBatch heap_m, beyond_shelf_m, stride_m;
  for (int i = 0; i < count; i += kLanes) {
    const Float waning = waning_at(points, i);
    const Float own_m = mul_add(waning * waning, kWaningVoxels,
                                load(&body.distance_m[i]) - load(&districts.swell_voxels[i])) *
                        voxel_m;
    // Bending and squashing shorten the tile's distances.
    const Float scale =
        points.surplus != nullptr ? flattening / mul_add(waning, kWaningSquash, 1.0F) : flattening;
    store(own_m, &heap_m[i]);
    store(0.0F, &values.majorant[i]);
    const Shelf shelf{abs(load(&districts.over_shelf_m[i])),
                      mul_add(load(&districts.shelf_voxels[i]), -voxel_m,
                              max(own_m, load(&body.distance_m[i]) * voxel_m))};
    store(shelf.beyond_m, &beyond_shelf_m[i]);
    const Float from_shelf_m = shelf.clear_m(reach_m, voxel_m);
    store(min(own_m - furthest_m, from_shelf_m) * 0.4F * scale, &values.majorant_m[i]);
    store((min(own_m - furthest_m, from_shelf_m) - points.blur_m) * kUsualStride * scale,
          &stride_m[i]);
  }
  Lives lives;
  find_lives(field, points, heap_m, close_m, cell_m, lives);
  const HeapShaper shape(erosion, base_m);
  const float per_condensing_m = 1 / std::min(kCondensingM, 0.6F * thickness_m);
  for (int i = 0; i < count; i += kLanes) {
    const Float z_m = load(&points.z[i]);
    const Float waning = waning_at(points, i);
    const Float dearth = load(&districts.dearth[i]);
    const Float shrunk_m =
        select(load(&heap_m[i]) < close_m, dearth * (kDearthVoxels * voxel_m), 0.0F);
    const HeapPoint point{
        load(&heap_m[i]) + mul_add(load(&lives.size[i]), -life_m, shrunk_m),
        z_m - mul_add(load(&lives.base_lift[i]), 0.45F * base_m, base_m),
        mul_add(waning, kWaningDecay, mul_add(load(&lives.growth[i]), -1.9F, dearth)),
        per_condensing_m};
    const Shelf shelf{abs(load(&districts.over_shelf_m[i])), load(&beyond_shelf_m[i])};
    const Float water = shape.add(shelf, shape(point, i, body), i, body);
    store(water * (1.0F - waning) * load(&districts.water[i]), &values.peak[i]);
    store(max(load(&body.distance_m[i]), z_m + (0.5F * reach_m - thickness_m)),
          &body.distance_m[i]);
    store(load(&body.gap_m[i]) * flattening, &body.gap_m[i]);
  }
  erosion.carve(points, body, values);
  for (int i = 0; i < count; i += kLanes) {
    const Float step_m = load(&values.step_m[i]);
    store(max(step_m, min(step_m, 0.3F * furthest_m) + load(&stride_m[i])), &values.step_m[i]);
  }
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
  // Erosion and poor districts take some of the tile's cover, and the buds of towers add to it.
  const double shrinkage = 1.27 - 0.18 * model.aspect;
  const LayerExtent layer = model.layer;
  // The tile is grown at a scale of 1 and the genus's own proportions, and then stretched. So its
  // clouds stay the same ones while the layer's sizes change.
  const auto tile_of = [&](double cover) {
    const HeapStyle style{.side_m = kTileScales,
                          .largest_m = 0.5,
                          .smallest_m = 1 / 30.0,
                          .tallest_m = 0.88 * model.usual_thickness,
                          .aspect = model.aspect * RandomSequence(layer.seed, 6).between(0.75, 1.3),
                          .cover = shrinkage * cover,
                          .smallest_bud_m = 1 / 22.0,
                          .unborn_m = DistanceTile::kFurthestVoxels * kTileScales / kTileSide};
    DistanceTile tile(grow_heaps(style, derive_seed(layer.seed, 0)), kTileScales,
                      model.usual_thickness, kTileSide, kTileLevels);
    add_buds(std::array{Budding{3.4, 4, derive_seed(layer.seed, 7)},
                        Budding{1.7, 2, derive_seed(layer.seed, 8)}},
             tile);
    return tile;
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
