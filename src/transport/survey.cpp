#include "transport/survey.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/survey.cpp"
#include <hwy/foreach_target.h>

#include "media/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Diffuse light forgets the shape of a cloud below a few free paths.
float diffusion_length_m(const ScaledMedium& layer) {
  // Tuned for smooth shading on stratocumulus. Close free paths are shorter: less is truncated.
  const float free_paths = layer.fidelity == Fidelity::kClose ? 4 : 2.2F;
  return std::min(free_paths / layer.extinction_per_m,
                  static_cast<float>(layer.medium.bounds.height_m()) / 8);
}

/// Of every blur of the sharp shadow.
float sharp_share(const ScaledMedium& layer) {
  return layer.fidelity == Fidelity::kClose ? 0.3F : 1;
}

// Depths are interpolated as logarithms, or a shadow would swell by most of a cell.
HWY_INLINE Float compress_depth(Float depth) { return quick_log(depth + 1.0F); }
HWY_INLINE Float expand_depth(Float code) { return max(exp(code) - 1.0F, 0.0F); }

RaySegments segments_from(const Sites& sites, float depth_limit) {
  RaySegments segments;
  segments.origin_m = sites.point_m;
  segments.footprint_m = sites.footprint_m;
  segments.end_m.fill(kFarM);
  segments.limit.fill(depth_limit);
  segments.count = sites.count;
  return segments;
}

/// The depth in this layer, and that in the others.
void march_to_sun(const TransportScene& scene, const ScaledMedium& layer, const Sites& sites,
                  SiteValues& values) {
  constexpr float kGrowthPerM = 0.1F;
  RaySegments segments = segments_from(sites, kDeepestSharp);
  for (int i = 0; i < sites.count; i += kLanes) store(splat(scene.sun), segments.direction, i);
  for (const bool own : {true, false}) {
    for (const ScaledMedium& other : scene.layers) {
      if ((&other == &layer) == own)
        march(other.medium, other.extinction_per_m,
              other.blurring(kGrowthPerM * sharp_share(other)), segments);
    }
    for (int i = 0; i < sites.count; i += kLanes) {
      store(compress_depth(load(&segments.depth[i])), &values[own ? 0 : 1][i]);
      store(0.0F, &segments.depth[i]);
      store(kFarM, &segments.end_m[i]);
    }
  }
}

/// In the order of `Surroundings`.
void feel_around(const TransportScene& scene, const ScaledMedium& layer, const RayBatch& rays,
                 const Sites& sites, SiteValues& values) {
  constexpr float kGrowthPerM = 0.35F;
  const int count = sites.count;
  const float length_m = diffusion_length_m(layer);
  Vec3Batch ups, aheads;
  for (int i = 0; i < count; i += kLanes) {
    const Float3 point_m = load(sites.point_m, i);
    const Float3 from_eye_m = point_m - splat(scene.eye_m);
    store(locate_on_planet(point_m, scene.planet_m).up(), ups, i);
    store(rays.parallel ? splat(rays.at(0)) : from_eye_m * (1.0F / (length(from_eye_m) + 1e-3F)),
          aheads, i);
  }
  const auto to_sun = [&](int /*i*/) { return splat(scene.sun); };
  const auto soft_depth = [&](FloatBatch& codes, const auto& direction) {
    RaySegments segments = segments_from(sites, kDeepestSoft);
    for (int i = 0; i < count; i += kLanes) {
      store(direction(i), segments.direction, i);
      store(load(&sites.footprint_m[i]) + 0.7F * length_m, &segments.footprint_m[i]);
    }
    march(layer.medium, layer.extinction_per_m,
          {.footprint_per_m = kGrowthPerM, .blur_m = length_m}, segments);
    for (int i = 0; i < count; i += kLanes)
      store(compress_depth(load(&segments.depth[i])), &codes[i]);
  };
  soft_depth(values[0], to_sun);
  // A march straight up would print a tower's wall as a straight edge on the base below it.
  soft_depth(values[1], [&](int i) {
    return normalize(load(ups, i) + splat(Vec3{scene.sun.x, scene.sun.y, 0} * 0.25F));
  });

  FieldPoints points;
  FieldValues field;
  points.count = count;
  const FieldMap to_field(layer.medium);
  const auto soft_density = [&](FloatBatch& densities, const auto& direction, float lengths_away,
                                float lengths_wide) {
    points.blur_m = lengths_wide * length_m;
    for (int i = 0; i < count; i += kLanes) {
      store(to_field(mul_add(direction(i), lengths_away * length_m, load(sites.point_m, i))),
            points, i);
      store(mul_add(points.blur_m, 0.6F, load(&sites.footprint_m[i])), &points.footprint_m[i]);
    }
    layer.medium.field(points, field);
    for (int i = 0; i < count; i += kLanes)
      store(saturate(load(&field.inside[i])) * sqrt(load(&field.peak[i])), &densities[i]);
  };
  const auto ahead = [&](int i) { return load(aheads, i); };
  const auto up = [&](int i) { return load(ups, i); };
  soft_density(values[2], ahead, 0, 0.7F);
  soft_density(values[3], ahead, 2, 2.5F);
  soft_density(values[4], up, -2, 2.5F);
  soft_density(values[5], to_sun, 2, 2.5F);
}

