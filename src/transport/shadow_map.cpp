#include "transport/shadow_map.h"

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/shadow_map.cpp"
#include <hwy/foreach_target.h>

#include "transport/shadow_map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

void fill_texels(const ScaledMedium& layer, int first, ShadowMap& map) {
  constexpr float kOpaque = 6.3F;  // The last code.
  const Float3 away = splat(map.frame.forward * -1);
  RaySegments segments;
  segments.count = kBatchSize;
  segments.start_m.fill(-kFarM);
  segments.limit.fill(kOpaque);
  for (int i = 0; i < kBatchSize; i += kLanes) {
    const Float middle = splat((map.side - 1) / 2.0);
    const int row = (first + i) / map.side;
    const Float x = count_from((first + i) % map.side) - middle;
    const Float y = splat(row) - middle;
    const Float texels = sqrt(mul_add(x, x, y * y));
    const Float radius_m = expm1(texels / map.texels_per_log) * ShadowMap::kFineRadiusM;
    const Float3 origin_m = mul_add(mul_add(splat(map.frame.right), x, splat(map.frame.up) * y),
                                    radius_m / texels, splat(map.centre_m));
    const Crossings<Float> ground = cross_altitude(origin_m, away, map.planet_m, 0);
    store(origin_m, segments.origin_m, i);
    store(away, segments.direction, i);
    store(select(ground.discriminant > 0.0F, ground.near_m, kFarM), &segments.end_m[i]);
    store(0.8F * std::sqrt(layer.haste) * layer.widest_footprint_m, &segments.footprint_m[i]);
  }
  march(layer.medium, layer.extinction_per_m, {}, segments);
  std::array<uint32_t, kBatchSize> codes;
  for (int i = 0; i < kBatchSize; i += kLanes) {
    const Float depth = load(&segments.depth[i]);
    const Float3 point_m =
        mul_add(away, load(&segments.moment_m[i]) / max(depth, 1e-20F), load(segments.origin_m, i));
    store(
        shift_left<8>(to_uint(place_on_beam(map, locate_on_planet(point_m, map.planet_m)) + 0.5F)) +
            to_uint(mul_add(expm1(-depth), -255.0F, 0.5F)),
        &codes[i]);
  }
  std::ranges::copy(codes, &map.texels[first]);
}

FloatBatch look_up_sunlight(std::span<const ShadowMap> maps, const Vec3Batch& points_m, int count) {
  FloatBatch sunlight{};
  for (int i = 0; i < count; i += kLanes) store(sunlight_at(maps, load(points_m, i)), &sunlight[i]);
  return sunlight;
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(fill_texels);
HWY_EXPORT(look_up_sunlight);

FloatBatch sunlight_in_air(std::span<const ShadowMap> maps, const Vec3Batch& points_m, int count) {
  return HWY_DYNAMIC_DISPATCH(look_up_sunlight)(maps, points_m, count);
}

ShadowMap::ShadowMap(const TransportScene& scene, const ScaledMedium& layer, int texels_across)
    : side(divide_up(texels_across, kBlockSize) * kBlockSize),
      frame(look_toward(scene.sun)),
      centre_m{0, 0, std::min(scene.eye_m.z, scene.top_m)},
      planet_m(scene.planet_m),
      base_m(static_cast<float>(layer.medium.bounds.low_m)),
      thickness_m(static_cast<float>(layer.medium.bounds.height_m())),
      texels(static_cast<size_t>(side) * side + 1) {
  // At dusk the air that is lit lies far away.
  const double reach_m = std::lerp(900e3, 100e3, std::clamp(scene.sun.z / 0.1, 0.0, 1.0)) +
                         std::min(std::sqrt(2 * planet_m * scene.eye_m.z), 1.0 * planet_m);
  texels_per_log = static_cast<float>(side / 2.0 / std::log1p(reach_m / kFineRadiusM));
  parallel_for(side * side / kBatchSize, [&](int batch) {
    HWY_DYNAMIC_DISPATCH(fill_texels)(layer, batch * kBatchSize, *this);
  });
}

}  // namespace welkin
#endif
