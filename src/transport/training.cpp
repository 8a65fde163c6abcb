#include "transport/training.h"

#include <utility>

#include "core/parallel.h"
#include "core/random.h"
#include "transport/paths.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/training.cpp"
#include <hwy/foreach_target.h>

#include "media/phase-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Moves each flight to where it stopped, and turns it as the truncated lobe does.
void scatter_segments(const PhaseSampler& phase, uint32_t seed, RaySegments& segments) {
  for (int i = 0; i < segments.count; i += kLanes) {
    const Uniform4 u = uniforms(seed, to_uint(count_from(i)), 0U);
    const Float3 direction = load(segments.direction, i);
    store(mul_add(direction, load(&segments.end_m[i]), load(segments.origin_m, i)),
          segments.origin_m, i);
    store(turn(direction, sample_cosine(phase, u.c, u.a), u.b), segments.direction, i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(scatter_segments);

namespace {

/// A grid of patches, each a batch of jittered rays.
struct Patches {
  Patches(AimRay map, double aspect, double rays)
      : aim(std::move(map)),
        columns(static_cast<int>(
            std::clamp(std::sqrt(rays / kBatchSize * aspect), 1.0, rays / kBatchSize + 1))),
        rows(static_cast<int>(rays / kBatchSize / columns) + 1) {}

  [[nodiscard]] int count() const { return columns * rows; }

  void shoot(int patch, RandomSequence& random, RayBatch& rays) const {
    for (int i = 0; i < kBatchSize; ++i) {
      const int x = patch % columns * kPatchSide + i % kPatchSide;
      const int y = patch / columns * kPatchSide + i / kPatchSide;
      aim({(x + random.next()) / (columns * kPatchSide), (y + random.next()) / (rows * kPatchSide)},
          i, rays);
    }
  }

  AimRay aim;
  int columns;
  int rows;
};

/// Two thirds of the square go to the upper half.
void all_round(Vec2 point, int i, RayBatch& rays) {
  rays.set(i, direction_from_angles(2 * kPi * point.x,
                                    std::asin(std::min(1 - 1.5 * point.y, 2 - 3 * point.y))));
}

/// The stretch of a view ray that a sample is about.
struct SampledFragment {
  uint8_t ray;
  float start_m;
  float depth;
  Vec3 origin_m;
  float start_footprint_m;
};

/// Picks one fragment of each ray, by its share in what the ray sees.
std::vector<SampledFragment> pick_fragments(const TransportScene& scene, const ScaledMedium& layer,
                                            const GlowTable& glow, const Fragmentation& cut,
                                            const RayBatch& rays, RandomSequence& random,
                                            TrainingBatch& samples) {
  FloatBatch end_m;
  find_ground(scene, rays, end_m);
  const CutLayer pieces = cut_layer(scene, layer.medium, cut, rays, end_m);
  FloatBatch wanted_depth;
  FloatBatch weight;
  for (int ray = 0; ray < kBatchSize; ++ray) {
    const double opacity = -std::expm1(-pieces.total_depth[ray]);
    // Faint cloud gets fewer samples, but not as few as its share.
    const double chance = std::min(1.0, 4 * std::sqrt(opacity));
    weight[ray] = random.next() < chance ? static_cast<float>(opacity / chance) : 0;
    wanted_depth[ray] = static_cast<float>(-std::log1p(-opacity * random.next()));
  }
  Fragments picked;
  std::vector<SampledFragment> stretches;
  for (const Fragments& round : pieces.rounds) {
    for (int i = 0; i < round.count; ++i) {
      const uint8_t ray = round.ray[i];
      if (weight[ray] == 0 || wanted_depth[ray] >= round.depth_before[i] + round.depth[i]) continue;
      samples.weight[picked.count] = std::exchange(weight[ray], 0.0F);
      picked.append(round, i);
      stretches.push_back({ray, round.start_m[i], round.depth[i], rays.origin_m(ray, scene.eye_m),
                           rays.start_footprint_m()});
    }
  }
  probe_fragments(scene, layer, glow, pieces.total_depth, picked, samples.probes);
  return stretches;
}

constexpr int kMostPathsEach = 64;

/// Paths start where light really scatters in each stretch, not at the point that was probed.
void start_paths(const ScaledMedium& layer, const TrainingConfig& config, int batch,
                 std::span<const SampledFragment> stretches, const Probes& probes, int paths_each,
                 std::vector<LightPath>& paths) {
  const StepControl stepping = view_stepping(config.view.footprint, config.cut.coarsest_rad);
  const uint32_t seed = derive_seed(config.seed, batch);
  RandomSequence random(seed, 0);
  for (int round = 0; round < paths_each; ++round) {
    RaySegments segments;
    for (int i = 0; i < probes.count; ++i) {
      const double share = (round + random.next()) / paths_each;
      segments.add(stretches[i].origin_m, probes.direction.at(i),
                   static_cast<float>(-std::log1p(share * std::expm1(-stretches[i].depth))));
      segments.start_m[i] = stretches[i].start_m;
      segments.footprint_m[i] = stretches[i].start_footprint_m;
    }
    march(layer.medium, layer.extinction_per_m, stepping, segments);
    for (int i = 0; i < probes.count; ++i) {
      if (segments.end_m[i] == kFarM) segments.end_m[i] = probes.distance_m[i];
    }
    HWY_DYNAMIC_DISPATCH(scatter_segments)
    (layer.similar.truncated, derive_seed(seed, round + 1), segments);
    const uint32_t first_key = static_cast<uint32_t>(batch * kMostPathsEach + round) * kBatchSize;
    for (int i = 0; i < probes.count; ++i) {
      paths.push_back(
          {segments.origin_m.at(i),
           segments.direction.at(i),
           segments.end_m[i] * stepping.footprint_per_m + stretches[i].start_footprint_m,
           first_key + stretches[i].ray,
           {},
           {}});
    }
  }
}

/// `paths` are in the order in which they were started.
void learn(std::span<const LightPath> paths, int paths_each, float albedo,
           std::span<TrainingBatch> samples) {
  const float each = albedo / static_cast<float>(paths_each);
  auto path = paths.begin();
  for (TrainingBatch& batch : samples) {
    for (int round = 0; round < paths_each; ++round) {
      for (int i = 0; i < batch.probes.count; ++i, ++path) {
        batch.by_cloud.set(i, batch.by_cloud.at(i) + path->by_cloud * each);
        batch.by_others.set(i, batch.by_others.at(i) + path->by_others * each);
      }
    }
  }
}

}  // namespace

std::vector<TrainingBatch> gather_training_samples(const TransportScene& scene,
                                                   const ScaledMedium& layer, const GlowTable& glow,
                                                   const TrainingConfig& config,
                                                   const ProgressCallback& on_progress) {
  constexpr double kPathsPerRay = 8;
  const double rays = config.paths / kPathsPerRay;
  const Patches in_view(config.view.aim, config.view.aspect, rays);
  const Patches around(all_round, 2, std::min(rays / 3, 2e4));
  const bool has_eye = config.view.metres_per_rad == 0;
  std::vector<TrainingBatch> samples(in_view.count() + (has_eye ? around.count() : 0));
  std::vector<std::vector<SampledFragment>> stretches(samples.size());
  const auto batches = static_cast<int>(samples.size());
  Progress picking(part_of(on_progress, 0, 0.1), batches);
  parallel_for(batches, [&](int batch) {
    RandomSequence random(config.seed, batch);
    RayBatch batch_rays;
    batch_rays.footprint = config.view.footprint;
    batch < in_view.count() ? in_view.shoot(batch, random, batch_rays)
                            : around.shoot(batch - in_view.count(), random, batch_rays);
    stretches[batch] =
        pick_fragments(scene, layer, glow, config.cut, batch_rays, random, samples[batch]);
    picking.finish_task();
  });
  // A sky with little cloud spends its paths on what there is.
  int count = 1;
  for (const TrainingBatch& batch : samples) count += batch.probes.count;
  const int paths_each = std::clamp(config.paths / count, 1, kMostPathsEach);
  // The last few paths of a task leave lanes idle, so tasks are as large as the threads allow.
  constexpr int kMostTaskPaths = 30000;
  const int tasks =
      std::min(batches, thread_count() *
                            std::max(4, count * paths_each / (kMostTaskPaths * thread_count())));
  Progress tracing(part_of(on_progress, 0.1, 1), tasks);
  parallel_for(tasks, [&](int task) {
    const auto first = static_cast<int>(int64_t{task} * batches / tasks);
    const auto end = static_cast<int>(int64_t{task + 1} * batches / tasks);
    std::vector<LightPath> paths;
    for (int batch = first; batch < end; ++batch) {
      start_paths(layer, config, batch, stretches[batch], samples[batch].probes, paths_each, paths);
    }
    trace_paths(scene, Clouds::kPresent, config.seed, paths);
    learn(paths, paths_each, layer.similar.albedo, std::span(samples).subspan(first, end - first));
    tracing.finish_task();
  });
  std::erase_if(samples, [](const TrainingBatch& batch) { return batch.probes.count == 0; });
  return samples;
}

}  // namespace welkin
#endif
