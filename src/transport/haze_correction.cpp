#include "transport/haze_correction.h"

#include "core/parallel.h"
#include "core/phase-inl.h"
#include "core/random.h"
#include "core/sphere-inl.h"
#include "transport/fragments.h"
#include "transport/paths.h"

namespace welkin {
namespace {

/// A place where the haze on a view ray scatters light to the eye.
struct HazeSample {
  Vec3 view;
  Vec3 point_m;
  double altitude_m = 0;
  Rgb scattered;  ///< The share of the light round about that all the ray's haze sends.
  Rgb seen = {};
  Rgb expected = {};
};

/// Picks a place on a ray in proportion to what its air sends to the eye.
HazeSample pick_place(const TransportScene& scene, Vec3 view, double end_m,
                      RandomSequence& random) {
  constexpr int kSteps = 16;
  constexpr double kFurthestM = 150e3;
  const double eye_m = scene.planet_m + scene.eye_m.z;
  const auto top = HWY_NAMESPACE::cross_sphere(
      eye_m * view.z, HWY_NAMESPACE::sphere_power(eye_m, scene.planet_m + scene.top_m));
  const double first_m = std::max(top.near_m, 0.0);
  const double length_m = std::min(std::min(top.far_m, end_m) - first_m, kFurthestM);
  HazeSample sample{view, {}, 0, {}};
  if (top.discriminant <= 0 || length_m <= 0) return sample;
  const double jitter = random.next();
  Rgb passed{1, 1, 1};
  float total = 0;
  for (int step = 0; step < kSteps; ++step) {
    const Vec3 point_m =
        scene.eye_m + view * (first_m + length_m * square((step + jitter) / kSteps));
    const double altitude_m = length(point_m + Vec3{0, 0, scene.planet_m}) - scene.planet_m;
    const Rgb depth = scene.air.extinction_per_m(altitude_m) *
                      static_cast<float>(length_m * (2 * step + 1) / (kSteps * kSteps));
    const Rgb before = passed;
    passed = passed * Rgb{std::exp(-depth.r), std::exp(-depth.g), std::exp(-depth.b)};
    const Rgb own = before - passed;
    total += own.g;
    if (own.g > 0 && random.next() * total <= own.g)
      sample = {view, point_m, altitude_m, own * (1 / own.g)};
  }
  sample.scattered = sample.scattered * total;
  return sample;
}

/// Each ray ends where it first meets the ground or a cloud.
void pick_places(const TransportScene& scene, const RayBatch& rays, RandomSequence& random,
                 std::vector<HazeSample>& samples) {
  RaySegments segments;
  for (int i = 0; i < kBatchSize; ++i)
    segments.add(scene.eye_m, rays.at(i), static_cast<float>(-std::log(random.next())));
  find_ground(scene, rays, segments.end_m);
  segments.footprint_m.fill(20);
  for (const ScaledMedium& layer : scene.layers) {
    segments.depth.fill(0);
    march(layer.medium, layer.extinction_per_m, layer.blurring(0.01F, 2), segments);
  }
  for (int i = 0; i < kBatchSize; ++i) {
    const HazeSample sample = pick_place(scene, rays.at(i), segments.end_m[i], random);
    if (sample.scattered.g > 0) samples.push_back(sample);
  }
}

/// Draws from the aerosol's lobe round the view, from that round the sun, and evenly. It weighs the
/// sample by the haze's own phase function.
Vec3 pick_direction(const TransportScene& scene, RandomSequence& random, HazeSample& sample) {
  const double g = std::clamp(1.0 * scene.air.aerosol_asymmetry, 0.1, 0.9);
  const double share = scene.air.aerosol_share(sample.altitude_m);
  constexpr double kSunward = 0.25;
  const double choice = random.next();
  const double turn_rad = random.between(0, 2 * kPi);
  const double u = random.next();
  const Vec3 way = choice < kSunward ? round_lobe(scene.sun, g, u, turn_rad)
                   : choice < kSunward + (1 - kSunward) * share
                       ? round_lobe(sample.view, g, u, turn_rad)
                       : direction_from_angles(turn_rad, std::asin(2 * u - 1));
  const double cosine = dot(way, sample.view);
  const double phase = HWY_NAMESPACE::haze_phase(cosine, static_cast<float>(g), share);
  const double density =
      std::lerp(std::lerp(1 / (4 * kPi), HWY_NAMESPACE::henyey_greenstein(cosine, g), share),
                HWY_NAMESPACE::henyey_greenstein(dot(way, scene.sun), g), kSunward);
  sample.scattered = sample.scattered * static_cast<float>(phase / density);
  return way;
}

void trace_haze(const TransportScene& scene, std::span<const ShadowMap> maps, const AirLight& air,
                uint32_t seed, std::span<HazeSample> samples) {
  RandomSequence random(seed, 1);
  std::vector<LightPath> cloudy;
  cloudy.reserve(samples.size());
  for (HazeSample& sample : samples) {
    cloudy.push_back({sample.point_m,
                      pick_direction(scene, random, sample),
                      0,
                      static_cast<uint32_t>(cloudy.size()),
                      {},
                      {}});
  }
  std::vector<LightPath> clear = cloudy;
  trace_paths(scene, Clouds::kPresent, seed, cloudy);
  trace_paths(scene, Clouds::kRemoved, seed, clear);
  for (size_t first = 0; first < samples.size(); first += kBatchSize) {
    const auto count = static_cast<int>(std::min<size_t>(kBatchSize, samples.size() - first));
    Vec3Batch points_m{};
    for (int i = 0; i < count; ++i) points_m.set(i, samples[first + i].point_m);
    const FloatBatch sunlight = sunlight_in_air(maps, points_m, count);
    for (int i = 0; i < count; ++i) {
      HazeSample& sample = samples[first + i];
      const auto light = [&](const LightPath& path) {
        return (path.by_cloud + path.by_others) * sample.scattered;
      };
      sample.seen = light(cloudy[first + i]);
      sample.expected = light(clear[first + i]) * air.ratio_at(sample.point_m, sample.altitude_m,
                                                               sample.view, scene.sun, sunlight[i]);
    }
  }
}

}  // namespace

Correction correct_haze(const TransportScene& scene, std::span<const ShadowMap> maps,
                        const AirLight& air, const ViewDistribution& view, int paths,
                        uint32_t seed) {
  const int task_batches = std::min(paths / kBatchSize, 8);
  constexpr double kPathsPerCell = 150;
  if (view.metres_per_rad > 0 || task_batches == 0) return {};
  std::vector<std::vector<HazeSample>> by_task(paths / (task_batches * kBatchSize));
  parallel_for(static_cast<int>(by_task.size()), [&](int task) {
    RandomSequence random(seed, task);
    for (int batch = 0; batch < task_batches; ++batch) {
      RayBatch rays;
      for (int i = 0; i < kBatchSize; ++i) view.aim({random.next(), random.next()}, i, rays);
      pick_places(scene, rays, random, by_task[task]);
    }
    trace_haze(scene, maps, air, derive_seed(seed, task), by_task[task]);
  });
  double total = 0;
  for (const std::vector<HazeSample>& samples : by_task) {
    for (const HazeSample& sample : samples) total += luminance(sample.seen + sample.expected);
  }
  if (!(total > 1e-25)) return {};
  const auto unit = static_cast<float>(paths / total);
  // One path that finds the sun would tint a whole sky.
  const auto capped = [&](Rgb light) {
    return light * std::min(unit, 0.3F * std::sqrt(static_cast<float>(paths)) /
                                      (max_channel(light) + 1e-30F));
  };
  EvidenceBins evidence(
      std::clamp(std::sqrt(view.solid_angle_sr * kPathsPerCell / paths), 0.03, 1.0));
  for (const std::vector<HazeSample>& samples : by_task) {
    for (const HazeSample& sample : samples)
      evidence.add(sample.view, capped(sample.seen), capped(sample.expected), 1);
  }
  // Under a setting sun the hue of haze is what the mean gets most wrong.
  return {evidence, 3};
}

}  // namespace welkin
