#include "atmosphere/light_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "atmosphere/light_table.cpp"
#include <hwy/foreach_target.h>

#include "atmosphere/air_span-inl.h"
#include "atmosphere/march-inl.h"
#include "core/shell-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

constexpr int kAngles = LightTable::kAngles;
constexpr int kAltitudes = LightTable::kAltitudes;

// Columns are evenly spaced in the signed square root of the sun's zenith cosine, since the light
// changes fastest at sunset.
void fill(const Atmosphere& air, LightTable& table) {
  SunFan fan;
  for (int i = 0; i < kAngles; ++i) {
    const double root = 2.0 * i / (kAngles - 1) - 1;
    fan.add(std::acos(root * std::abs(root)), 0);
  }
  for (int level = 0; level < kAltitudes; ++level) {
    const RayPoint point{table.top_m * square(level / (kAltitudes - 1.0))};
    const auto writer = [&](int channel) {
      return [&, channel](int i, const Wide& light, float /*cosine*/ = 0) {
        const Rgb color = clip_negative(to_rgb(to_block(light))) * air.sun_irradiance;
        std::ranges::copy(std::array{color.r, color.g, color.b},
                          &table.texels[level * kAngles + i][channel]);
      };
    };
    fan.direct(air.medium, air.table, point, writer(0));
    fan.irradiance(air.field, &DiffuseField::Node::from_above, point, writer(3));
    fan.irradiance(air.field, &DiffuseField::Node::from_below, point, writer(6));
  }
}

void look_up(const LightTable& table, const Vec3Batch& points_m, const FloatBatch& weight,
             int count, LightBatch& light) {
  std::array<uint32_t, kBatchSize> texel;
  FloatBatch angle_fraction, level_fraction;
  for (int i = 0; i < count; i += kLanes) {
    const Located place =
        locate_on_planet(load(points_m, i), static_cast<float>(table.planet_radius_m));
    const Float root = signed_root(dot(place.up(), splat(table.sun)));
    const Cell angle = locate((root + 1.0F) * ((kAngles - 1) / 2.0F), kAngles);
    const Cell level = locate(
        safe_sqrt(place.altitude_m * splat(1 / table.top_m)) * (kAltitudes - 1.0F), kAltitudes);
    store(level.index * kAngles + angle.index, &texel[i]);
    store(angle.fraction, &angle_fraction[i]);
    store(level.fraction, &level_fraction[i]);
  }
  for (int i = 0; i < count; ++i) {
    const auto across = [&](uint32_t t) {
      return lerp(load(table.texels[t]), load(table.texels[t + 1]), angle_fraction[i]);
    };
    const Block value =
        weight[i] > 0
            ? to_block(lerp(across(texel[i]), across(texel[i] + kAngles), level_fraction[i]))
            : Block{};
    light.sun.set(i, {value[0], value[1], value[2]});
    light.sky.set(i, {value[3], value[4], value[5]});
    light.ground.set(i, {value[6], value[7], value[8]});
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(fill);
HWY_EXPORT(look_up);

LightTable::LightTable(const Atmosphere& atmosphere, double top_altitude_m)
    : sun(atmosphere.sun),
      planet_radius_m(atmosphere.medium.radius_m),
      top_m(top_altitude_m),
      texels(size_t{kAltitudes} * kAngles) {
  HWY_DYNAMIC_DISPATCH(fill)(atmosphere, *this);
}

LightTable::LightTable(const Atmosphere& atmosphere, double top_altitude_m, Rgb sunlight)
    : sun(atmosphere.sun),
      planet_radius_m(atmosphere.medium.radius_m),
      top_m(top_altitude_m),
      texels(size_t{kAltitudes} * kAngles, Block{{{sunlight.r, sunlight.g, sunlight.b}}}) {}

void LightTable::look(const Vec3Batch& points_m, const FloatBatch& weight, int count,
                      LightBatch& light) const {
  HWY_DYNAMIC_DISPATCH(look_up)(*this, points_m, weight, count, light);
}

}  // namespace welkin
#endif
