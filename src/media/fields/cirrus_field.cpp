// Cirrus: three thin veils of fall streaks, each at its own angle to the wind.

#include "media/fields/cover_fit.h"
#include "media/fields/fall_streaks.h"
#include "media/fields/field_data.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/cirrus_field.cpp"
#include <hwy/foreach_target.h>

#include "media/fields/weather-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// Tuned by eye against photographs of cirrus uncinus.
constexpr float kTexelsPerScale = 160;
constexpr float kFrayAcrossTexels = 9;
constexpr float kFrayAlongTexels = 13;
constexpr float kFallMPerS = 0.3F;  // Of the eddies, with the ice.
constexpr float kSmallEddyTexels = 5;
constexpr float kVeilIce = 0.13F;
constexpr float kFibreIce = 1.8F;

/// Each veil has a third of the layer to itself.
struct Veils {
  FloatBatch envelope;    ///< Across the veil: 0 outside it.
  FloatBatch turbulence;  ///< Up to about 1.
  FloatBatch amount;      ///< Of moisture.
  Vec3Batch in_map{};     ///< In texels of the streaks.
  Vec3Batch in_eddies{};  ///< In texels of the noise.
};

float storey_m_of(const CirrusField& field) {
  return static_cast<float>(field.layer.thickness_m / 3);
}
float texel_m_of(const CirrusField& field) {
  return static_cast<float>(field.layer.scale_m) / kTexelsPerScale;
}

/// Sets the values for clear air. False if no point is in a veil.
bool find_veils(const CirrusField& field, const FieldPoints& points, Veils& veils,
                FieldValues& values) {
  const float storey_m = storey_m_of(field);
  const float texel_m = texel_m_of(field);
  RandomSequence day(field.layer.seed, 7);
  const auto boil = static_cast<float>(day.between(0.65, 1.15));

  bool any = false;
  for (int i = 0; i < points.count; i += kLanes) {
    const Float storeys = load(&points.z[i]) * (1 / storey_m);
    // The highest veil boils. The lower are thin, or their fibres would blur when seen aslant.
    const Float turbulence = mul_add(floor(storeys) * floor(storeys), 0.15F, 0.36F) * boil;
    const Float half_width = mul_add(turbulence, 0.2F, 0.04F);
    const Float offset = (storeys - floor(storeys) - 0.5F) / half_width;
    store(turbulence, &veils.turbulence[i]);
    const Float envelope = 1.0F - offset * offset;
    any |= !none(envelope > 0.0F);
    store(max(envelope, 0.0F) * (0.3F / half_width), &veils.envelope[i]);
    // With longer steps, a fibre that is seen aslant shows several times, as ripples.
    store(max(abs(offset) - 1.0F, 0.0F) * half_width * (0.6F * storey_m) +
              min(mul_add(load(&points.footprint_m[i]), 2.5F, 1.4F * texel_m),
                  half_width * (0.5F * storey_m)),
          &values.step_m[i]);
    store(0.0F, &values.majorant[i]);
    store(min((abs(offset) - 1.0F) * half_width, 0.2F) * storey_m, &values.majorant_m[i]);
    store(0.0F, &values.inside[i]);
    store(1.0F, &values.peak[i]);
  }
  return any;
}

void place_in_veils(const CirrusField& field, const FieldPoints& points, Veils& veils) {
  const LayerExtent& layer = field.layer;
  const auto scale_m = static_cast<float>(layer.scale_m);
  const float storey_m = storey_m_of(field);
  const float texel_m = texel_m_of(field);
  const float wind = field.moment.wind_m_per_s;
  const float drawn_out = 0.8F + 0.6F * wind / (wind + 8);
  const auto crossing = static_cast<float>(RandomSequence(layer.seed, 6).between(-0.55, 0.55));
  WeatherSystems far_weather(scale_m, derive_seed(layer.seed, 3));
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(points, i);
    const Float storey = floor(p.z * (1 / storey_m));
    const Float slope = mul_add(storey, storey * 0.6F - 0.8F, 0.1F) * crossing;
    const Float finer = mul_add(storey, 0.37F, 0.7F) * (1 / scale_m);
    const Float3 q{mul_add(mul_add(p.y, slope, p.x), finer * (1 / drawn_out), storey * 7.3F),
                   mul_add(mul_add(p.x, -slope, p.y), finer, storey * 3.1F), 0.0F};
    const Float3 wide =
        bozo_vector<Domain::kPlane>({q.x * 0.3F, q.y * 0.36F, 0.0F}, derive_seed(layer.seed, 1));
    const Float3 curl = bozo_vector<Domain::kPlane>(
        {mul_add(q.x, 1.7F, 0.5F * field.moment.time_s / scale_m), q.y * 2.1F, 0.0F},
        derive_seed(layer.seed, 2));
    const Float3 at = Float3{mul_add(wide.x, 0.6F, mul_add(curl.x, 0.035F, q.x)),
                             mul_add(wide.y, 0.5F, mul_add(curl.y, 0.035F, q.y)), 0.0F} *
                      (scale_m / texel_m);
    store(at, veils.in_map, i);
    const float per_m = 0.62F / texel_m;
    store(
        Float3{mul_add(p.z, 0.5F, p.x) * 0.8F, mul_add(p.x, 0.11F, p.y),
               mul_add(p.x, 0.071F, mul_add(p.y, 0.113F, p.z + kFallMPerS * field.moment.time_s))} *
                per_m +
            splat(Vec3{1.0 * (layer.seed & 127U), 0, 0}),
        veils.in_eddies, i);
    const Float systems = far_weather.at(p, in_use(points, i)).cloudiness;
    store(mul_add(wide.z, 1.0F,
                  mul_add(curl.z, 0.35F,
                          mul_add(systems, 0.3F * static_cast<float>(1 - layer.cover),
                                  1.6F * fullness_at(field.fullness, points, i)))),
          &veils.amount[i]);
  }
}

