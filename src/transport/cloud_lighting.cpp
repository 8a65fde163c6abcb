#include "transport/cloud_lighting.h"

#include "transport/puff_light.h"

namespace welkin {
namespace {

double least_distance_m(Vec3 eye_m, const Bounds& bounds) {
  const double gap_m = std::max(bounds.low_m - eye_m.z, eye_m.z - bounds.high_m);
  if (!bounds.box) return gap_m;
  const auto aside_m = [&](double Vec3::*axis) {
    return std::max(bounds.box->low_m.*axis - eye_m.*axis, eye_m.*axis - bounds.box->high_m.*axis);
  };
  return std::max({gap_m, aside_m(&Vec3::x), aside_m(&Vec3::y)});
}

}  // namespace

CloudLighting::CloudLighting(const LightingJob& job, const std::optional<FitBlend>& fits,
                             const ProgressCallback& on_progress)
    : scene_(job.make_scene()), maps_(job.map_shadows(scene_)) {
  fits_ = fits ? *fits : FitBlend{std::make_shared<LightFit>(job, scene_, maps_, on_progress)};
  for (size_t i = 0; i < job.bodies.size(); ++i) {
    const ScaledMedium& layer = scene_.layers[i];
    const std::optional<TableLight>& atlas = job.bodies[i].atlas;
    lightings_.push_back({i,
                          atlas ? Fragmentation{static_cast<float>(layer.medium.extinction_per_m),
                                                kPuffFirstDepth, job.view.coarsest_rad}
                                : job.fragmentation_of(layer),
                          atlas});
  }
  std::ranges::stable_sort(lightings_, {}, [&](const Lighting& lighting) {
    return least_distance_m(scene_.eye_m, scene_.layers[lighting.layer].medium.bounds);
  });
  air_light_ = fits_.first->air;
  if (!air_light_) return;
  if (fits_.second) air_light_->move_toward(fits_.second->air.value(), fits_.second_share);
  const auto correct = [&](const Vec3Batch& directions, int count, RgbBatch& factors) {
    factors = unit_factors();
    RgbBatch later = factors;
    fits_.first->haze.apply(directions, count, factors);
    if (!fits_.second) return;
    fits_.second->haze.apply(directions, count, later);
    for (int i = 0; i < count; ++i)
      factors.set(i, lerp(factors.at(i), later.at(i), fits_.second_share));
  };
  air_shade_.emplace(scene_, maps_, *job.environment.haze, *air_light_, correct,
                     job.budget.shade_detail);
}

void CloudLighting::add_diffuse_light(size_t layer, const Probes& probes, Fragments& batch) const {
  const auto add = [&](const LightFit& fit, float share) {
    RgbBatch diffuse;
    fit.layers[layer].value().look(probes, scene_.layers[layer].medium.anchor_m, diffuse);
    for (int i = 0; i < batch.count; ++i)
      batch.light.set(i, batch.light.at(i) + diffuse.at(i) * (batch.opacity[i] * share));
  };
  add(*fits_.first, 1 - fits_.second_share);
  if (fits_.second) add(*fits_.second, fits_.second_share);
}

std::vector<CutLayer> CloudLighting::look(const RayBatch& rays) const {
  FloatBatch end_m;
  find_ground(scene_, rays, end_m);
  std::vector<CutLayer> seen;
  seen.reserve(lightings_.size());
  for (const Lighting& lighting : lightings_) {
    seen.push_back(
        cut_layer(scene_, scene_.layers[lighting.layer].medium, lighting.cut, rays, end_m));
  }
  drop_hidden(seen);
  for (size_t k = 0; k < seen.size(); ++k) {
    const Lighting& lighting = lightings_[k];
    const ScaledMedium& layer = scene_.layers[lighting.layer];
    CutLayer& pieces = seen[k];
    if (lighting.atlas) {
      for (Fragments& batch : pieces.batches) light_puffs(scene_, layer, *lighting.atlas, batch);
      continue;
    }
    const std::vector<Surroundings> around = survey(scene_, layer, maps_, pieces.batches);
    Probes probes;
    for (size_t n = 0; n < around.size(); ++n) {
      Fragments& batch = pieces.batches[n];
      probe_fragments(scene_, layer, pieces.total_depth, around[n], batch, probes);
      add_diffuse_light(lighting.layer, probes, batch);
    }
  }
  return seen;
}

void CloudLighting::vary_skylight(const RayBatch& rays, const FloatBatch& sunlight,
                                  RgbBatch& skylight) const {
  FloatBatch distance_m;
  find_ground(scene_, rays, distance_m);
  for (int i = 0; air_light_ && i < kBatchSize; ++i) {
    if (distance_m[i] >= kFarM) continue;
    const Vec3 point_m = rays.at(i) * distance_m[i];
    skylight.set(i,
                 skylight.at(i) * air_light_->ground_factor({point_m.x, point_m.y}, sunlight[i]));
  }
}

void CloudLighting::cast_shadow(const RayBatch& rays, const FloatBatch& wanted,
                                FloatBatch& sunlight) const {
  FloatBatch distance_m;
  find_ground(scene_, rays, distance_m);
  RaySegments segments;
  for (int i = 0; i < kBatchSize; ++i) {
    const bool on_ground = wanted[i] > 0 && distance_m[i] < kFarM;
    segments.add(scene_.eye_m + rays.at(i) * (on_ground ? distance_m[i] : 0), scene_.sun,
                 on_ground ? kShadowDepthLimit : 0);
    segments.footprint_m[i] = on_ground ? distance_m[i] * rays.footprint : 0;
  }
  // The sun's width and the forward peak both soften a shadow.
  scene_.march_all(0.03F, segments);
  const FloatBatch passed = transmittance_of(segments);
  for (int i = 0; i < kBatchSize; ++i) sunlight[i] *= segments.limit[i] > 0 ? passed[i] : 1;
}

}  // namespace welkin
