// Altostratus and cirrostratus: a sheet with no surface, which the wind has combed into bands.

#include "media/fields/cell_map.h"
#include "media/fields/cover_fit.h"
#include "media/fields/water_sheet.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/veil_field.cpp"
#include <hwy/foreach_target.h>

#include "media/fields/weather-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// Tuned by eye against photographs of halos and of a veiled sun.
constexpr float kBandTexelsPerScale = 13;
constexpr float kBandLength = 1.15F;  // Over their width.
constexpr float kFibreFineness = 5.3F;
constexpr float kFibreShare = 0.5F;
// The finest streaks lie in one thin sheet, since they would blur if they filled the layer.
constexpr float kStreakLevel = 0.25F;
constexpr float kStreakDepth = 0.13F;
constexpr float kStreakShare = 2.4F;
constexpr float kUsualDensity = 0.6F;

void sample_veil(const VeilField& field, const FieldPoints& points, FieldValues& values) {
  if (points.count <= 0) return;
  const LayerExtent& layer = field.layer;
  const auto scale_m = static_cast<float>(layer.scale_m);
  const auto thickness_m = static_cast<float>(layer.thickness_m);
  const Vec3 start{1.0 * (layer.seed & 127U), 1.0 * (layer.seed >> 7U & 127U),
                   (layer.seed >> 14U & 127U) + 2e-3 * field.moment.time_s};
  Vec3Batch in_noise;
  VeilWeather weather;
  FloatBatch shears;
  WeatherSystems far_weather(scale_m, derive_seed(layer.seed, 2));
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(points, i);
    const Float3 q{p.x * (1 / scale_m), p.y * (1 / scale_m), p.z * (1 / thickness_m)};
    const Float3 wide =
        bozo_vector<Domain::kPlane>({q.x * 0.2F, q.y * 0.33F, 0.0F}, derive_seed(layer.seed, 1));
    store(wide.x, &weather.bend_x[i]);
    store(wide.y, &weather.bend_y[i]);
    const Float systems = far_weather.at(p, in_use(points, i)).cloudiness;
    store(mul_add(systems, 0.4F * static_cast<float>(1 - layer.cover),
                  mul_add(fullness_at(field.fullness, points, i), 2.4F, wide.z)),
          &weather.moisture[i]);
    // Only some places are combed into fibres. The rest is milky, or curdled.
    store(ease(saturate(mul_add(wide.x - wide.y, 1.3F, 0.35F))), &shears[i]);
    store(Float3{mul_add(wide.x, 0.8F, q.x) * (kBandTexelsPerScale / kBandLength),
                 mul_add(wide.y, 0.9F, mul_add(q.x, 0.04F, q.y)) * kBandTexelsPerScale,
                 mul_add(q.z, 9.0F, mul_add(q.y, 1.3F, q.x * 0.6F))} +
              splat(start),
          in_noise, i);
  }
  const auto look = [&](TexelBatch& texels) {
    field.noise->look(in_noise.x.data(), in_noise.y.data(), in_noise.z.data(), points.count,
                      texels);
  };
  const float fibre_m = 4 * scale_m / (kBandTexelsPerScale * kFibreFineness);
  const float finest_m = points.finest_footprint_m();
  TexelBatch bands, fibres{}, streaks{};
  look(bands);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(in_noise, i);
    store(Float3{p.x * (0.9F * kFibreFineness),
                 mul_add(load(&bands.second[i]), 2.5F, mul_add(p.x, 0.3F, p.y)) * kFibreFineness,
                 p.z * 1.7F},
          in_noise, i);
  }
  if (finest_m < fibre_m) look(fibres);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(in_noise, i);
    store(Float3{mul_add(p.y, 0.9F, p.x * 3.4F),
                 mul_add(load(&fibres.first[i]), 9.0F, mul_add(p.x, -1.1F, p.y * 3.4F)), p.z},
          in_noise, i);
  }
  if (finest_m < fibre_m / 2) look(streaks);
  const float contrast = field.contrast * static_cast<float>(layer.detail);
  for (int i = 0; i < points.count; i += kLanes) {
    // The combing also changes from band to band, or it would cover a whole picture.
    const Float patch = 0.5F - load(&bands.first[i]);
    const Float shear = saturate(mul_add(patch, 3.0F, load(&shears[i])));
    const Float curdling = saturate(mul_add(patch, -4.0F, 0.3F));
    const auto texture = [&](const TexelBatch& texels) {
      return mul_add(load(&texels.second[i]) - 0.5F, shear,
                     (0.5F - load(&texels.first[i])) * curdling);
    };
    const Float fibre =
        texture(fibres) * kFibreShare * octave_fade(load(&points.footprint_m[i]) * (1 / fibre_m));
    const Float combed =
        (lerp(load(&bands.second[i]) - 0.5F, patch, 0.4F) * 1.3F + fibre) * contrast;
    const Float moisture = max(load(&weather.moisture[i]) + combed, 0.0F);
    const Float from_middle = mul_add(load(&points.z[i]), 2 / thickness_m, -1.0F);
    store(mul_add(from_middle, -from_middle, 1.0F) * 2.0F, &values.inside[i]);
    const Float from_sheet =
        abs(mul_add(load(&points.z[i]), 1 / thickness_m, -kStreakLevel)) * (1 / kStreakDepth);
    const Float streak = mul_add(texture(streaks), 0.9F, fibre * 2.0F) *
                         octave_fade(load(&points.footprint_m[i]) * (2 / fibre_m)) *
                         max(1.0F - from_sheet, 0.0F) * (kStreakShare * contrast);
    const Float wet = max(mul_add(streak, 0.3F, moisture), 0.0F) * saturate(moisture * 8.0F);
    store(saturate(wet * wet / mul_add(wet, wet, 0.35F) * (1.0F + combed + streak) * kUsualDensity),
          &values.peak[i]);
    store(min(max(from_sheet - 0.6F, 0.45F) * (kStreakDepth * thickness_m),
              std::min(fibre_m, thickness_m / 5)),
          &values.step_m[i]);
  }
  if (field.cells) add_water_sheet(field, points, weather, values);
  values.majorant.fill(1);
  values.majorant_m.fill(0);
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sample_veil);

CloudShape build_shape(const VeilModel& model, const NoiseSource& noise) {
  constexpr float kWaves = 0.1F;
  const auto cells =
      model.has_water_sheet
          ? std::make_shared<NoiseMap>(make_cell_map(kWaves, derive_seed(model.layer.seed, 0)))
          : nullptr;
  const auto family = [=, volume = noise()](double fullness, const Moment& moment) -> Field {
    return
        [field = VeilField{model.layer, model.contrast, volume, cells, static_cast<float>(fullness),
                           moment}](const FieldPoints& points, FieldValues& values) {
          HWY_DYNAMIC_DISPATCH(sample_veil)(field, points, values);
        };
  };
  return fit_cover(family, model.layer);
}

}  // namespace welkin
#endif
