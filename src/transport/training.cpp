#include "transport/training.h"

#include <utility>

#include "core/parallel.h"
#include "core/random.h"
#include "transport/paths.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/training.cpp"
#include <hwy/foreach_target.h>

#include "transport/truncated-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Turns each path as the truncated lobe does. Neighbours in the list share the directions out
/// evenly, by a Kronecker sequence, which takes about a third off the variance.
void scatter_paths(const TruncatedPhase& phase, uint32_t seed, std::span<LightPath> paths) {
  for (size_t first = 0; first < paths.size(); first += kBatchSize) {
    const auto count = static_cast<int>(std::min<size_t>(kBatchSize, paths.size() - first));
    Vec3Batch directions{};
    for (int i = 0; i < count; ++i) directions.set(i, paths[first + i].direction);
    const Uniform4 shift = uniforms(seed, static_cast<uint32_t>(first), 0U);
    for (int i = 0; i < count; i += kLanes) {
      const auto even = [&](float step, Float start) {
        const Float u = mul_add(count_from(i), step, start);
        return u - floor(u);
      };
      const Float cosine = sample_cosine(phase, even(0.618034F, shift.a));
      store(turn(load(directions, i), cosine, even(0.4142136F, shift.b)), directions, i);
    }
    for (int i = 0; i < count; ++i) paths[first + i].direction = directions.at(i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(scatter_paths);

namespace {

/// A grid of patches, each a batch of jittered rays.
struct Patches {
  Patches(AimRay map, double aspect, double rays)
      : aim(std::move(map)),
        columns(static_cast<int>(
            std::clamp(std::sqrt(rays / kBatchSize * aspect), 1.0, rays / kBatchSize + 1))),
        rows(static_cast<int>(rays / kBatchSize / columns) + 1) {}

  [[nodiscard]] int count() const { return columns * rows; }

  /// In Morton's order, which keeps neighbours together.
  [[nodiscard]] std::array<int, 2> cell_of(int patch, int ray) const {
    const auto even_bits = [](int n) {
      return (n & 1) | (n >> 1 & 2) | (n >> 2 & 4) | (n >> 3 & 8);
    };
    return {patch % columns * kPatchSide + even_bits(ray),
            patch / columns * kPatchSide + even_bits(ray >> 1)};
  }

  void shoot(int patch, RandomSequence& random, RayBatch& rays) const {
    for (int i = 0; i < kBatchSize; ++i) {
      const auto [x, y] = cell_of(patch, i);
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
  float start_m;
  float depth;
  Vec3 origin_m;
  float start_footprint_m;
  int paths = 0;
};

/// Cloud that other layers hide keeps few of its samples, and leaves their paths to what shows.
Fragments thin_out_hidden(const TransportScene& scene, const ScaledMedium& layer,
                          const RayBatch& rays, const Fragments& picked, RandomSequence& random) {
  // A tenth is always kept, since it may come into view between a film's key frames.
  constexpr float kDeepest = 4.6F;
  constexpr float kCoarseness = 4;
  RaySegments before;
  for (int i = 0; i < picked.count; ++i) {
    before.add(rays.origin_m(picked.ray[i], scene.eye_m), picked.direction.at(i), kDeepest);
    before.end_m[i] = picked.distance_m[i];
    before.footprint_m[i] = picked.footprint_m[i] * kCoarseness;
  }
  for (const ScaledMedium& other : scene.layers) {
    if (&other != &layer) march(other.medium, other.extinction_per_m, {}, before);
  }
  Fragments kept;
  for (int i = 0; i < picked.count; ++i) {
    if (random.next() < std::exp(-0.5 * before.depth[i])) kept.append(picked, i);
  }
  return kept;
}

/// Picks one fragment of each ray, by its share in what the ray sees.
std::vector<SampledFragment> pick_fragments(const TransportScene& scene, const ScaledMedium& layer,
                                            const TrainingConfig& config, const RayBatch& rays,
                                            RandomSequence& random, TrainingBatch& samples) {
  FloatBatch end_m;
  find_ground(scene, rays, end_m);
  const CutLayer pieces = cut_layer(scene, layer.medium, config.cut, rays, end_m);
  FloatBatch wanted_depth;
  FloatBatch weight;
  for (int ray = 0; ray < kBatchSize; ++ray) {
    const double opacity = -std::expm1(-pieces.total_depth[ray]);
    // Faint cloud gets fewer samples, but not as few as its share.
    const double chance = std::min(1.0, 4 * std::sqrt(opacity));
    weight[ray] = random.next() < chance ? static_cast<float>(opacity / chance) : 0;
    wanted_depth[ray] = static_cast<float>(-std::log1p(-opacity * random.next()));
  }
  std::array<std::pair<const Fragments*, int>, kBatchSize> by_ray{};
  for (const Fragments& batch : pieces.batches) {
    for (int i = 0; i < batch.count; ++i) {
      const uint8_t ray = batch.ray[i];
      if (weight[ray] > 0 && by_ray[ray].first == nullptr &&
          wanted_depth[ray] < batch.depth_before[i] + batch.depth[i])
        by_ray[ray] = {&batch, i};
    }
  }
  Fragments picked;
  for (const auto& [batch, i] : by_ray) {
    if (batch != nullptr) picked.append(*batch, i);
  }
  if (scene.layers.size() > 1) picked = thin_out_hidden(scene, layer, rays, picked, random);
  std::vector<SampledFragment> stretches;
  for (int i = 0; i < picked.count; ++i) {
    const uint8_t ray = picked.ray[i];
    samples.weight[i] = weight[ray];
    stretches.push_back({picked.start_m[i], picked.depth[i], rays.origin_m(ray, scene.eye_m),
                         rays.start_footprint_m()});
  }
  probe_fragments(scene, layer, pieces.total_depth,
                  survey(scene, layer, config.maps, {&picked, 1})[0], picked, samples.probes);
  return stretches;
}

constexpr int kMostPathsEach = 64;

/// Toward the sun, cloud near the sunlit side is many times as bright as the rest, and as noisy.
double importance_of(const TransportScene& scene, const ScaledMedium& layer, const Probes& probes,
                     int i) {
  // Tuned for the least RMS error against the reference.
  constexpr double kGlowGain = 3;
  constexpr double kGlowReach = 0.3;
  if (layer.fidelity == Fidelity::kUsual) return 1;
  constexpr double kG = 0.6;
  const double lobe =
      (1 - kG * kG) * std::pow(1 + kG * kG - 2 * kG * dot(probes.direction.at(i), scene.sun), -1.5);
  return 1 + kGlowGain * lobe *
                 std::pow(std::max((probes.features[kSunlitShare][i] + 0.7) / 2, 0.0), kGlowReach);
}

/// The share of the budget that a layer needs. Little cloud still gets more for its area than much.
/// Paths through deep cloud are long, and its light is smooth. So is that of rain.
double needed_share(const ScaledMedium& layer, std::span<const TrainingBatch> samples) {
  constexpr double kUsualCoverage = 0.5;
  constexpr double kUsualDepth = 35;  // Of fair-weather cumulus, once its peak is truncated.
  constexpr double kRainShare = 0.3;
  if (layer.fidelity == Fidelity::kClose) return 1;
  double coverage = 0;
  for (const TrainingBatch& batch : samples)
    coverage += batch.probes.count / (1.0 * kBatchSize * static_cast<double>(samples.size()));
  const double depth = layer.extinction_per_m * layer.medium.bounds.height_m();
  return std::min(std::sqrt(coverage / kUsualCoverage), 1.0) *
         (layer.medium.is_rain ? kRainShare : std::clamp(std::sqrt(kUsualDepth / depth), 0.3, 1.0));
}

/// Returns how many paths it has shared out.
int share_paths(const TransportScene& scene, const ScaledMedium& layer, int paths,
                std::span<TrainingBatch> samples,
                std::span<std::vector<SampledFragment>> stretches) {
  constexpr double kMostExtra = 1.7;
  double count = 1;
  double total = 1;
  for (const TrainingBatch& batch : samples) {
    count += batch.probes.count;
    for (int i = 0; i < batch.probes.count; ++i)
      total += importance_of(scene, layer, batch.probes, i);
  }
  // What is important gets paths of its own, and takes few from the rest.
  const double budget =
      paths * needed_share(layer, samples) * std::clamp(total / count / 1.5, 1.0, kMostExtra);
  const double rounding = layer.fidelity == Fidelity::kUsual ? 0 : 0.5;
  const auto paths_for = [&](double importance) {
    return static_cast<int>(
        std::clamp(budget * importance / total + rounding, 1.0, 1.0 * kMostPathsEach));
  };
  int shared = 0;
  for (size_t batch = 0; batch < samples.size(); ++batch) {
    for (int i = 0; i < samples[batch].probes.count; ++i) {
      const int own = paths_for(importance_of(scene, layer, samples[batch].probes, i));
      shared += stretches[batch][i].paths = own;
      samples[batch].weight[i] *= static_cast<float>(own) / static_cast<float>(paths_for(1));
    }
  }
  return shared;
}

/// Where light really scatters in each stretch, by round. That is not the point that was probed.
std::vector<FloatBatch> find_collisions(const ScaledMedium& layer, const StepControl& stepping,
                                        std::span<const SampledFragment> stretches,
                                        const Probes& probes, RandomSequence& random) {
  std::vector<FloatBatch> distances_m;
  std::array<int, kBatchSize> rounds{};
  FloatBatch jitters, depths{};
  // One march finds them all, since they are stratified.
  const auto further_depth = [&](int i) {
    const float share =
        (static_cast<float>(rounds[i]) + jitters[i]) / static_cast<float>(stretches[i].paths);
    const float depth = -std::log1p(share * std::expm1(-stretches[i].depth));
    return std::max(depth - std::exchange(depths[i], depth), 1e-20F);
  };
  RaySegments segments;
  for (int i = 0; i < probes.count; ++i) {
    const SampledFragment& stretch = stretches[i];
    distances_m.resize(std::max<size_t>(distances_m.size(), stretch.paths), probes.distance_m);
    jitters[i] = static_cast<float>(random.next());
    segments.start_m[i] = stretch.start_m;
    segments.footprint_m[i] = stretch.start_footprint_m;
    segments.add(stretch.origin_m, probes.direction.at(i), further_depth(i));
  }
  march(layer.medium, layer.extinction_per_m, stepping, segments,
        [&](int i) -> std::optional<float> {
          distances_m[rounds[i]++][i] = segments.end_m[i];
          if (rounds[i] == stretches[i].paths) return {};
          segments.start_m[i] = std::exchange(segments.end_m[i], kFarM);
          segments.depth[i] = 0;
          segments.limit[i] = further_depth(i);
          return 0;
        });
  return distances_m;
}

void start_paths(const ScaledMedium& layer, const TrainingConfig& config, int batch,
                 std::span<const SampledFragment> stretches, const Probes& probes,
                 std::vector<LightPath>& paths) {
  const StepControl stepping =
      view_stepping(layer.medium, config.view.footprint, config.cut.coarsest_rad);
  const uint32_t seed = derive_seed(config.seed, batch);
  RandomSequence random(seed, 0);
  const std::vector<FloatBatch> distances_m =
      find_collisions(layer, stepping, stretches, probes, random);
  const size_t first = paths.size();
  auto key = static_cast<uint32_t>(batch * kMostPathsEach) * kBatchSize;
  for (int i = 0; i < probes.count; ++i) {
    const SampledFragment& stretch = stretches[i];
    for (int round = 0; round < stretch.paths; ++round) {
      const float distance_m = distances_m[round][i];
      paths.push_back(
          {.origin_m = stretch.origin_m + probes.direction.at(i) * distance_m,
           .direction = probes.direction.at(i),
           .footprint_m = distance_m * stepping.footprint_per_m + stretch.start_footprint_m,
           .key = key++});
    }
  }
  HWY_DYNAMIC_DISPATCH(scatter_paths)
  (layer.similar.truncated, seed, std::span(paths).subspan(first));
}

/// Takes a batch's paths, which are in the order in which they were started, off the front.
void learn(std::span<const LightPath>& paths, std::span<const SampledFragment> stretches,
           float albedo, TrainingBatch& batch) {
  for (int i = 0; i < batch.probes.count; ++i) {
    const float each = albedo / static_cast<float>(stretches[i].paths);
    for (const LightPath& path : paths.first(stretches[i].paths)) {
      batch.by_cloud.set(i, batch.by_cloud.at(i) + path.by_cloud * each);
      batch.by_others.set(i, batch.by_others.at(i) + path.by_others * each);
    }
    paths = paths.subspan(stretches[i].paths);
  }
}

}  // namespace

void frame_cloud(const TransportScene& scene, const ScaledMedium& layer, TrainingConfig& config) {
  constexpr double kScoutsPerPath = 0.04;
  constexpr double kLeastPathShare = 0.2;
  ViewDistribution& view = config.view;
  const Patches scouts(view.aim, view.aspect, config.paths * kScoutsPerPath);
  std::vector<FloatBatch> depths(scouts.count());
  parallel_for(scouts.count(), [&](int patch) {
    RandomSequence random(0, patch);
    RayBatch rays;
    rays.footprint = view.footprint;
    scouts.shoot(patch, random, rays);
    FloatBatch end_m;
    find_ground(scene, rays, end_m);
    Fragmentation whole = config.cut;
    whole.first_depth = kOpaqueDepth;
    depths[patch] = cut_layer(scene, layer.medium, whole, rays, end_m).total_depth;
  });
  const Vec2 cell{1.0 / (scouts.columns * kPatchSide), 1.0 / (scouts.rows * kPatchSide)};
  Vec2 low{1, 1};
  Vec2 high{0, 0};
  for (int patch = 0; patch < scouts.count(); ++patch) {
    for (int i = 0; i < kBatchSize; ++i) {
      if (depths[patch][i] == 0) continue;
      const auto [x, y] = scouts.cell_of(patch, i);
      low = {std::min(low.x, std::max(x - 1, 0) * cell.x),
             std::min(low.y, std::max(y - 1, 0) * cell.y)};
      high = {std::max(high.x, std::min((x + 2) * cell.x, 1.0)),
              std::max(high.y, std::min((y + 2) * cell.y, 1.0))};
    }
  }
  const Vec2 size{std::max(high.x - low.x, 0.0), std::max(high.y - low.y, 0.0)};
  config.paths = static_cast<int>(config.paths *
                                  std::clamp(2 * std::sqrt(size.x * size.y), kLeastPathShare, 1.0));
  if (size.x == 0) return;
  view.aim = [low, size, aim = view.aim](Vec2 point, int i, RayBatch& rays) {
    aim({low.x + point.x * size.x, low.y + point.y * size.y}, i, rays);
  };
  view.aspect *= size.x / size.y;
  view.solid_angle_sr *= size.x * size.y;
}

std::vector<TrainingBatch> gather_training_samples(const TransportScene& scene,
                                                   const ScaledMedium& layer,
                                                   const TrainingConfig& config,
                                                   const ProgressCallback& on_progress) {
  // A small budget must still find enough places. Rain takes only a share of these paths.
  const double paths_per_ray =
      layer.fidelity == Fidelity::kClose
          ? 3
          : std::clamp(config.paths / 2000.0, 4.0, layer.medium.is_rain ? 24.0 : 8.0);
  const double rays = config.paths / paths_per_ray;
  const Patches in_view(config.view.aim, config.view.aspect, rays);
  const Patches around(all_round, 2, std::min(rays / 3, 6000.0));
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
    stretches[batch] = pick_fragments(scene, layer, config, batch_rays, random, samples[batch]);
    picking.finish_task();
  });
  const int shared = share_paths(scene, layer, config.paths, samples, stretches);
  // The last few paths of a task leave lanes idle, so tasks are as large as the threads allow.
  constexpr int kMostTaskPaths = 50000;
  const int tasks =
      std::min(batches, thread_count() * std::max(thread_count() > 1 ? 3 : 1,
                                                  shared / (kMostTaskPaths * thread_count())));
  Progress tracing(part_of(on_progress, 0.1, 1), tasks);
  parallel_for(tasks, [&](int task) {
    const auto first = static_cast<int>(int64_t{task} * batches / tasks);
    const auto end = static_cast<int>(int64_t{task + 1} * batches / tasks);
    std::vector<LightPath> paths;
    for (int batch = first; batch < end; ++batch) {
      start_paths(layer, config, batch, stretches[batch], samples[batch].probes, paths);
    }
    trace_paths(scene, Clouds::kPresent, config.seed, paths);
    std::span<const LightPath> left = paths;
    for (int batch = first; batch < end; ++batch)
      learn(left, stretches[batch], layer.similar.albedo, samples[batch]);
    tracing.finish_task();
  });
  std::erase_if(samples, [](const TrainingBatch& batch) { return batch.probes.count == 0; });
  return samples;
}

}  // namespace welkin
#endif
