// Layers that are far wider than they are thick, from stratus to cirrocumulus.

#include "core/random.h"
#include "media/fields/cell_map.h"
#include "media/fields/cover_fit.h"
#include "media/fields/erosion.h"
#include "media/fields/field_data.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/deck_field.cpp"
#include <hwy/foreach_target.h>

#include "media/fields/weather-inl.h"
#include "noise/tiling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// Tuned by eye against photographs of altocumulus and stratocumulus.
constexpr float kWallShear = 0.4F;
constexpr float kWallWinding = 0.07F;       // In thicknesses,
constexpr float kWallTurns = 1.6F;          // and so often from base to top.
constexpr float kDeckBiteCells = 0.03F;     // A soft edge gains from noise most of what it loses.
constexpr float kWidePersistence = 0.45F;   // Of the sizes between cells and erosion.
constexpr float kWidestErosionCellM = 380;  // A thick deck has no coarser an edge than a heap.

/// What varies over many cells.
struct Patches {
  FloatBatch x, y;  ///< In texels of the cells' map.
  FloatBatch weather;
  FloatBatch fineness;  ///< From 0 for large cells to 1 for small.
  FloatBatch lift;      ///< Of thin cells, in thicknesses, so that some shade others.
  FloatBatch unrest;    ///< 1 where the layer overturns, and less where it is a smooth sheet.
};

/// 0 for an unbroken deck, and 1 for one with room for gaps.
float openness(const LayerExtent& layer) {
  return std::clamp(5 * (1 - static_cast<float>(layer.cover)), 0.0F, 1.0F);
}

void find_patches(const DeckField& field, const FieldPoints& points, Patches& patches) {
  constexpr float kCellTexels = 1.0F * kCellMapSide / kCellsAcross;
  const DeckStyle& style = field.style;
  const auto scale_m = static_cast<float>(field.layer.scale_m);
  const auto thickness_m = static_cast<float>(field.layer.thickness_m);
  const float winding_m = kWallWinding * std::min(thickness_m, scale_m);
  const uint32_t seed = derive_seed(field.layer.seed, 2);
  const float gaps = openness(field.layer);
  CoherentNoise wide_noise(seed);
  CoherentNoise narrow_noise(seed + 1);
  WeatherSystems far_weather(scale_m, seed + 2);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(points, i);
    const Float3 q = Float3{p.x, p.y, 0.0F} * (1 / (style.patch_cells * scale_m));
    const Float3 wide = wide_noise.at(q.x * 0.37F, q.y * 0.5F, in_use(points, i));
    const Float3 narrow =
        narrow_noise.at(mul_add(wide.x, 1.2F, q.x * 1.2F),
                        mul_add(wide.y, 1.2F, q.y * 1.6F) +
                            0.3F * field.moment.time_s / (style.patch_cells * scale_m),
                        in_use(points, i));
    const float texels = style.patch_cells * kCellTexels / style.largest_cell;
    // Shear tilts and winds the walls of the cells. Straight ones would streak toward the zenith.
    const Float turns = mul_add(p.z, kWallTurns / thickness_m, (narrow.x + narrow.z) * 5.0F);
    const auto place = [&](Float along, Float wide_bend, Float narrow_bend, Float shift_m) {
      return mul_add(shift_m, 1 / (style.patch_cells * scale_m),
                     mul_add(wide_bend, 0.4F, mul_add(narrow_bend, 0.05F, along))) *
             texels;
    };
    store(place(q.x, wide.x, narrow.x, mul_add(p.z, kWallShear, parabolic_wave(turns) * winding_m)),
          &patches.x[i]);
    store(place(q.y, wide.y, narrow.y, parabolic_wave(turns * 0.73F) * winding_m), &patches.y[i]);
    const Float systems = far_weather.at(p, in_use(points, i)).cloudiness;
    store(mul_add(systems, 0.4F * gaps,
                  mul_add(narrow.z, 0.55F, wide.z) * (style.patches * std::lerp(0.6F, 1.0F, gaps))),
          &patches.weather[i]);
    // Cells are small at the edge of a patch, where the layer is thin.
    store(ease(saturate(mul_add(wide.z, -1.1F, mul_add(narrow.x, 1.3F, style.fineness)))),
          &patches.fineness[i]);
    const Float calm = ease(saturate(mul_add(wide.y, 1.5F, mul_add(narrow.y, 0.9F, style.calm))));
    store(mul_add(calm, -0.72F, 1.0F), &patches.unrest[i]);
  }
}

/// Cells gather in larger ones, and those in long swells.
void add_swells(const DeckField& field, const FieldPoints& points, Patches& patches) {
  constexpr float kWider = 4.3F;
  FloatBatch x, y;
  for (int i = 0; i < points.count; i += kLanes) {
    const Float along = load(&patches.x[i]);
    const Float across = load(&patches.y[i]);
    store(mul_add(along, 0.8F, across * 0.6F) * (1 / kWider), &x[i]);
    store(mul_add(along, -0.6F, across * 0.8F) * (0.6F / kWider), &y[i]);
  }
  TexelBatch wider;
  field.cells->look(x, y, points.count, wider);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float swell = load(&wider.first[i]) + load(&wider.second[i]) - 1.0F;
    store(clamp(load(&wider.second[i]) - 0.5F, -0.25F, 0.25F), &patches.lift[i]);
    store(mul_add(swell, field.style.swells, load(&patches.weather[i])), &patches.weather[i]);
  }
}