void sample_cirrus(const CirrusField& field, const FieldPoints& points, FieldValues& values) {
  Veils veils;
  if (!find_veils(field, points, veils, values)) return;
  place_in_veils(field, points, veils);
  const float texel_m = texel_m_of(field);
  const auto detail = static_cast<float>(field.layer.detail);
  TexelBatch large, small{}, streaks;
  field.noise->look(veils.in_eddies.x.data(), veils.in_eddies.y.data(), veils.in_eddies.z.data(),
                    points.count, large);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(veils.in_eddies, i);
    store(Float3{mul_add(p.y, 0.5F, p.x * 0.8F), mul_add(p.x, -0.6F, p.y * 0.8F),
                 mul_add(load(&large.second[i]), 2.0F, p.z * 2.0F)} *
              3.7F,
          veils.in_eddies, i);
  }
  if (points.finest_footprint_m() < kSmallEddyTexels * texel_m)
    field.noise->look(veils.in_eddies.x.data(), veils.in_eddies.y.data(), veils.in_eddies.z.data(),
                      points.count, small);
  FloatBatch clumps;
  for (int i = 0; i < points.count; i += kLanes) {
    // Eddies carry the ice aside, and gather it in clumps.
    const Float footprint = load(&points.footprint_m[i]) * (1 / texel_m);
    const Float wide = octave_fade(footprint * 0.04F) * detail * load(&veils.turbulence[i]);
    const Float narrow =
        octave_fade(footprint * (1.001F / kSmallEddyTexels)) * detail * load(&veils.turbulence[i]);
    const auto both = [&](FloatBatch TexelBatch::*channel, float share) {
      return mul_add(load(&(small.*channel)[i]) - 0.5F, narrow * share,
                     (load(&(large.*channel)[i]) - 0.5F) * wide);
    };
    store(mul_add(both(&TexelBatch::first, 0.65F), kFrayAcrossTexels, load(&veils.in_map.y[i])),
          &veils.in_map.y[i]);
    store(mul_add(both(&TexelBatch::second, 0.35F), kFrayAlongTexels, load(&veils.in_map.x[i])),
          &veils.in_map.x[i]);
    store(both(&TexelBatch::second, 0.45F), &clumps[i]);
  }
  field.streaks->look(veils.in_map.x, veils.in_map.y, points.count, streaks);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float amount = load(&veils.amount[i]);
    const Float soft = load(&streaks.second[i]);
    const Float streak = lerp(soft, load(&streaks.first[i]),
                              octave_fade(load(&points.footprint_m[i]) * (0.15F / texel_m)) *
                                  std::min(0.75F * detail, 1.0F));
    // The heads boil, and the tails have been smoothed by their fall.
    const Float clump = max(mul_add(load(&clumps[i]), mul_add(soft, 1.6F, 0.2F), 1.0F), 0.0F);
    const Float fibres = streak * streak * saturate(mul_add(amount, 1.2F, 0.8F));
    // Where the air is moist, old streaks merge into a patchy veil.
    const Float veil =
        max(mul_add(load(&clumps[i]), 0.15F, mul_add(streak, 0.4F, amount + 0.2F)), 0.0F);
    const Float ice = mul_add(veil * veil, kVeilIce, fibres * kFibreIce * clump) * clump;
    store(ice * load(&veils.envelope[i]) / mul_add(ice * load(&veils.envelope[i]), 0.8F, 1.0F),
          &values.inside[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sample_cirrus);

CloudShape build_shape(const CirrusModel& model, const NoiseSource& noise) {
  const LayerExtent layer = model.layer;
  const auto streaks = std::make_shared<NoiseMap>(drop_fall_streaks(derive_seed(layer.seed, 0)));
  const auto family = [=, volume = noise()](double fullness, const Moment& moment) -> Field {
    return [field = CirrusField{layer, volume, streaks, static_cast<float>(fullness), moment}](
               const FieldPoints& points, FieldValues& values) {
      HWY_DYNAMIC_DISPATCH(sample_cirrus)(field, points, values);
    };
  };
  return fit_cover(family, layer);
}

}  // namespace welkin
#endif
