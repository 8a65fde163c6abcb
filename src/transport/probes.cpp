#include "transport/probes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/probes.cpp"
#include <hwy/foreach_target.h>

#include "media/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

HWY_INLINE Float depth_feature(Float depth, float deepest) {
  constexpr float kKnee = 0.5F;
  return mul_add(quick_log(mul_add(depth, 1 / kKnee, 1.0F)), 3 / std::log1p(deepest / kKnee),
                 -1.5F);
}

/// The integral of exp(-view depth - sun depth) through a fragment, with both rising steadily from
/// their values in its middle. Going toward the sun they cancel, and going away they add up.
HWY_INLINE Float lit_depth(Float depth, Float sun_depth, Float cos_sun) {
  const Float middle = seen_middle(depth);
  const Float sun_change = clamp(-cos_sun * depth, sun_depth / (middle - 1.0F), sun_depth / middle);
  const Float change = max(depth + sun_change, 1e-3F);
  return depth * exp(sun_change * middle - sun_depth) * -expm1(-change) / change;
}

void probe(const TransportScene& scene, const ScaledMedium& layer, const FloatBatch& total_depth,
           const Surroundings& around, Fragments& fragments, Probes& probes) {
  const int count = fragments.count;
  static_cast<RayPoints&>(probes) = fragments;
  probes.point_m = fragments.point_m;
  const Bounds& bounds = layer.medium.bounds;
  const auto set = [&](Feature feature, int i, Float value) {
    store(value, &probes.features[feature][i]);
  };
  Vec3Batch tops_m;
  for (int i = 0; i < count; i += kLanes) {
    const Float3 point_m = load(fragments.point_m, i);
    const Located place = locate_on_planet(point_m, scene.planet_m);
    const Float below_top_m = splat(bounds.high_m) - place.altitude_m;
    store(mul_add(place.up(), below_top_m, point_m), tops_m, i);
    set(kAltitude, i, mul_add(saturate(below_top_m * splat(1 / bounds.height_m())), -3.0F, 2.0F));
    set(kRiseOfRay, i, dot(place.up(), load(fragments.direction, i)) * 1.5F);
    set(kRiseOfSun, i,
        clamp((dot(place.up(), splat(scene.sun)) - splat(scene.sun.z)) * 30.0F, -2.0F, 2.0F));
    set(kSoftDepthToSun, i,
        depth_feature(load(&around.soft_sun_depth[i]) + load(&around.other_sun_depth[i]),
                      kDeepestSoft));
    set(kSoftDepthAbove, i, depth_feature(load(&around.soft_depth_above[i]), kDeepestSoft));
    for (int k = 0; k < std::ssize(around.soft_densities); ++k)
      set(static_cast<Feature>(kDensityAround + k), i,
          mul_add(load(&around.soft_densities[k][i]), 4.0F, -1.0F));
  }
  LightBatch light;
  LightBatch top_light;
  scene.light.look(fragments.point_m, fragments.opacity, count, light);
  scene.light.look(tops_m, fragments.opacity, count, top_light);

  FloatBatch chord, whole_way{}, ray_depth{};
  RgbBatch phase{};
  for (int i = 0; i < count; i += kLanes) {
    store(length(load(fragments.direction, i) - splat(scene.sun)), &chord[i]);
    store(mul_add(load(&fragments.depth[i]), seen_middle(load(&fragments.depth[i])),
                  load(&fragments.depth_before[i]) + load(&around.own_sun_depth[i])),
          &whole_way[i]);
  }
  layer.glow->look(whole_way, fragments.direction, scene.sun, count, phase);
  for (int i = 0; i < count; ++i) ray_depth[i] = total_depth[fragments.ray[i]];
  for (int i = 0; i < count; i += kLanes) {
    const Float depth = load(&fragments.depth[i]);
    const Float sun_depth =
        min(load(&around.own_sun_depth[i]) + load(&around.other_sun_depth[i]), kDeepestSharp);
    const Float lit =
        lit_depth(depth, sun_depth, dot(load(fragments.direction, i), splat(scene.sun)));
    // The march has stopped at its limit, so what is left there fades out.
    store(load(light.sun, i) * load(phase, i) * (lit * saturate(kDeepestSharp - sun_depth)),
          fragments.light, i);

    // At dusk the top can be lit when the fragment is not.
    store(lerp(load(light.sun, i), load(top_light.sun, i), 0.3F), probes.sun, i);
    store(mul_add(load(light.sky, i) + load(light.ground, i), 2.0F,
                  splat(scene.painted_mean * (4 * kPiF))),
          probes.ambient, i);
    const auto saturating = [](Float x) {
      x = min(x, kOpaqueDepth);
      return mul_add(x / (x + 2.0F), 3.5F, -1.3F);
    };
    set(kConstant, i, 1.0F);
    // Levelled off, so that the march's limit draws no contour.
    set(kDepthToSun, i,
        depth_feature(sun_depth * mul_add(sun_depth, -0.5F / kDeepestSharp, 1.0F),
                      kDeepestSharp / 2));
    set(kSunlitShare, i, mul_add(exp(-sun_depth), 2.0F, -0.7F));
    set(kDepthOfRay, i, saturating(load(&ray_depth[i])));
    set(kDepthInRay, i,
        saturating(mul_add(depth, seen_middle(depth), load(&fragments.depth_before[i]))));
    set(kAngleToSun, i, mul_add(load(&chord[i]), 2.0F, -2.2F));
    set(kDistanceFromEye, i,
        quick_log(mul_add(load(&fragments.distance_m[i]), 1e-4F, 0.1F)) * 0.5F);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(probe);

void probe_fragments(const TransportScene& scene, const ScaledMedium& layer,
                     const FloatBatch& total_depth, const Surroundings& around,
                     Fragments& fragments, Probes& probes) {
  HWY_DYNAMIC_DISPATCH(probe)(scene, layer, total_depth, around, fragments, probes);
}

}  // namespace welkin
#endif