/// Cells that are far wider than the deck is thick leave sizes that erosion does not reach.
void add_middle_sizes(const DeckField& field, const Erosion& erosion, const FieldPoints& points,
                      Patches& patches) {
  constexpr float kFiner = 5.3F;
  float weight = std::min(erosion.strength, 1.0F);
  auto size_m = static_cast<float>(field.layer.scale_m) / kFiner;
  const float finest_m = points.finest_footprint_m();
  while (size_m > std::max(1.3F * erosion.cell_m, 2 * finest_m)) {
    FloatBatch heights;
    for (int i = 0; i < points.count; i += kLanes) {
      const Float x = load(&patches.x[i]);
      store(mul_add(x, 0.8F, load(&patches.y[i]) * -0.6F) * kFiner, &patches.x[i]);
      store(mul_add(x, 0.6F, load(&patches.y[i]) * 0.8F) * kFiner, &patches.y[i]);
      store(mul_add(load(&points.z[i]), 1.3F * NoiseVolume::kCellTexels / size_m, x), &heights[i]);
    }
    TexelBatch finer;
    // Cells that are narrower than the deck is thick would stand in it as columns.
    const bool is_lumpy = size_m < field.layer.thickness_m;
    if (is_lumpy)
      field.noise->look(patches.x.data(), patches.y.data(), heights.data(), points.count, finer);
    else
      field.cells->look(patches.x, patches.y, points.count, finer);
    weight *= kWidePersistence;
    const float gain = weight * field.style.cells * (is_lumpy ? -1.0F : 1);
    for (int i = 0; i < points.count; i += kLanes) {
      const Float kept = octave_fade(load(&points.footprint_m[i]) * (2 / size_m)) *
                         load(&patches.unrest[i]) * gain;
      store(mul_add(load(&finer.first[i]) - 0.5F, kept, load(&patches.weather[i])),
            &patches.weather[i]);
    }
    size_m /= kFiner;
  }
}

/// Eddies fold the dry seams into the cells, whose cores would otherwise show as smooth dark blots.
FloatBatch find_eddies(const DeckField& field, const Erosion& erosion, const FieldPoints& points) {
  constexpr float kEddyCells = 1.3F;
  const float size_m = kEddyCells * erosion.cell_m;
  FloatBatch eddies{};
  if (field.style.eddies == 0 || points.finest_footprint_m() >= size_m / 2) return eddies;
  Vec3Batch places;
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(points, i) * (NoiseVolume::kCellTexels / size_m);
    store(Float3{mul_add(p.y, 0.3F, p.x), mul_add(p.x, -0.3F, p.y), mul_add(p.x, 0.09F, p.z)},
          places, i);
  }
  TexelBatch texels;
  field.noise->look(places.x.data(), places.y.data(), places.z.data(), points.count, texels);
  const float gain = field.style.eddies * std::min(erosion.strength, 1.0F);
  for (int i = 0; i < points.count; i += kLanes) {
    store(lerp(0.5F - load(&texels.first[i]), load(&texels.second[i]) - 0.5F, 0.6F) * gain *
              octave_fade(load(&points.footprint_m[i]) * (2 / size_m)),
          &eddies[i]);
  }
  return eddies;
}

