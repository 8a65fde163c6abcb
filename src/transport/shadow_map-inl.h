// Reads a shadow map.
#if defined(WELKIN_TRANSPORT_SHADOW_MAP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_TRANSPORT_SHADOW_MAP_INL_H
#undef WELKIN_TRANSPORT_SHADOW_MAP_INL_H
#else
#define WELKIN_TRANSPORT_SHADOW_MAP_INL_H
#endif

#include "core/shell-inl.h"
#include "transport/shadow_map.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// A code from 0 to 255 that rises along a sunbeam toward the sun. It goes by altitude, which
/// unlike distance is the same for neighbouring texels of a deck.
HWY_INLINE Float place_on_beam(const ShadowMap& map, const Located& place) {
  const Float height =
      clamp(mul_add(place.altitude_m - map.base_m, 1 / map.thickness_m, 0.15F), 0.0F, 1.27F);
  return mul_add(copysign(height, dot(place.from_centre_m, splat(map.frame.forward))), 100.0F,
                 128.0F);
}

/// The share of the sunlight that the layer lets through to a point.
HWY_INLINE Float sunlight_at(const ShadowMap& map, Float3 point_m, const Located& place) {
  const Float3 offset_m = point_m - splat(map.centre_m);
  const Float x_m = dot(offset_m, splat(map.frame.right));
  const Float y_m = dot(offset_m, splat(map.frame.up));
  const Float radius_m = sqrt(mul_add(x_m, x_m, y_m * y_m)) + 0.1F;
  const Float per_m = quick_log(mul_add(radius_m, 1 / ShadowMap::kFineRadiusM, 1.0F)) *
                      map.texels_per_log / radius_m;
  const Float middle = splat((map.side - 1) / 2.0);
  const Cell x = locate(mul_add(x_m, per_m, middle), map.side);
  const Cell y = locate(mul_add(y_m, per_m, middle), map.side);
  const Float own = place_on_beam(map, place);
  const auto shade = [&](UInt texel) {
    const Float behind =
        saturate(mul_add(to_float(shift_right<8>(texel) & 255U) - own, 0.1F, 0.5F));
    return behind * to_float(texel & 255U);
  };
  const auto along = [&](UInt row) {
    const UInt pair = gather_bytes(map.texels.data(),
                                   shift_left<1>(row * static_cast<uint32_t>(map.side) + x.index));
    return lerp(shade(pair), shade(shift_right<16>(pair)), x.fraction);
  };
  return saturate(
      mul_add(lerp(along(y.index), along(y.index + 1U), y.fraction), -1 / 255.0F, 1.0F));
}

HWY_INLINE Float sunlight_at(std::span<const ShadowMap> maps, Float3 point_m,
                             const ShadowMap* left_out = nullptr) {
  const Located place = locate_on_planet(point_m, maps.front().planet_m);
  Float through = 1.0F;
  for (const ShadowMap& map : maps) {
    if (&map != left_out) through *= sunlight_at(map, point_m, place);
  }
  return through;
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
