#include "transport/lessons.h"

#include <utility>

#include "core/parallel.h"
#include "core/random.h"
#include "transport/paths.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/lessons.cpp"
#include <hwy/foreach_target.h>

#include "clouds/phase-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Moves each flight to where it stopped, and turns it as the blunt lobe does.
void scatter_flights(const PhaseSampler& phase, uint32_t seed, Flights& flights) {
  for (int i = 0; i < flights.count; i += kLanes) {
    const Uniform4 u = uniforms(seed, to_uint(count_from(i)), 0U);
    const Float3 direction = load(flights.direction, i);
    store(mul_add(direction, load(&flights.end_m[i]), load(flights.origin_m, i)), flights.origin_m,
          i);
    store(turn(direction, sample_cosine(phase, u.c, u.a), u.b), flights.direction, i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(scatter_flights);

namespace {

constexpr int kPatchSide = 16;
static_assert(kPatchSide * kPatchSide == kBatchSize);

/// A grid of patches, each a batch of jittered rays.
struct Patches {
  Patches(std::function<Vec3(Vec2)> map, double aspect, double rays)
      : direction(std::move(map)),
        columns(static_cast<int>(
            std::clamp(std::sqrt(rays / kBatchSize * aspect), 1.0, rays / kBatchSize + 1))),
        rows(static_cast<int>(rays / kBatchSize / columns) + 1) {}

  [[nodiscard]] int count() const { return columns * rows; }

  void shoot(int patch, RandomSequence& random, RayBatch& rays) const {
    for (int i = 0; i < kBatchSize; ++i) {
      const int x = patch % columns * kPatchSide + i % kPatchSide;
      const int y = patch / columns * kPatchSide + i / kPatchSide;
      rays.set(i, direction({(x + random.next()) / (columns * kPatchSide),
                             (y + random.next()) / (rows * kPatchSide)}));
    }
  }

  std::function<Vec3(Vec2)> direction;
  int columns;
  int rows;
};

/// Two thirds of the square go to the upper half.
Vec3 all_round(Vec2 point) {
  return direction_from_angles(2 * kPi * point.x,
                               std::asin(std::min(1 - 1.5 * point.y, 2 - 3 * point.y)));
}

/// The stretch of a view ray that a lesson is about.
struct Stretch {
  uint8_t ray;
  float start_m;
  float depth;
};

/// Picks one fragment of each ray, by its share in what the ray sees.
std::vector<Stretch> pick_fragments(const Stage& stage, const StageLayer& layer,
                                    const GlowTable& glow, const Cut& cut, const RayBatch& rays,
                                    RandomSequence& random, Lessons& lessons) {
  FloatBatch end_m;
  find_ground(stage, rays, end_m);
  const CutLayer pieces = cut_layer(stage, layer.volume, cut, rays, end_m);
  FloatBatch wanted_depth;
  FloatBatch weight;
  for (int ray = 0; ray < kBatchSize; ++ray) {
    const double opacity = -std::expm1(-pieces.total_depth[ray]);
    // Faint cloud gets fewer lessons, but not as few as its share.
    const double chance = std::min(1.0, 4 * std::sqrt(opacity));
    weight[ray] = random.next() < chance ? static_cast<float>(opacity / chance) : 0;
    wanted_depth[ray] = static_cast<float>(-std::log1p(-opacity * random.next()));
  }
  Fragments picked;
  std::vector<Stretch> stretches;
  for (const Fragments& round : pieces.rounds) {
    for (int i = 0; i < round.count; ++i) {
      const uint8_t ray = round.ray[i];
      if (weight[ray] == 0 || wanted_depth[ray] >= round.depth_before[i] + round.depth[i]) continue;
      lessons.weight[picked.count] = std::exchange(weight[ray], 0.0F);
      picked.append(round, i);
      stretches.push_back({ray, round.start_m[i], round.depth[i]});
    }
  }
  probe_fragments(stage, layer, glow, pieces.total_depth, picked, lessons.probes);
  return stretches;
}

constexpr int kMostPathsEach = 64;

/// Paths start where light really scatters in each stretch, not at the point that was probed.
void start_paths(const Stage& stage, const StageLayer& layer, const Syllabus& syllabus, int batch,
                 std::span<const Stretch> stretches, const Probes& probes, int paths_each,
                 std::vector<LightPath>& paths) {
  const Stride stride = view_stride(syllabus.gaze.footprint);
  const uint32_t seed = derive_seed(syllabus.seed, batch);
  RandomSequence random(seed, 0);
  for (int round = 0; round < paths_each; ++round) {
    Flights flights;
    for (int i = 0; i < probes.count; ++i) {
      const double share = (round + random.next()) / paths_each;
      flights.add(stage.eye_m, probes.direction.at(i),
                  static_cast<float>(-std::log1p(share * std::expm1(-stretches[i].depth))));
      flights.start_m[i] = stretches[i].start_m;
    }
    march(layer.volume, layer.extinction_per_m, stride, flights);
    for (int i = 0; i < probes.count; ++i) {
      if (flights.end_m[i] == kFarM) flights.end_m[i] = probes.distance_m[i];
    }
    HWY_DYNAMIC_DISPATCH(scatter_flights)
    (layer.similar.blunt, derive_seed(seed, round + 1), flights);
    const uint32_t first_key = static_cast<uint32_t>(batch * kMostPathsEach + round) * kBatchSize;
    for (int i = 0; i < probes.count; ++i) {
      paths.push_back({flights.origin_m.at(i),
                       flights.direction.at(i),
                       flights.end_m[i] * stride.footprint_per_m,
                       first_key + stretches[i].ray,
                       {},
                       {}});
    }
  }
}

/// `paths` are in the order in which they were started.
void learn(std::span<const LightPath> paths, int paths_each, float albedo,
           std::span<Lessons> lessons) {
  const float each = albedo / static_cast<float>(paths_each);
  auto path = paths.begin();
  for (Lessons& batch : lessons) {
    for (int round = 0; round < paths_each; ++round) {
      for (int i = 0; i < batch.probes.count; ++i, ++path) {
        batch.by_cloud.set(i, batch.by_cloud.at(i) + path->by_cloud * each);
        batch.by_others.set(i, batch.by_others.at(i) + path->by_others * each);
      }
    }
  }
}

}  // namespace

std::vector<Lessons> gather_lessons(const Stage& stage, const StageLayer& layer,
                                    const GlowTable& glow, const Syllabus& syllabus,
                                    const ProgressCallback& on_progress) {
  constexpr double kPathsPerRay = 8;
  const double rays = syllabus.paths / kPathsPerRay;
  const Patches in_view(syllabus.gaze.direction, syllabus.gaze.aspect, rays);
  const Patches around(all_round, 2, std::min(rays / 3, 2e4));
  std::vector<Lessons> lessons(in_view.count() + around.count());
  std::vector<std::vector<Stretch>> stretches(lessons.size());
  const auto batches = static_cast<int>(lessons.size());
  Progress picking(part_of(on_progress, 0, 0.1), batches);
  parallel_for(batches, [&](int batch) {
    RandomSequence random(syllabus.seed, batch);
    RayBatch batch_rays;
    batch_rays.footprint = syllabus.gaze.footprint;
    batch < in_view.count() ? in_view.shoot(batch, random, batch_rays)
                            : around.shoot(batch - in_view.count(), random, batch_rays);
    stretches[batch] =
        pick_fragments(stage, layer, glow, syllabus.cut, batch_rays, random, lessons[batch]);
    picking.finish_task();
  });
  // A sky with little cloud spends its paths on what there is.
  int count = 1;
  for (const Lessons& batch : lessons) count += batch.probes.count;
  const int paths_each = std::clamp(syllabus.paths / count, 1, kMostPathsEach);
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
      start_paths(stage, layer, syllabus, batch, stretches[batch], lessons[batch].probes,
                  paths_each, paths);
    }
    trace_paths(stage, Clouds::kPresent, syllabus.seed, paths);
    learn(paths, paths_each, layer.similar.albedo, std::span(lessons).subspan(first, end - first));
    tracing.finish_task();
  });
  std::erase_if(lessons, [](const Lessons& batch) { return batch.probes.count == 0; });
  return lessons;
}

}  // namespace welkin
#endif
