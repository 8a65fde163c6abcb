#include "transport/survey.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/survey.cpp"
#include <hwy/foreach_target.h>

#include "media/bounds-inl.h"
#include "transport/shadow_map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Diffuse light forgets the shape of a cloud below a few free paths.
float diffusion_length_m(const ScaledMedium& layer) {
  const auto height_m = static_cast<float>(layer.medium.bounds.height_m());
  // Close free paths are shorter, since less is truncated.
  if (layer.fidelity == Fidelity::kClose) return std::min(4 / layer.extinction_per_m, height_m / 8);
  // Tuned for smooth shading on stratocumulus. Much of a storm is far thinner than its core, whose
  // length would etch ripples there.
  return std::clamp(2.2F / layer.extinction_per_m, height_m / 140, height_m / 8);
}

/// Of every blur of the sharp shadow.
float sharp_share(const ScaledMedium& layer) {
  return layer.fidelity == Fidelity::kClose ? 0.3F : 1;
}

/// Marches from every fragment. `aim` sets the directions and the footprints of a vector of them.
template <class Aim>
std::vector<RaySegments> segments_from(std::span<const Fragments> batches, float depth_limit,
                                       const Aim& aim) {
  std::vector<RaySegments> all(batches.size());
  for (size_t n = 0; n < batches.size(); ++n) {
    RaySegments& segments = all[n];
    segments.origin_m = batches[n].point_m;
    segments.end_m.fill(kFarM);
    segments.limit.fill(depth_limit);
    segments.count = batches[n].count;
    for (int i = 0; i < segments.count; i += kLanes) aim(batches[n], i, segments);
  }
  return all;
}

void take_depths(std::span<RaySegments> marched, FloatBatch Surroundings::*part,
                 std::span<Surroundings> found) {
  for (size_t n = 0; n < marched.size(); ++n) {
    found[n].*part = std::exchange(marched[n].depth, {});
    marched[n].end_m.fill(kFarM);
  }
}

/// A piece of rain is longer than the shadows that cross it. Lit at one point, it would show slices
/// of them, so it takes their mean along its length.
void shade_rain(const TransportScene& scene, const ScaledMedium& rain,
                std::span<const ShadowMap> maps, const Fragments& batch, FloatBatch& depth) {
  constexpr int kPoints = 8;
  const ShadowMap& own = maps[&rain - scene.layers.data()];
  for (int i = 0; i < batch.count; i += kLanes) {
    const Float distance_m = load(&batch.distance_m[i]);
    const Float half_m = distance_m - load(&batch.start_m[i]);
    Float sum = 0.0F;
    for (int n = 0; n < kPoints; ++n) {
      const Float3 point_m =
          mul_add(load(batch.direction, i), half_m * splat((2 * n + 1.0) / kPoints - 1),
                  load(batch.point_m, i));
      sum += sunlight_at(maps, point_m, &own);
    }
    store(max(-quick_log(mul_add(sum, 1.0F / kPoints, std::exp(-kDeepestSharp))), 0.0F), &depth[i]);
  }
}

void march_to_sun(const TransportScene& scene, const ScaledMedium& layer,
                  std::span<const ShadowMap> maps, std::span<const Fragments> batches,
                  std::span<Surroundings> found) {
  constexpr float kGrowthPerM = 0.1F;
  const float blur_per_depth_m = std::min(0.2F / layer.extinction_per_m, 8.0F) * sharp_share(layer);
  std::vector<RaySegments> segments =
      segments_from(batches, kDeepestSharp, [&](const Fragments& batch, int i, RaySegments& to) {
        store(splat(scene.sun), to.direction, i);
        // Detail that lies deep in the cloud does not show.
        store(mul_add(min(load(&batch.depth_before[i]), 2.0F) + 0.3F, blur_per_depth_m,
                      load(&batch.footprint_m[i])),
              &to.footprint_m[i]);
      });
  for (const bool own : {true, false}) {
    if (!own && layer.is_shaded_by_maps) {
      for (size_t n = 0; n < batches.size(); ++n)
        shade_rain(scene, layer, maps, batches[n], found[n].other_sun_depth);
      return;
    }
    for (const ScaledMedium& other : scene.layers) {
      if ((&other == &layer) != own) continue;
      // Another layer lies further off, and so its shadow is softer.
      const float haste = other.haste * (own ? 1 : 2.0F);
      StepControl stepping = other.blurring(kGrowthPerM * haste * sharp_share(other));
      stepping.widest_m *= haste;
      stepping.longest_m *= haste;
      // Diffusion blurs it too. Each piece of a ray would print a sharp one, as a contour.
      if (!own && layer.fidelity == Fidelity::kUsual && other.fidelity == Fidelity::kUsual) {
        stepping.blur_m = 1.2F * std::min(diffusion_length_m(layer), diffusion_length_m(other));
        stepping.margin_m = 3 * stepping.blur_m;
      }
      march(other.medium, other.extinction_per_m, stepping, segments);
    }
    take_depths(segments, own ? &Surroundings::own_sun_depth : &Surroundings::other_sun_depth,
                found);
  }
}

