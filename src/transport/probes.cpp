#include "transport/probes.h"

#include "transport/sparse_march.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/probes.cpp"
#include <hwy/foreach_target.h>

#include "media/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

constexpr float kDeepestSharp = 9;
constexpr float kDeepestSoft = 60;

// Tuned for smooth shading on stratocumulus at the least cost.
constexpr float kDiffusionFreePaths = 2.2F;
constexpr float kCloseDiffusionFreePaths = 4;  // These are shorter, since less is truncated.
constexpr float kSoftGrowthPerM = 0.25F;       // Of the footprint of a soft march.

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

/// Diffuse light forgets the shape of a cloud below a few free paths.
float diffusion_length_m(const ScaledMedium& layer) {
  const float free_paths =
      layer.fidelity == Fidelity::kClose ? kCloseDiffusionFreePaths : kDiffusionFreePaths;
  return std::min(free_paths / layer.extinction_per_m,
                  static_cast<float>(layer.medium.bounds.height_m()) / 8);
}

RaySegments segments_from(const Fragments& fragments, float depth_limit) {
  RaySegments segments;
  segments.origin_m = fragments.point_m;
  segments.limit.fill(depth_limit);
  segments.count = fragments.count;
  return segments;
}

struct SunDepths {
  FloatBatch own{};
  FloatBatch others{};
};

SunDepths march_to_sun(const TransportScene& scene, const ScaledMedium& layer,
                       const Fragments& fragments) {
  constexpr float kGrowthPerM = 0.1F;
  constexpr float kSlack = 2.0F;
  constexpr float kCloseShare = 0.3F;  // Of every blur and slack.
  const auto share = [](const ScaledMedium& of) {
    return of.fidelity == Fidelity::kClose ? kCloseShare : 1;
  };
  RaySegments segments = segments_from(fragments, kDeepestSharp);
  for (int i = 0; i < fragments.count; i += kLanes) {
    store(splat(scene.sun), segments.direction, i);
    // Detail that lies deep in the cloud does not show.
    const float blur_m = std::min(0.2F / layer.extinction_per_m, 8.0F) * share(layer);
    store(mul_add(min(load(&fragments.depth_before[i]), 2.0F) + 0.3F, blur_m,
                  load(&fragments.footprint_m[i])),
          &segments.footprint_m[i]);
  }
  SunDepths depths;
  for (const ScaledMedium& other : scene.layers) {
    march_sparsely(other.medium, other.extinction_per_m, other.blurring(kGrowthPerM * share(other)),
                   kSlack * share(other), segments);
    FloatBatch& sum = &other == &layer ? depths.own : depths.others;
    for (int i = 0; i < fragments.count; i += kLanes)
      store(load(&sum[i]) + load(&segments.depth[i]), &sum[i]);
  }
  return depths;
}

void add_soft_features(const TransportScene& scene, const ScaledMedium& layer,
                       const Fragments& fragments, const Vec3Batch& ups,
                       const FloatBatch& other_sun_depth, Probes& probes) {
  const int count = fragments.count;
  const float length_m = diffusion_length_m(layer);
  RaySegments segments = segments_from(fragments, kDeepestSoft);
  const auto soft_depth = [&](Feature feature, const auto& direction, float other_share) {
    for (int i = 0; i < count; i += kLanes) {
      store(direction(i), segments.direction, i);
      store(load(&fragments.footprint_m[i]) + 0.7F * length_m, &segments.footprint_m[i]);
    }
    march_sparsely(layer.medium, layer.extinction_per_m,
                   {.footprint_per_m = kSoftGrowthPerM, .blur_m = length_m}, 1, segments);
    for (int i = 0; i < count; i += kLanes)
      store(depth_feature(mul_add(load(&other_sun_depth[i]), other_share, load(&segments.depth[i])),
                          kDeepestSoft),
            &probes.features[feature][i]);
  };
  soft_depth(
      kSoftDepthToSun, [&](int /*i*/) { return splat(scene.sun); }, 1);
  // A march straight up would print a tower's wall as a straight edge on the base below it.
  soft_depth(
      kSoftDepthAbove,
      [&](int i) {
        return normalize(load(ups, i) + splat(Vec3{scene.sun.x, scene.sun.y, 0} * 0.25F));
      },
      0);

  FieldPoints points;
  FieldValues values;
  points.count = count;
  const auto soft_density = [&](Feature feature, const auto& direction, float lengths_away,
                                float lengths_wide) {
    points.blur_m = lengths_wide * length_m;
    for (int i = 0; i < count; i += kLanes) {
      store(field_point(layer.medium,
                        mul_add(direction(i), lengths_away * length_m, load(fragments.point_m, i))),
            points, i);
      store(mul_add(points.blur_m, 0.6F, load(&fragments.footprint_m[i])), &points.footprint_m[i]);
    }
    layer.medium.field(points, values);
    for (int i = 0; i < count; i += kLanes)
      store(mul_add(saturate(load(&values.inside[i])) * sqrt(load(&values.peak[i])), 4.0F, -1.0F),
            &probes.features[feature][i]);
  };
  const auto along_ray = [&](int i) { return load(fragments.direction, i); };
  soft_density(kDensityAround, along_ray, 0, 0.7F);
  soft_density(kDensityBehind, along_ray, 2, 2.5F);
  soft_density(
      kDensityBelow, [&](int i) { return load(ups, i); }, -2, 2.5F);
  soft_density(
      kDensityToSun, [&](int /*i*/) { return splat(scene.sun); }, 2, 2.5F);
}