Lattice::Shape sharp_shape(const ScaledMedium& layer) {
  return {0.7F * sharp_share(layer) * diffusion_length_m(layer), 0.25F, layer.medium.anchor_m};
}

Lattice::Shape soft_shape(const ScaledMedium& layer) {
  return {diffusion_length_m(layer), 0.1F, layer.medium.anchor_m};
}

// Cells are as wide as leaves no trace at full size: in spacings of the rays, and in blurs.
constexpr float kSharpCellSpacings = 4;
constexpr float kSharpCellBlurs = 4;
constexpr float kSoftCellSpacings = 4.5F;
constexpr float kNearSoftCellSpacings = 20;
constexpr float kSoftCellLengths = 0.7F;

std::vector<Surroundings> survey_batches(const TransportScene& scene, const ScaledMedium& layer,
                                         const Lattice& sharp, const Lattice& soft,
                                         std::span<const Fragments> batches, const RayBatch& rays,
                                         float spacing_rad) {
  const auto spacing_m = [&](const Fragments& batch, int i) {
    return rays.parallel ? spacing_rad : (load(&batch.distance_m[i]) + 1.0F) * spacing_rad;
  };
  std::vector<Sites> queries;
  queries.reserve(batches.size());
  for (const Fragments& batch : batches) {
    Sites& query = queries.emplace_back(Sites{batch.point_m, batch.footprint_m, {}, batch.count});
    for (int i = 0; i < batch.count; i += kLanes) {
      const Float apart_m = spacing_m(batch, i);
      store(clamp(kSoftCellLengths * diffusion_length_m(layer), apart_m * kSoftCellSpacings,
                  apart_m * kNearSoftCellSpacings),
            &query.cell_m[i]);
    }
  }
  const std::vector<SiteValues> felt =
      soft.look(queries, [&](const Sites& sites, SiteValues& values) {
        feel_around(scene, layer, rays, sites, values);
      });

  const float blur_per_depth_m = std::min(0.2F / layer.extinction_per_m, 8.0F) * sharp_share(layer);
  for (size_t n = 0; n < batches.size(); ++n) {
    const Fragments& batch = batches[n];
    for (int i = 0; i < batch.count; i += kLanes) {
      // Detail that lies deep in the cloud does not show.
      const Float blur_m = (min(load(&batch.depth_before[i]), 2.0F) + 0.3F) * blur_per_depth_m;
      const Float least_m = spacing_m(batch, i) * kSharpCellSpacings;
      store(blur_m + load(&batch.footprint_m[i]), &queries[n].footprint_m[i]);
      store(max(min(mul_add(blur_m, kSharpCellBlurs, least_m), sharp_shape(layer).coarsest_m),
                least_m),
            &queries[n].cell_m[i]);
    }
  }
  const std::vector<SiteValues> shadows = sharp.look(
      queries,
      [&](const Sites& sites, SiteValues& values) { march_to_sun(scene, layer, sites, values); });

  std::vector<Surroundings> found(batches.size());
  for (size_t n = 0; n < batches.size(); ++n) {
    for (int i = 0; i < batches[n].count; i += kLanes) {
      store(expand_depth(load(&shadows[n][0][i])), &found[n].own_sun_depth[i]);
      store(expand_depth(load(&shadows[n][1][i])), &found[n].other_sun_depth[i]);
      store(expand_depth(load(&felt[n][0][i])), &found[n].soft_sun_depth[i]);
      store(expand_depth(load(&felt[n][1][i])), &found[n].soft_depth_above[i]);
    }
    std::copy_n(&felt[n][2], 4, found[n].soft_densities.begin());
  }
  return found;
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sharp_shape);
HWY_EXPORT(soft_shape);
HWY_EXPORT(survey_batches);

Survey::Survey(const TransportScene& scene, const ScaledMedium& layer)
    : scene_(scene),
      layer_(layer),
      sharp_(HWY_DYNAMIC_DISPATCH(sharp_shape)(layer)),
      soft_(HWY_DYNAMIC_DISPATCH(soft_shape)(layer)) {}

std::vector<Surroundings> Survey::look(std::span<const Fragments> batches, const RayBatch& rays,
                                       float spacing_rad) const {
  return HWY_DYNAMIC_DISPATCH(survey_batches)(scene_, layer_, sharp_, soft_, batches, rays,
                                              spacing_rad);
}

}  // namespace welkin
#endif
