#include "lights/standard_sky.h"

#include "core/quadrature.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lights/standard_sky.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

void look_up_standard_sky(const StandardSky& sky, const RayBatch& rays, RgbBatch& color) {
  const float level = 1 - sky.c * std::exp(sky.d * kPiF / 2);
  for (int i = 0; i < kBatchSize; i += kLanes) {
    const Float3 direction = load(rays, i);
    const Float cosine = clamp(dot(direction, splat(sky.sun)), -1.0F, 1.0F);
    const Float gradation = mul_add(exp(sky.b / max(direction.z, 0.012F)), sky.a, 1.0F);
    const Float indicatrix =
        mul_add(exp(acos(cosine) * sky.d), sky.c, mul_add(cosine * cosine, sky.e, level));
    const Float grey = gradation * indicatrix * sky.scale;
    store(select(direction.z < 0.0F, splat(sky.ground), {grey, grey, grey}), color, i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(look_up_standard_sky);

namespace {

// Table 1 of the standard, as Darula and Kittler 2002 give it.
constexpr std::array<std::array<float, 2>, 6> kGradations{
    {{4, -0.7F}, {1.1F, -0.8F}, {0, -1}, {-1, -0.55F}, {-1, -0.32F}, {-1, -0.15F}}};
constexpr std::array<std::array<float, 3>, 6> kIndicatrices{{{0, -1, 0},
                                                             {2, -1.5F, 0.15F},
                                                             {5, -2.5F, 0.3F},
                                                             {10, -3, 0.45F},
                                                             {16, -3, 0.3F},
                                                             {24, -2.8F, 0.15F}}};
constexpr std::array<int, CieSky::kCount> kGradationOf{0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5};
constexpr std::array<int, CieSky::kCount> kIndicatrixOf{0, 1, 0, 1, 0, 1, 2, 3,
                                                        1, 2, 3, 3, 4, 4, 5};

}  // namespace

StandardSky::StandardSky(const CieSky& sky, Vec3 toward_sun, Rgb ground_albedo,
                         double nits_per_unit)
    : a(kGradations[kGradationOf[sky.number - 1]][0]),
      b(kGradations[kGradationOf[sky.number - 1]][1]),
      c(kIndicatrices[kIndicatrixOf[sky.number - 1]][0]),
      d(kIndicatrices[kIndicatrixOf[sky.number - 1]][1]),
      e(kIndicatrices[kIndicatrixOf[sky.number - 1]][2]),
      sun(toward_sun),
      ground(ground_albedo * static_cast<float>(sky.illuminance_lux / (kPi * nits_per_unit))) {
  double irradiance = 0;
  for (const auto& [elevation_rad, weight] : gauss_legendre(64, 0, kPi / 2)) {
    RayBatch ring;
    RgbBatch color;
    for (int i = 0; i < kBatchSize; ++i)
      ring.set(i, direction_from_angles(2 * kPi * i / kBatchSize, elevation_rad));
    look(ring, color);
    for (const float grey : color.g)
      irradiance += grey * weight * std::sin(2 * elevation_rad) * kPi / kBatchSize;
  }
  scale = static_cast<float>(sky.illuminance_lux / (nits_per_unit * irradiance));
}

void StandardSky::look(const RayBatch& rays, RgbBatch& color) const {
  HWY_DYNAMIC_DISPATCH(look_up_standard_sky)(*this, rays, color);
}

}  // namespace welkin
#endif