void sample_deck(const DeckField& field, const FieldPoints& points, FieldValues& values) {
  if (points.count <= 0) return;
  const DeckStyle& style = field.style;
  const auto thickness_m = static_cast<float>(field.layer.thickness_m);
  const auto scale_m = static_cast<float>(field.layer.scale_m);
  Patches patches;
  FloatBatch zoom;  // Erosion moves a surface less where its distances are magnified.
  const Erosion erosion{
      *field.noise,
      std::min({0.6F * scale_m, style.erosion_cell * thickness_m, kWidestErosionCellM}),
      style.erosion * static_cast<float>(field.layer.detail),
      derive_seed(field.layer.seed, 1),
      field.moment.time_s,
      &zoom,
      0.8F,
      style.fray,
      &patches.unrest,
      kDeckBiteCells};
  // The most that the surface's distance can be for a unit of the pattern.
  const float pattern_m = std::min(0.6F * scale_m, thickness_m);
  const float gaps = openness(field.layer);
  // The seams of an unbroken deck must be too thick to show blue.
  const float driest = std::lerp(0.2F, style.driest, gaps);
  // A little cloud comes as a few close patches, and not as a sprinkle everywhere.
  const float packing =
      style.packing + 0.5F * std::max(0.6F - static_cast<float>(field.layer.cover), 0.0F);
  // A blur softens the border that eddies have moved, as it does the surface.
  const float wet_cells =
      style.wet_cells / (1 + 2 * style.eddies * std::min(points.blur_m / erosion.cell_m, 0.5F));
  find_patches(field, points, patches);
  add_swells(field, points, patches);
  TexelBatch cells;
  field.cells->look(patches.x, patches.y, points.count, cells);
  add_middle_sizes(field, erosion, points, patches);
  const FloatBatch eddies = find_eddies(field, erosion, points);

  Body body;
  for (int i = 0; i < points.count; i += kLanes) {
    const Float footprint_m = load(&points.footprint_m[i]);
    const Float weather = load(&patches.weather[i]);
    const Float unrest = load(&patches.unrest[i]);
    const Float lumps =
        unrest *
        (lerp(load(&cells.first[i]), load(&cells.second[i]), load(&patches.fineness[i])) - 0.5F) *
        octave_fade(footprint_m * (0.7F / scale_m)) * style.cells;
    // Cells lie close within a patch, and give out quickly at its edge.
    const Float fullness = fullness_at(field.fullness, points, i);
    const Float moisture =
        mul_add(fullness, mul_add(fullness * 4.0F, max(fullness, 0.0F), 1.6F), weather);
    const Float pattern =
        lumps + mul_add(moisture - sqrt(mul_add(moisture, moisture, 0.04F)), style.patch_edge,
                        mul_add(moisture, std::lerp(0.7F, style.closing, gaps),
                                mul_add(max(fullness - 0.4F, 0.0F), 1.5F * gaps, packing)));
    // A lens round a level a third of the way up, which fills the layer only where it is fullest.
    const Float filled = pattern / sqrt(mul_add(max(pattern, 0.0F), pattern, 1.0F));
    const Float from_waist = load(&points.z[i]) * (1 / thickness_m) -
                             mul_add(load(&patches.lift[i]), 1.0F - max(filled, 0.0F), 0.36F);
    const Float flatness = mul_add(load(&patches.fineness[i]), style.flattening * gaps, 1.0F);
    const Float across = max(from_waist * (1 / 0.58F), from_waist * (-1 / 0.3F)) * flatness;
    const Float wealth = min(weather, moisture + 0.15F);
    const Float damp = wealth / (abs(wealth) + 1.0F);
    const Float ragged = saturate(mul_add(from_waist, -0.9F, mul_add(damp, -0.4F, style.ragged)));
    const Float distance_m = (mul_add(across, 0.6F, 0.4F) * across - filled) *
                             (std::lerp(0.46F, style.steepness, gaps) * pattern_m) / flatness;
    store(1.0F / unrest, &zoom[i]);
    store(distance_m * load(&zoom[i]), &body.distance_m[i]);
    store(ragged, &body.ragged[i]);
    // The walls of cells are steeper than their distance tells, and a long step would miss them.
    store(mul_add(abs(distance_m), 0.25F, 0.06F * erosion.cell_m), &body.gap_m[i]);
    // The fullest parts are dense right to their surface.
    const Float soft = mul_add(max(filled, 0.0F) * filled * filled, -style.firming, 1.0F) *
                       mul_add(saturate(mul_add(fullness, 2.0F, -0.7F)), -style.sealing, 1.0F);
    store(style.edge * erosion.cell_m * mul_add(ragged, ragged, 0.15F) * soft * load(&zoom[i]),
          &body.edge_m[i]);
    // The seams between cells stay thin, and so bright from below, even in a closed deck.
    const Float wet =
        mul_add(mul_add(load(&eddies[i]), unrest, lumps), wet_cells,
                mul_add(damp, 0.9F, mul_add(max(fullness - 0.5F, 0.0F), 5 * style.firming, 0.5F)));
    store(saturate(mul_add(from_waist, 0.5F, 0.85F)) * clamp(wet, driest, 1.0F), &values.peak[i]);
    store(0.0F, &values.majorant[i]);
    store(0.0F, &values.majorant_m[i]);
  }
  erosion.carve(points, body, values);
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sample_deck);

CloudShape build_shape(const DeckModel& model, const NoiseSource& noise) {
  const LayerExtent layer = model.layer;
  RandomSequence day(layer.seed, 6);
  DeckStyle style = model.style;
  style.cells *= static_cast<float>(day.between(0.7, 1.35));
  style.largest_cell *= static_cast<float>(std::exp(day.between(-0.4, 0.4)));
  style.waves *= static_cast<float>(std::lerp(0.7, 1.8, square(day.next())));
  style.patches *= static_cast<float>(day.between(0.6, 1.5));
  style.ragged += static_cast<float>(day.between(-0.12, 0.2));
  style.calm += static_cast<float>(day.between(-0.3, 0.3));
  // Only a thin layer lies still.
  style.calm -= static_cast<float>(std::clamp(layer.thickness_m / 700 - 1, 0.0, 0.6));
  const auto cells =
      std::make_shared<NoiseMap>(make_cell_map(style.waves, derive_seed(layer.seed, 0)));
  const auto family = [=, volume = noise()](double fullness, const Moment& moment) -> Field {
    return [field = DeckField{layer, style, volume, cells, static_cast<float>(fullness), moment}](
               const FieldPoints& points, FieldValues& values) {
      HWY_DYNAMIC_DISPATCH(sample_deck)(field, points, values);
    };
  };
  return fit_cover(family, layer);
}

}  // namespace welkin
#endif
