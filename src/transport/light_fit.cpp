#include "transport/light_fit.h"

#include "core/random.h"
#include "transport/haze_correction.h"

namespace welkin {

TransportScene LightingJob::make_scene() const {
  std::vector<ScaledMedium> media;
  media.reserve(bodies.size());
  for (const CloudBody& body : bodies) {
    ScaledMedium& layer =
        media.emplace_back(body.medium, environment.atmosphere.sun, body.fidelity);
    layer.haste = budget.haste;
    layer.is_shaded_by_maps = layer.medium.is_rain && environment.haze != nullptr;
    if (!body.atlas) layer.glow = std::make_shared<GlowTable>(layer.medium, layer.similar, glows);
  }
  return {std::move(media), environment};
}

Fragmentation LightingJob::fragmentation_of(const ScaledMedium& layer) const {
  if (layer.fidelity == Fidelity::kUsual)
    return {.extinction_per_m = layer.extinction_per_m,
            .first_depth = budget.first_depth,
            .coarsest_rad = view.coarsest_rad,
            .spans = budget.spans,
            .is_sliced = layer.is_shaded_by_maps};
  // Tuned for the rim of a cloud before the sun, whose light changes quickly along a ray.
  return {.extinction_per_m = layer.extinction_per_m,
          .first_depth = budget.first_depth / 3,
          .coarsest_rad = view.coarsest_rad,
          .growth = 1.35F};
}

std::vector<ShadowMap> LightingJob::map_shadows(const TransportScene& scene) const {
  constexpr int kTexelsAcross = 448;
  std::vector<ShadowMap> maps;
  if (environment.haze == nullptr) return maps;
  maps.reserve(scene.layers.size());
  for (const ScaledMedium& layer : scene.layers)
    maps.emplace_back(scene, layer, static_cast<int>(kTexelsAcross * budget.shade_detail));
  return maps;
}

LightFit::LightFit(const LightingJob& job, const TransportScene& scene,
                   std::span<const ShadowMap> maps, const ProgressCallback& on_progress)
    : layers(job.bodies.size()) {
  constexpr double kPathsPerFinestCell = 140;
  constexpr double kPathsPerCloseCell = 60;
  constexpr double kSharing = 0.75;  // At 1, several layers would take only the paths of one.
  const auto count = static_cast<double>(layers.size());
  for (size_t i = 0; i < layers.size(); ++i) {
    if (job.bodies[i].atlas) continue;
    const ScaledMedium& layer = scene.layers[i];
    const bool is_close = layer.fidelity == Fidelity::kClose;
    TrainingConfig config{job.view, job.fragmentation_of(layer),
                          static_cast<int>((is_close ? job.budget.close_paths : job.budget.paths) /
                                           std::pow(count, kSharing)),
                          derive_seed(job.seed, i + 1), maps};
    if (is_close) frame_cloud(scene, layer, config);
    const auto done = static_cast<double>(i);
    const auto samples = gather_training_samples(
        scene, layer, config, part_of(on_progress, done / count, (done + 1) / count));
    const double finest_rad =
        std::sqrt(config.view.solid_angle_sr *
                  (is_close ? kPathsPerCloseCell : kPathsPerFinestCell) / config.paths);
    layers[i].emplace(samples, std::max(finest_rad, 1e-4), job.view.metres_per_rad, layer,
                      scene.eye_m);
  }
  if (maps.empty()) return;
  air.emplace(scene, maps, job.budget.air_paths, derive_seed(job.seed, 0));
  haze =
      correct_haze(scene, maps, *air, job.view, job.budget.haze_paths, derive_seed(~job.seed, 0));
}

std::shared_ptr<const LightFit> fit_light(const LightingJob& job,
                                          const ProgressCallback& on_progress) {
  const TransportScene scene = job.make_scene();
  return std::make_shared<LightFit>(job, scene, job.map_shadows(scene), on_progress);
}

}  // namespace welkin