void probe(const TransportScene& scene, const ScaledMedium& layer, const GlowTable& glow,
           const FloatBatch& total_depth, Fragments& fragments, Probes& probes) {
  const int count = fragments.count;
  static_cast<RayPoints&>(probes) = fragments;
  probes.point_m = fragments.point_m;
  const Bounds& bounds = layer.medium.bounds;
  const auto set = [&](Feature feature, int i, Float value) {
    store(value, &probes.features[feature][i]);
  };
  Vec3Batch ups, tops_m;
  for (int i = 0; i < count; i += kLanes) {
    const Float3 point_m = load(fragments.point_m, i);
    const Located place = locate_on_planet(point_m, scene.planet_m);
    const Float below_top_m = splat(bounds.high_m) - place.altitude_m;
    store(place.up(), ups, i);
    store(mul_add(place.up(), below_top_m, point_m), tops_m, i);
    set(kAltitude, i, mul_add(saturate(below_top_m * splat(1 / bounds.height_m())), -3.0F, 2.0F));
    set(kRiseOfRay, i, dot(place.up(), load(fragments.direction, i)) * 1.5F);
    set(kRiseOfSun, i,
        clamp((dot(place.up(), splat(scene.sun)) - splat(scene.sun.z)) * 30.0F, -2.0F, 2.0F));
  }
  const SunDepths sun_depths = march_to_sun(scene, layer, fragments);
  add_soft_features(scene, layer, fragments, ups, sun_depths.others, probes);
  LightBatch light;
  LightBatch top_light;
  scene.light.look(fragments.point_m, fragments.opacity, count, light);
  scene.light.look(tops_m, fragments.opacity, count, top_light);

  FloatBatch chord, whole_way{}, ray_depth{};
  RgbBatch phase{};
  for (int i = 0; i < count; i += kLanes) {
    store(length(load(fragments.direction, i) - splat(scene.sun)), &chord[i]);
    store(mul_add(load(&fragments.depth[i]), seen_middle(load(&fragments.depth[i])),
                  load(&fragments.depth_before[i]) + load(&sun_depths.own[i])),
          &whole_way[i]);
  }
  glow.look(whole_way, fragments.direction, scene.sun, count, phase);
  for (int i = 0; i < count; ++i) ray_depth[i] = total_depth[fragments.ray[i]];
  for (int i = 0; i < count; i += kLanes) {
    const Float depth = load(&fragments.depth[i]);
    const Float sun_depth =
        min(load(&sun_depths.own[i]) + load(&sun_depths.others[i]), kDeepestSharp);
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

void probe_fragments(const TransportScene& scene, const ScaledMedium& layer, const GlowTable& glow,
                     const FloatBatch& total_depth, Fragments& fragments, Probes& probes) {
  HWY_DYNAMIC_DISPATCH(probe)(scene, layer, glow, total_depth, fragments, probes);
}

}  // namespace welkin
#endif
