#include "media/fields/water_sheet.h"

#include "media/fields/cell_map.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/water_sheet.cpp"
#include <hwy/foreach_target.h>

#include "noise/fractal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// Tuned by eye against photographs of a wavy sheet. Heights are shares of the layer's thickness.
constexpr float kSheetCellsPerScale = 2.1F;
constexpr float kSheetLevel = 0.2F;
constexpr float kSheetSwell = 0.13F;  // Any more, and crests seen edge on are drawn lines.
constexpr float kSheetHalfDepth = 0.06F;
constexpr float kSheetEdge = 0.03F;
constexpr float kSheetStep = 0.025F;
constexpr float kSheetWater = 0.9F;  // Any less, and it breaks into pebbles.

/// The noise of the sheet, from the widest to the finest.
struct SheetNoise {
  SheetNoise(const VeilField& field, const FieldPoints& points, const VeilWeather& weather,
             float cell_m) {
    constexpr float kBendTexels = 35;
    constexpr float kEddyTexels = 170;  // In a cell.
    const float per_m = kCellMapSide / (kCellsAcross * cell_m);
    const auto look = [&](TexelBatch& texels, float finer, float turn) {
      FloatBatch x, y;
      for (int i = 0; i < points.count; i += kLanes) {
        const Float u = mul_add(load(&points.x[i]), per_m, load(&weather.bend_x[i]) * kBendTexels);
        const Float v = mul_add(load(&points.y[i]), per_m, load(&weather.bend_y[i]) * kBendTexels);
        store(mul_add(v, turn, u) * finer, &x[i]);
        store(mul_add(u, -turn, v) * (0.7F * finer), &y[i]);
      }
      field.cells->look(x, y, points.count, texels);
    };
    look(swells, 0.27F, 0.4F);
    look(cells, 1, 0);
    if (points.finest_footprint_m() >= grain_m(cell_m)) return;
    look(grains, 3.7F, -0.5F);
    Vec3Batch places;
    for (int i = 0; i < points.count; i += kLanes) {
      const Float3 p = load(points, i) * (kEddyTexels / cell_m);
      store(Float3{mul_add(p.y, 0.3F, p.x), mul_add(p.x, -0.3F, p.y),
                   mul_add(p.x, 0.11F, mul_add(p.y, 0.07F, p.z + 0.01F * field.moment.time_s))},
            places, i);
    }
    field.noise->look(places.x.data(), places.y.data(), places.z.data(), points.count, eddies);
  }

  /// A wider footprint leaves the grains and the eddies out.
  static float grain_m(float cell_m) { return cell_m / 8; }

  TexelBatch swells, cells, grains{}, eddies{};
};

void lay_water_sheet(const VeilField& field, const FieldPoints& points, const VeilWeather& weather,
                     FieldValues& values) {
  const auto thickness_m = static_cast<float>(field.layer.thickness_m);
  const auto detail = static_cast<float>(field.layer.detail);
  const float cell_m = static_cast<float>(field.layer.scale_m) / kSheetCellsPerScale;
  const SheetNoise noise(field, points, weather, cell_m);
  for (int i = 0; i < points.count; i += kLanes) {
    const auto centred = [&](const FloatBatch& channel) { return load(&channel[i]) - 0.5F; };
    const Float bend_x = load(&weather.bend_x[i]);
    const Float bend_y = load(&weather.bend_y[i]);
    const Float footprint_m = load(&points.footprint_m[i]);
    const Float cell = lerp(centred(noise.cells.first), centred(noise.cells.second),
                            saturate(mul_add(centred(noise.swells.first), -3.0F,
                                             mul_add(bend_x + bend_y, 1.5F, 0.4F)))) *
                       octave_fade(footprint_m * (0.7F / cell_m));
    const Float eddy = lerp(-centred(noise.eddies.first), centred(noise.eddies.second), 0.6F);
    const Float grain = mul_add(centred(noise.grains.first), 0.25F, eddy) *
                        octave_fade(footprint_m * (1 / SheetNoise::grain_m(cell_m)));
    // The sheet overturns on the crests of the swells, and lies smooth in their troughs.
    const Float crest = centred(noise.swells.second);
    const Float unrest = clamp(mul_add(crest, 4.5F, bend_x - bend_y + 0.45F), 0.12F, 1.2F);
    const Float pattern =
        mul_add((cell + grain) * unrest, 2.6F, centred(noise.swells.first) * 2.6F);
    // It grows more slowly once it is full. Stopped there, it would show flat patches.
    const Float wanted = mul_add(pattern, detail, kSheetWater);
    const Float water = clamp(min(wanted, mul_add(wanted, 0.3F, 0.65F)), 0.0F, 1.4F) *
                        saturate(load(&weather.moisture[i]) * 4.0F);

    const Float height = load(&points.z[i]) * (1 / thickness_m);
    const Float level = mul_add(crest, kSheetSwell, mul_add(cell, -0.05F, kSheetLevel));
    const Float outside = mul_add(water, -kSheetHalfDepth, abs(height - level));
    const Float ice = load(&values.peak[i]) * saturate(mul_add(height, 3.0F, -0.3F));
    store(lerp(ice, 1.0F, saturate(outside * (-1 / kSheetEdge))), &values.peak[i]);
    store(min(load(&values.step_m[i]), mul_add(max(outside, 0.0F), 0.9F, kSheetStep) * thickness_m),
          &values.step_m[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(lay_water_sheet);

void add_water_sheet(const VeilField& field, const FieldPoints& points, const VeilWeather& weather,
                     FieldValues& values) {
  HWY_DYNAMIC_DISPATCH(lay_water_sheet)(field, points, weather, values);
}

}  // namespace welkin
#endif
