#include "transport/cloud_lighting.h"

#include "core/overloaded.h"
#include "core/random.h"
#include "transport/puff_light.h"

namespace welkin {
namespace {

std::vector<ScaledMedium> media_of(const std::vector<CloudBody>& bodies, Vec3 sun) {
  std::vector<ScaledMedium> media;
  media.reserve(bodies.size());
  for (const CloudBody& body : bodies) media.emplace_back(body.medium, sun, body.fidelity);
  return media;
}

Fragmentation fragmentation_of(const ScaledMedium& layer, const LightBudget& budget,
                               const ViewDistribution& view) {
  if (layer.fidelity == Fidelity::kUsual)
    return {layer.extinction_per_m, budget.first_depth, view.coarsest_rad};
  // Tuned for the rim of a cloud before the sun, whose light changes quickly along a ray.
  return {.extinction_per_m = layer.extinction_per_m,
          .first_depth = budget.first_depth / 2,
          .coarsest_rad = view.coarsest_rad,
          .growth = 1.35F,
          .spans = 20};
}

}  // namespace

CloudLighting::CloudLighting(const std::vector<CloudBody>& bodies, const Environment& environment,
                             const ViewDistribution& view, const LightBudget& budget, uint32_t seed,
                             const ProgressCallback& on_progress)
    : scene_(media_of(bodies, environment.atmosphere.sun), environment), view_(view) {
  constexpr double kPathsPerFinestCell = 200;
  constexpr double kPathsPerCloseCell = 60;
  const auto count = static_cast<double>(bodies.size());
  for (size_t i = 0; i < bodies.size(); ++i) {
    const ScaledMedium& layer = scene_.layers[i];
    if (bodies[i].atlas) {
      lightings_.push_back(
          {i,
           {static_cast<float>(layer.medium.extinction_per_m), kPuffFirstDepth, view.coarsest_rad},
           *bodies[i].atlas});
      continue;
    }
    const bool is_close = layer.fidelity == Fidelity::kClose;
    const Fragmentation cut = fragmentation_of(layer, budget, view);
    TrainingConfig config{
        view, cut,
        static_cast<int>((is_close ? budget.close_paths : budget.paths) / std::sqrt(count)),
        derive_seed(seed, i + 1)};
    if (is_close) frame_cloud(scene_, layer, config);
    const GlowTable glow(layer.medium, layer.similar);
    const auto done = static_cast<double>(i);
    const auto samples = gather_training_samples(
        scene_, layer, glow, config, part_of(on_progress, done / count, (done + 1) / count));
    const double finest_rad =
        std::sqrt(config.view.solid_angle_sr *
                  (is_close ? kPathsPerCloseCell : kPathsPerFinestCell) / config.paths);
    lightings_.push_back({i, cut,
                          TracedLight{glow, std::make_unique<Survey>(scene_, layer), DiffuseLight(samples, std::max(finest_rad, 1e-4),
                                                         view.metres_per_rad, layer.fidelity)}});
  }
  std::ranges::stable_sort(lightings_, {}, [&](const Lighting& lighting) {
    const Medium& medium = scene_.layers[lighting.layer].medium;
    return std::max(medium.bounds.low_m - scene_.eye_m.z, scene_.eye_m.z - medium.bounds.high_m);
  });
  if (environment.haze == nullptr) return;
  std::vector<ShadowMap> maps;
  maps.reserve(scene_.layers.size());
  for (const ScaledMedium& layer : scene_.layers)
    maps.emplace_back(scene_, layer, static_cast<int>(448 * budget.shade_detail));
  const AirLight& diffuse =
      air_light_.emplace(scene_, maps, budget.air_paths, derive_seed(seed, 0));
  air_shade_.emplace(scene_, maps, *environment.haze, diffuse, budget.shade_detail);
}

std::vector<CutLayer> CloudLighting::look(const RayBatch& rays) const {
  FloatBatch end_m;
  find_ground(scene_, rays, end_m);
  std::vector<CutLayer> seen;
  for (const Lighting& lighting : lightings_) {
    const ScaledMedium& layer = scene_.layers[lighting.layer];
    CutLayer& pieces =
        seen.emplace_back(cut_layer(scene_, layer.medium, lighting.cut, rays, end_m));
    match(
        lighting.light,
        [&](const TableLight& atlas) {
          for (Fragments& batch : pieces.batches) light_puffs(scene_, layer, atlas, batch);
        },
        [&](const TracedLight& traced) {
          // Rays that are not the picture's lie too far apart to share anything.
          const std::vector<Surroundings> around = traced.survey->look(
              pieces.batches, rays, rays.footprint == view_.footprint ? view_.spacing_rad : kFarM);
          Probes probes;
          RgbBatch diffuse;
          for (size_t n = 0; n < around.size(); ++n) {
            Fragments& batch = pieces.batches[n];
            probe_fragments(scene_, layer, traced.glow, pieces.total_depth, around[n], batch, probes);
            traced.diffuse.look(probes, diffuse);
            for (int i = 0; i < batch.count; ++i)
              batch.light.set(i, batch.light.at(i) + diffuse.at(i) * batch.opacity[i]);
          }
        });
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
