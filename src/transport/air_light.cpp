#include "transport/air_light.h"

#include "core/parallel.h"
#include "core/phase-inl.h"
#include "core/random.h"
#include "transport/looks-inl.h"
#include "transport/paths.h"
#include "transport/upper_air.h"

namespace welkin {
namespace {

constexpr int kTaskPaths = 2048;

/// One path, traced with the clouds and without them. Its light is over the density of its
/// direction.
struct AirSample {
  AirPlace place;
  float sunlight;
  float seen;  ///< Air that cloud hides from the camera counts for little.
  /// For each look, and last for the ground.
  std::array<float, AirLight::kLooks + 1> weights;
  Rgb cloudy;
  Rgb clear;
  float factor = 1;  ///< For its place.
};

// One path in three looks round the sun, where haze gets most of what it sends on toward the sun.
constexpr int kSunwardPeriod = 3;
constexpr float kSunwardAsymmetry = 0.7F;

Vec3 air_path_direction(Vec3 sun, int i, int count, double turn_rad, double jitter) {
  const double azimuth_rad = turn_rad + i * kGoldenAngleRad;
  const double share = (i + jitter) / count;
  if (i % kSunwardPeriod != 0) return direction_from_angles(azimuth_rad, std::asin(2 * share - 1));
  return round_lobe(sun, kSunwardAsymmetry, share, azimuth_rad);
}

/// Sets each sample's sunlight, and how well the camera sees it.
void look_at_samples(const TransportScene& scene, std::span<const ShadowMap> maps,
                     std::span<const LightPath> paths, std::span<AirSample> samples) {
  constexpr float kHiddenDepth = 3.5F;
  // Paths that start in cloud are long, and tell little.
  constexpr size_t kHiddenPeriod = 7;
  for (size_t first = 0; first < paths.size(); first += kBatchSize) {
    RaySegments segments;
    Vec3Batch points_m{};
    for (const LightPath& path :
         paths.subspan(first, std::min<size_t>(kBatchSize, paths.size() - first))) {
      const Vec3 to_eye_m = scene.eye_m - path.origin_m;
      points_m.set(segments.count, path.origin_m);
      segments.add(path.origin_m, normalize(to_eye_m), kHiddenDepth);
      segments.end_m[segments.count - 1] = static_cast<float>(length(to_eye_m));
    }
    segments.footprint_m.fill(60);
    scene.march_all(0.25F, segments, 4);
    const FloatBatch sunlight = sunlight_in_air(maps, points_m, segments.count);
    for (int i = 0; i < segments.count; ++i) {
      AirSample& sample = samples[first + i];
      sample.sunlight = sunlight[i];
      const bool is_wanted = segments.depth[i] < kHiddenDepth || (first + i) % kHiddenPeriod == 0;
      sample.seen = is_wanted ? std::exp(-segments.depth[i]) : 0;
    }
  }
}

/// From high up the camera sees further, and the places in the air spread out by this factor.
double spread_of(const TransportScene& scene) {
  constexpr double kHighestUsualM = 15e3;
  return std::clamp(std::min(scene.eye_m.z, scene.planet_m / 10.0) / kHighestUsualM, 1.0, 50.0);
}

void trace_samples(const TransportScene& scene, std::span<const ShadowMap> maps, double altitude_m,
                   uint32_t seed, std::span<AirSample> samples) {
  const auto count = static_cast<int>(samples.size());
  RandomSequence random(seed, 0);
  const double turn_rad = random.between(0, 2 * kPi);
  std::vector<LightPath> cloudy(count);
  for (int i = 0; i < count; ++i) {
    const double distance_m = AirPlace::distance_m_at(random.next());
    const double azimuth_rad = random.between(0, 2 * kPi);
    const Vec3 up = direction_from_angles(azimuth_rad,
                                          kPi / 2 - distance_m * spread_of(scene) / scene.planet_m);
    samples[i].place = AirPlace::of(azimuth_rad, distance_m, altitude_m);
    cloudy[i].key = i;
    cloudy[i].origin_m =
        up * (scene.planet_m + std::min(altitude_m, scene.top_m)) - Vec3{0, 0, scene.planet_m};
    cloudy[i].direction = air_path_direction(scene.sun, i, count, turn_rad, random.next());
  }
  look_at_samples(scene, maps, cloudy, samples);
  std::erase_if(cloudy, [&](const LightPath& path) { return samples[path.key].seen == 0; });
  // With the same numbers, so that thin cloud gives a ratio of exactly 1.
  std::vector<LightPath> clear = cloudy;
  trace_paths(scene, Clouds::kPresent, seed, cloudy);
  trace_paths(scene, Clouds::kRemoved, seed, clear);

  const double aerosol_share = scene.air.aerosol_share(altitude_m);
  // Few paths would fall within a sharper lobe.
  const float asymmetry = std::min(scene.air.aerosol_asymmetry, 0.75F);
  const auto phase = [&](double cosine) {
    return static_cast<float>(HWY_NAMESPACE::haze_phase(cosine, asymmetry, aerosol_share));
  };
  const Vec3 ahead = sun_bearing(scene.sun);
  const UpperAir upper(scene, altitude_m);
  for (size_t i = 0; i < cloudy.size(); ++i) {
    AirSample& sample = samples[cloudy[i].key];
    const Vec3 d = cloudy[i].direction;
    const double aside = d.x * ahead.y - d.y * ahead.x;
    sample.weights = {phase(d.z),
                      phase(-d.z),
                      phase(dot(d, ahead)),
                      phase(-dot(d, ahead)),
                      phase(aside) + phase(-aside),
                      phase(dot(d, scene.sun)),
                      static_cast<float>(std::max(d.z, 0.0))};
    const double density = std::lerp(
        1, 4 * kPi * HWY_NAMESPACE::henyey_greenstein(dot(d, scene.sun), kSunwardAsymmetry),
        1.0 / kSunwardPeriod);
    const auto scale = static_cast<float>(sample.seen / density);
    sample.cloudy = upper.lifted(cloudy[i].by_cloud + cloudy[i].by_others, d) * scale;
    sample.clear = upper.lifted(clear[i].by_cloud + clear[i].by_others, d) * scale;
  }
}

/// Among few paths, one that finds the sun would tint a whole sky. So none may count for more than
/// the root of their number times their mean (Ionides 2008).
void truncate_outliers(std::span<AirSample> samples) {
  for (Rgb AirSample::*light : {&AirSample::cloudy, &AirSample::clear}) {
    double sum = 0;
    for (const AirSample& sample : samples) sum += max_channel(sample.*light);
    const auto most = static_cast<float>(sum / std::sqrt(samples.size()));
    for (AirSample& sample : samples) {
      if (const float own = max_channel(sample.*light); own > most && most > 0)
        sample.*light = sample.*light * (most / own);
    }
  }
}

/// A line in the sunlight that keeps the sums. `steadiness` draws its slope toward 0.
AirLight::Ratio fit_ratio(std::span<const AirSample> samples, int look, double steadiness) {
  struct Sums {
    double clear = 1e-35, clear_sun = 0, clear_sun_sun = 0, cloudy = 1e-35, cloudy_sun = 0;
  };
  constexpr std::array kChannels{&Rgb::r, &Rgb::g, &Rgb::b};
  std::array<Sums, 3> by_channel;
  for (const AirSample& sample : samples) {
    for (size_t c = 0; c < kChannels.size(); ++c) {
      const double clear = sample.weights[look] * sample.factor * (sample.clear.*kChannels[c]);
      const double cloudy = sample.weights[look] * (sample.cloudy.*kChannels[c]);
      Sums& sums = by_channel[c];
      sums.clear += clear;
      sums.clear_sun += clear * sample.sunlight;
      sums.clear_sun_sun += clear * square(sample.sunlight);
      sums.cloudy += cloudy;
      sums.cloudy_sun += cloudy * sample.sunlight;
    }
  }
  AirLight::Ratio ratio{{1, 1, 1}, {}};
  for (size_t c = 0; c < kChannels.size(); ++c) {
    const Sums& sums = by_channel[c];
    if (sums.clear < 1e-30) continue;
    const double mean = std::max(sums.cloudy / sums.clear, 0.0);
    const double sun = std::clamp(sums.clear_sun / sums.clear, 1e-6, 1 - 1e-6);
    const double spread = std::max(sums.clear_sun_sun / sums.clear - sun * sun, 0.0);
    const double slope =
        std::clamp((sums.cloudy_sun / sums.clear - mean * sun) / (spread + steadiness),
                   -0.5 * mean / (1 - sun), mean / sun);
    ratio.in_shadow.*kChannels[c] = static_cast<float>(mean - slope * sun);
    ratio.gain_in_sun.*kChannels[c] = static_cast<float>(slope);
  }
  return ratio;
}

AirLight::Ratio ratio_between(const AirLight::Ratio& a, const AirLight::Ratio& b, float share) {
  return {lerp(a.in_shadow, b.in_shadow, share), lerp(a.gain_in_sun, b.gain_in_sun, share)};
}

constexpr double kLevelLine = 1e9;

/// Few paths tell brightness better than colour, so each look takes the tint of all together.
void pool_tints(std::span<const AirSample> samples, AirLight::Ratios& ratios) {
  constexpr float kPathsForOwnTint = 1500;
  Rgb cloudy{1e-30F, 1e-30F, 1e-30F};
  Rgb clear = cloudy;
  for (const AirSample& sample : samples) {
    cloudy = cloudy + sample.cloudy;
    clear = clear + sample.clear;
  }
  const auto of = [&](float Rgb::*c) { return std::clamp(cloudy.*c / clear.*c, 1e-3F, 1e3F); };
  const Rgb pooled{of(&Rgb::r), of(&Rgb::g), of(&Rgb::b)};
  const float share = kPathsForOwnTint / (kPathsForOwnTint + static_cast<float>(samples.size()));
  for (AirLight::Ratio& ratio : ratios) {
    for (Rgb* part : {&ratio.in_shadow, &ratio.gain_in_sun})
      *part = lerp(*part, pooled * (luminance(*part) / luminance(pooled)), share);
  }
}

/// As much as this many more paths that found no slope.
double slope_steadiness(std::span<const AirSample> samples) {
  constexpr double kLevelPaths = 25;
  return std::min(kLevelPaths / static_cast<double>(samples.size()), 0.03);
}

void add_evidence(std::span<const AirSample> samples, double altitude_m,
                  std::vector<AirGrid::Evidence>& evidence) {
  std::array<AirLight::Ratio, AirLight::kLooks> ratios;
  for (int look = 0; look < AirLight::kLooks; ++look)
    ratios[look] = fit_ratio(samples, look, slope_steadiness(samples));
  const auto thinning = static_cast<float>(std::exp(-altitude_m / kAirScaleHeightM));
  for (const AirSample& sample : samples) {
    AirGrid::Evidence own{sample.place, 0, 0};
    for (int look = 0; look < AirLight::kLooks; ++look) {
      const float weight = sample.weights[look] * thinning;
      own.traced += weight * luminance(sample.cloudy);
      own.predicted +=
          weight * luminance(sample.clear *
                             (ratios[look].in_shadow + ratios[look].gain_in_sun * sample.sunlight));
    }
    evidence.push_back(own);
  }
}

}  // namespace

Vec3 round_lobe(Vec3 axis, double g, double share, double turn_rad) {
  const double cosine = (1 + g * g - square((1 - g * g) / (1 - g + 2 * g * share))) / (2 * g);
  const Frame3 frame = look_toward(axis);
  return axis * cosine +
         (frame.right * std::cos(turn_rad) + frame.up * std::sin(turn_rad)) * complement(cosine);
}

Vec3 sun_bearing(Vec3 sun) { return direction_from_angles(std::atan2(sun.x, sun.y), 0); }

AirLight::AirLight(const TransportScene& scene, std::span<const ShadowMap> maps, int paths,
                   uint32_t seed)
    : altitudes_m_{0}, spread_(spread_of(scene)) {
  for (const ScaledMedium& layer : scene.layers) {
    for (const double share : {0.0, 0.4, 1.0})
      altitudes_m_.push_back(
          std::lerp(layer.medium.bounds.low_m, layer.medium.bounds.high_m, share));
  }
  for (const double above_m : {4e3, 15e3}) altitudes_m_.push_back(scene.top_m + above_m);
  std::ranges::sort(altitudes_m_);
  const auto levels = static_cast<int>(altitudes_m_.size());
  const int tasks_each = divide_up(paths, levels * kTaskPaths);
  const size_t task_paths = divide_up(paths, levels * tasks_each);
  std::vector<AirSample> samples(task_paths * tasks_each * levels);
  parallel_for(levels * tasks_each, [&](int task) {
    trace_samples(scene, maps, altitudes_m_[task / tasks_each], derive_seed(seed, task),
                  std::span(samples).subspan(task * task_paths, task_paths));
  });
  const auto of_level = [&](int level) {
    return std::span(samples).subspan(task_paths * tasks_each * level, task_paths * tasks_each);
  };
  for (int level = 0; level < levels; ++level) truncate_outliers(of_level(level));
  on_ground_ = fit_ratio(of_level(0), kLooks, kLevelLine).in_shadow;

  std::vector<AirGrid::Evidence> evidence;
  evidence.reserve(samples.size());
  for (int level = 0; level < levels; ++level)
    add_evidence(of_level(level), altitudes_m_[level], evidence);
  by_place_ = AirGrid(evidence);
  ratios_.resize(levels);
  parallel_for(levels, [&](int level) {
    for (AirSample& sample : of_level(level)) sample.factor = by_place_.at(sample.place);
    for (int look = 0; look < kLooks; ++look)
      ratios_[level][look] = fit_ratio(of_level(level), look, slope_steadiness(of_level(level)));
    pool_tints(of_level(level), ratios_[level]);
  });
  ground_ratio_ = fit_ratio(of_level(0), kLooks, slope_steadiness(of_level(0)));
}

void AirLight::move_toward(const AirLight& other, float share) {
  for (size_t level = 0; level < ratios_.size(); ++level) {
    altitudes_m_[level] = std::lerp(altitudes_m_[level], other.altitudes_m_[level], share);
    for (int look = 0; look < kLooks; ++look)
      ratios_[level][look] = ratio_between(ratios_[level][look], other.ratios_[level][look], share);
  }
  by_place_.move_toward(other.by_place_, share);
  on_ground_ = lerp(on_ground_, other.on_ground_, share);
  ground_ratio_ = ratio_between(ground_ratio_, other.ground_ratio_, share);
}

float AirLight::ground_factor(Vec2 place_m, float sunlight) const {
  const AirPlace place = place_of(std::atan2(place_m.x, place_m.y),
                                  std::sqrt(square(place_m.x) + square(place_m.y)), 0);
  return by_place_.at(place) *
         luminance(ground_ratio_.in_shadow + ground_ratio_.gain_in_sun * sunlight) /
         std::max(luminance(on_ground_), 1e-20F);
}

Rgb AirLight::ratio_at(Vec3 point_m, double altitude_m, Vec3 view, Vec3 sun, float sunlight) const {
  const Ratios ratios = in_air(altitude_m);
  const std::array shares =
      HWY_NAMESPACE::look_shares(view.z, dot(view, sun_bearing(sun)), dot(view, sun));
  Rgb sum;
  for (int look = 0; look < kLooks; ++look)
    sum = sum + (ratios[look].in_shadow + ratios[look].gain_in_sun * sunlight) *
                    static_cast<float>(shares[look]);
  return sum * by_place_.at(place_of(std::atan2(point_m.x, point_m.y),
                                     std::hypot(point_m.x, point_m.y), altitude_m));
}

AirLight::Ratios AirLight::in_air(double altitude_m) const {
  const auto above = std::upper_bound(altitudes_m_.begin() + 1, altitudes_m_.end() - 1, altitude_m);
  const auto level = static_cast<size_t>(above - altitudes_m_.begin());
  const auto share = static_cast<float>(
      std::clamp((altitude_m - above[-1]) / (above[0] - above[-1] + 1e-9), 0.0, 1.0));
  Ratios ratios;
  for (int look = 0; look < kLooks; ++look)
    ratios[look] = ratio_between(ratios_[level - 1][look], ratios_[level][look], share);
  return ratios;
}

}  // namespace welkin