void march_softly(const TransportScene& scene, const ScaledMedium& layer,
                  std::span<const Fragments> batches, std::span<Surroundings> found) {
  constexpr float kGrowthPerM = 0.35F;
  const float length_m = diffusion_length_m(layer);
  const auto soft_depth = [&](FloatBatch Surroundings::*part, const auto& direction) {
    std::vector<RaySegments> segments =
        segments_from(batches, kDeepestSoft, [&](const Fragments& batch, int i, RaySegments& to) {
          store(direction(load(batch.point_m, i)), to.direction, i);
          store(load(&batch.footprint_m[i]) + 0.7F * length_m * layer.haste, &to.footprint_m[i]);
        });
    march(layer.medium, layer.extinction_per_m,
          {.footprint_per_m = kGrowthPerM * layer.haste, .blur_m = length_m}, segments);
    take_depths(segments, part, found);
  };
  soft_depth(&Surroundings::soft_sun_depth, [&](Float3 /*point_m*/) { return splat(scene.sun); });
  // A march straight up would print a tower's wall as a straight edge on the base below it.
  soft_depth(&Surroundings::soft_depth_above, [&](Float3 point_m) {
    return normalize(locate_on_planet(point_m, scene.planet_m).up() +
                     splat(Vec3{scene.sun.x, scene.sun.y, 0} * 0.25F));
  });
}

void feel_around(const TransportScene& scene, const ScaledMedium& layer, const Fragments& batch,
                 std::array<FloatBatch, 4>& densities) {
  const int count = batch.count;
  const float length_m = diffusion_length_m(layer);
  FieldPoints points;
  FieldValues field;
  points.count = count;
  const FieldMap to_field(layer.medium);
  const auto soft_density = [&](FloatBatch& own, const auto& direction, float lengths_away,
                                float lengths_wide) {
    points.blur_m = lengths_wide * length_m;
    for (int i = 0; i < count; i += kLanes) {
      store(to_field(mul_add(direction(i), lengths_away * length_m, load(batch.point_m, i))),
            points, i);
      store(mul_add(points.blur_m, 0.6F, load(&batch.footprint_m[i])), &points.footprint_m[i]);
    }
    layer.medium.field(points, field);
    for (int i = 0; i < count; i += kLanes)
      store(saturate(load(&field.inside[i])) * sqrt(load(&field.peak[i])), &own[i]);
  };
  const auto ahead = [&](int i) { return load(batch.direction, i); };
  const auto up = [&](int i) {
    return locate_on_planet(load(batch.point_m, i), scene.planet_m).up();
  };
  const auto to_sun = [&](int /*i*/) { return splat(scene.sun); };
  soft_density(densities[0], ahead, 0, 0.7F);
  soft_density(densities[1], ahead, 2, 2.5F);
  soft_density(densities[2], up, -2, 2.5F);
  soft_density(densities[3], to_sun, 2, 2.5F);
}

std::vector<Surroundings> survey_batches(const TransportScene& scene, const ScaledMedium& layer,
                                         std::span<const ShadowMap> maps,
                                         std::span<const Fragments> batches) {
  std::vector<Surroundings> found(batches.size());
  march_to_sun(scene, layer, maps, batches, found);
  // Rain is so thin that its light comes from outside it. The model would only paint false streaks.
  if (layer.medium.is_rain) return found;
  march_softly(scene, layer, batches, found);
  for (size_t n = 0; n < batches.size(); ++n)
    feel_around(scene, layer, batches[n], found[n].soft_densities);
  return found;
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(survey_batches);

std::vector<Surroundings> survey(const TransportScene& scene, const ScaledMedium& layer,
                                 std::span<const ShadowMap> maps,
                                 std::span<const Fragments> batches) {
  return HWY_DYNAMIC_DISPATCH(survey_batches)(scene, layer, maps, batches);
}

}  // namespace welkin
#endif
