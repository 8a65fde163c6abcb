// Paths run from the eye, and every event sends a shadow ray to the sun.
//
// One band picks the events of a path, but the path counts for all, weighted by the balance
// heuristic (Miller, Georgiev and Jarosz 2019).
//
// A path that met the sun through a droplet's forward peak by luck would be a firefly. So the last
// run of peak events before the sun is left to side paths, which start out aimed at it.
//
// Clouds turn paths by grey tables. The weights put the colour back for the turn that meets the
// sun, for the path's first real turn, and for the peaks beside these. The turns between stay grey.
#include "reference/tracer.h"

#include <numeric>
#include <optional>
#include <utility>

#include "atmosphere/sea-inl.h"
#include "core/parallel.h"
#include "core/wind.h"
#include "optics/plates.h"
#include "reference/collisions.h"
#include "reference/lobe.h"

namespace welkin {
namespace {

struct Path {
  Spectrum weight;
  Spectrum odds;  ///< Of this path if each band had picked it, with a mean of 1.
  Ray ray;
  Vec3 sun;  ///< A point of the disc.
  RandomSequence random;
  int target;
  int band;
  int turns = 0;  ///< Other than by a peak.
  bool is_in_cloud = false;
  bool is_side = false;       ///< Only peaks may turn it.
  float first_band_tint = 1;  ///< A painted sky has no bands, so its light takes the grey weight.
};

/// Sunlight that counts unless a cloud is in its way.
struct ShadowRay {
  Spectrum light;
  Ray ray;
  int target;
  double clear_m = 0;  ///< No cloud was met in this distance.
};

Spectrum scaled(const Spectrum& a, double factor) {
  return make_spectrum([&](int band) { return a[band] * static_cast<float>(factor); });
}

Spectrum product(const Spectrum& a, const Spectrum& b) {
  return make_spectrum([&](int band) { return a[band] * b[band]; });
}

class Tracer {
 public:
  Tracer(const TracedScene& scene, const OpenAir& air, const std::optional<PlateHalos>& plates,
         uint32_t seed, int targets)
      : scene_(scene),
        air_(air),
        plates_(plates),
        seed_(seed),
        sunlight_(targets),
        painted_(targets) {
    for (const Medium& cloud : scene.clouds) {
      const PhaseTable& phase = *cloud.phase;
      if (phase.peak_share > 0 && std::ranges::count(aims_, &phase.peak) == 0)
        aims_.push_back(&phase.peak);
    }
  }

  /// Works off earlier paths to make room.
  void add(int target, int band, const Ray& ray, RandomSequence random) {
    const Vec3 sun = sample_cone(scene_.sun, random.between(std::cos(kSunRadiusRad), 1), random);
    const Spectrum ones = make_spectrum([](int) { return 1; });
    paths_.push_back({ones, ones, ray, sun, random, target, band});
    if (!aims_.empty()) {
      // The aureole: light that only peaks have turned.
      Path side = paths_.back();
      side.random = RandomSequence(seed_, calls_++);
      side.is_side = true;
      paths_.push_back(side);
    }
    while (paths_.size() >= kBatchSize) advance();
  }

  /// The sum of each target's paths.
  std::vector<Rgb> finish() {
    while (!paths_.empty()) advance();
    while (!shadow_rays_.empty()) trace_shadow_rays();
    for (size_t i = 0; i < painted_.size(); ++i) {
      painted_[i] = painted_[i] + to_rgb(sunlight_[i]) * static_cast<float>(scene_.sun_irradiance);
    }
    return painted_;
  }

 private:
  /// A false collision also asks the sun, so more of them on the first leg give a smoother sky.
  static constexpr float kFirstBoost = 6;

  static void add_flight(const Ray& ray, double end_m, FreeFlights& flights) {
    flights.origin_m.set(flights.count, ray.origin_m);
    flights.direction.set(flights.count, ray.direction);
    flights.end_m[flights.count] = static_cast<float>(end_m);
    flights.layer[flights.count++] = FreeFlights::kClear;
  }

  void follow(FreeFlights& flights) {
    // A single cloud is quickly missed, and a hit spares the long way through a layer.
    for (const bool is_single : {true, false}) {
      for (int layer = 0; layer < std::ssize(scene_.clouds); ++layer) {
        if (scene_.clouds[layer].bounds.box.has_value() == is_single)
          find_collisions(scene_.clouds[layer], layer, derive_seed(seed_, calls_++), flights);
      }
    }
  }

  /// Takes the newest paths through one event each.
  void advance() {
    const auto first = paths_.end() - std::min<ptrdiff_t>(std::ssize(paths_), kBatchSize);
    batch_.assign(first, paths_.end());
    paths_.erase(first, paths_.end());
    FreeFlights flights;
    std::array<Landing, kBatchSize> landings;
    for (Path& path : batch_) {
      landings[flights.count] =
          std::exchange(path.is_in_cloud, false)
              ? air_.hop(path.ray, path.random)
              : air_.fly(path.ray, path.turns == 0 && !path.is_side ? kFirstBoost : 1, path.random);
      add_flight(path.ray, landings[flights.count].distance_m, flights);
    }
    follow(flights);
    for (int i = 0; i < flights.count; ++i) {
      Path& path = batch_[i];
      const int layer = flights.layer[i];
      path.ray.origin_m = path.ray.origin_m + path.ray.direction * (layer == FreeFlights::kClear
                                                                        ? landings[i].distance_m
                                                                        : flights.end_m[i]);
      if (layer == FreeFlights::kPaused ||
          (layer == FreeFlights::kClear && landings[i].place == Landing::kUnderWay)) {
        paths_.push_back(path);
        continue;
      }
      const bool goes_on = layer >= 0 ? meet_cloud(scene_.clouds[layer], path)
                           : landings[i].place == Landing::kAir
                               ? meet_air(landings[i].majorant_per_m, path)
                               : meet_boundary(landings[i].place, path);
      if (goes_on && (path.is_side || survives(path))) paths_.push_back(path);
    }
    while (shadow_rays_.size() >= kBatchSize) trace_shadow_rays();
  }

  static bool survives(Path& path) {
    const double chance = 3 * std::ranges::max(path.weight);
    if (chance >= 1) return true;
    if (path.random.next() >= chance) return false;
    path.weight = scaled(path.weight, 1 / chance);
    return true;
  }

  void trace_shadow_rays() {
    const size_t first = shadow_rays_.size() - std::min<size_t>(shadow_rays_.size(), kBatchSize);
    FreeFlights flights;
    for (size_t i = first; i < shadow_rays_.size(); ++i) {
      const Ray& ray = shadow_rays_[i].ray;
      add_flight({ray.origin_m + ray.direction * shadow_rays_[i].clear_m, ray.direction}, kFarM,
                 flights);
    }
    follow(flights);
    size_t kept = first;
    for (int i = 0; i < flights.count; ++i) {
      ShadowRay& shadow_ray = shadow_rays_[first + i];
      if (flights.layer[i] == FreeFlights::kPaused) {
        shadow_ray.clear_m += flights.end_m[i];
        shadow_rays_[kept++] = shadow_ray;
      }
      if (flights.layer[i] != FreeFlights::kClear) continue;
      const Spectrum light = product(shadow_ray.light, air_.transmittance(shadow_ray.ray));
      for (int band = 0; band < kBands; ++band) sunlight_[shadow_ray.target][band] += light[band];
    }
    shadow_rays_.resize(kept);
  }

  void connect_to_sun(const Path& path, const Spectrum& light) {
    const Ray ray{path.ray.origin_m, path.sun};
    if (air_.distance_to_ground_m(ray) == kFarM) shadow_rays_.push_back({light, ray, path.target});
  }

  /// `response` gives the path's share of the light from a direction.
  template <class Response>
  void branch(Path& path, double chance, const Response& response) {
    if (aims_.empty() || path.random.next() >= chance) return;
    Path side = path;
    side.random = RandomSequence(seed_, calls_++);
    const auto count = static_cast<double>(aims_.size());
    const AngleTable& aim = *aims_[static_cast<size_t>(side.random.next() * count)];
    const double cosine = aim.sample_cosine(side.random.next());
    double density = 0;
    for (const AngleTable* any : aims_) density += any->at(cosine) / count;
    side.ray.direction = sample_cone(path.sun, cosine, side.random);
    side.weight = scaled(response(side.ray.direction), 1 / (chance * density));
    side.is_side = true;

    if (std::ranges::max(side.weight) > 0) paths_.push_back(side);
  }

  bool meet_cloud(const Medium& cloud, Path& path) {
    const PhaseTable& phase = *cloud.phase;
    const Vec3 from = path.ray.direction;
    const double cos_sun = dot(from, path.sun);
    const auto by_peak = [&](double cosine) {
      return phase.peak_share > 0 ? phase.peak_share * phase.peak.at(cosine) : 0;
    };
    const auto tinted = [&](double cosine, double grey) {
      return scaled(product(path.weight, phase.tint(cosine)), grey);
    };
    // For sunlight from `to`.
    const auto response = [&](Vec3 to) {
      const double cosine = dot(from, to);
      const double grey = (1 - phase.peak_share) * phase.body.at(cosine);
      if (phase.plate_share == 0 || path.turns > 0) return tinted(cosine, grey);
      // The halos move with the light.
      const Spectrum halos = plates_->at(normalize(from + scene_.sun - to), scene_.sun);
      Spectrum light = tinted(cosine, grey * (1 - phase.plate_share * plates_->share()));
      for (int band = 0; band < kBands; ++band)
        light[band] += path.weight[band] * halos[band] * static_cast<float>(phase.plate_share);
      return light;
    };
    path.weight = scaled(path.weight, cloud.albedo);
    path.is_in_cloud = true;
    if (path.is_side) {
      if (phase.peak_share == 0) return false;
      connect_to_sun(path, tinted(cos_sun, by_peak(cos_sun)));
      if (path.random.next() >= phase.peak_share) return false;
      const Vec3 axis = path.random.next() < 0.5 ? from : path.sun;
      const double cosine = phase.peak.sample_cosine(path.random.next());
      const Vec3 to = sample_cone(axis, cosine, path.random);
      path.weight =
          tinted(dot(to, from), 2 / (1 + by_peak(dot(to, path.sun)) / by_peak(dot(to, from))));
      path.ray.direction = to;
      return true;
    }
    connect_to_sun(path, response(path.sun));
    branch(path, path.turns < 4 ? 1 : 0.5, response);
    const bool in_peak = path.random.next() < phase.peak_share;
    const double cosine = (in_peak ? phase.peak : phase.body).sample_cosine(path.random.next());
    path.ray.direction = sample_cone(from, cosine, path.random);
    if (path.turns == 0) {
      path.weight = tinted(cosine, 1);
      path.first_band_tint *= phase.tint(cosine)[0];
    }
    if (!in_peak) ++path.turns;
    return true;
  }

  bool meet_air(float majorant_per_m, Path& path) {
    const Coefficients local = air_.at(path.ray.origin_m);
    const Vec3 from = path.ray.direction;
    const Lobe rayleigh{0, 1};
    const Lobe haze{scene_.medium.aerosol_asymmetry, 1};
    const auto response = [&](Vec3 to) {
      const auto by_air = static_cast<float>(rayleigh.at(dot(from, to)) / majorant_per_m);
      const auto by_haze = static_cast<float>(haze.at(dot(from, to)) / majorant_per_m);
      return make_spectrum([&](int band) {
        return path.weight[band] *
               (local.air_per_m[band] * by_air + local.aerosol_per_m[band] * by_haze);
      });
    };
    if (!path.is_side) {
      connect_to_sun(path, response(path.sun));
      branch(path, 0.5, response);
    }
    Spectrum gain = make_spectrum(
        [&](int band) { return std::max(majorant_per_m - local.extinction_per_m[band], 0.0F); });
    Spectrum odds = make_spectrum([&](int band) {
      return std::max(majorant_per_m - local.air_per_m[band] - local.aerosol_per_m[band], 0.0F);
    });
    const double pick = path.random.next() * majorant_per_m;
    if (pick >= odds[path.band]) {
      if (path.is_side) return false;
      const bool by_air = majorant_per_m - pick <= local.air_per_m[path.band];
      gain = odds = by_air ? local.air_per_m : local.aerosol_per_m;
      path.ray.direction =
          sample_cone(from, (by_air ? rayleigh : haze).draw_cosine(path.random), path.random);
      ++path.turns;
    }
    odds = product(path.odds, odds);
    const double mean_odds = std::accumulate(odds.begin(), odds.end(), 0.0) / kBands;
    if (mean_odds < 1e-30) return false;
    path.odds = scaled(odds, 1 / mean_odds);
    path.weight = scaled(product(path.weight, gain), 1 / mean_odds);
    return true;
  }

  /// False if the path goes into the water instead.
  bool meet_waves(const TracedSea& sea, Vec3 up, Path& path) {
    namespace optics = HWY_NAMESPACE;
    const double variance = Wind{sea.wind_m_per_s}.sea_slope_variance();
    const Vec3 back = path.ray.direction * -1;
    const double seen_area =
        optics::facing_area(dot(back, up), variance * (1 - square(dot(back, up))));
    const auto response = [&](Vec3 to) {
      const Vec3 normal = normalize(to + back);
      const double normal_up = std::max(dot(normal, up), 1e-3);
      return scaled(path.weight, optics::glitter(1 / square(normal_up) - 1, variance, normal_up,
                                                 dot(normal, back), seen_area) *
                                     optics::unshaded_share(dot(to, up), variance));
    };
    connect_to_sun(path, response(path.sun));
    branch(path, 1, response);
    // Facets are met in proportion to the area that they show.
    Vec3 normal;
    do {
      normal = up + sample_cone(up, 0, path.random) *
                        std::sqrt(-2 * variance * std::log(path.random.next()));
    } while (path.random.between(0, dot(back, up) + 6 * std::sqrt(variance)) > dot(normal, back));
    normal = normalize(normal);
    if (path.random.next() > optics::water_reflectance(dot(normal, back))) return false;
    path.ray.direction = normal * (2 * dot(normal, back)) - back;
    ++path.turns;
    return true;
  }

  bool meet_boundary(Landing::Place place, Path& path) {
    if (path.is_side) return false;
    if (scene_.painted_sky &&
        (place == Landing::kSpace || std::ranges::max(scene_.medium.ground_albedo) == 0)) {
      painted_[path.target] =
          painted_[path.target] + scene_.painted_sky(path.ray.direction.z) *
                                      (path.weight[0] / std::max(path.first_band_tint, 1e-30F));
      return false;
    }
    if (place == Landing::kSpace) return false;
    const Vec3 up = normalize(air_.from_centre_m(path.ray.origin_m));
    if (scene_.sea && meet_waves(*scene_.sea, up, path)) return true;
    path.weight =
        product(path.weight, scene_.sea ? scene_.sea->water_albedo : scene_.medium.ground_albedo);
    const auto response = [&](Vec3 to) {
      return scaled(path.weight, std::max(dot(up, to), 0.0) / kPi);
    };
    connect_to_sun(path, response(path.sun));
    branch(path, 1, response);
    path.ray.direction = sample_cone(up, std::sqrt(path.random.next()), path.random);
    ++path.turns;
    return true;
  }

  const TracedScene& scene_;
  const OpenAir& air_;
  const std::optional<PlateHalos>& plates_;
  std::vector<const AngleTable*> aims_;  // The peaks.
  uint32_t seed_;
  uint32_t calls_ = 0;
  std::vector<Path> paths_;
  std::vector<Path> batch_;
  std::vector<ShadowRay> shadow_rays_;
  std::vector<Spectrum> sunlight_;
  std::vector<Rgb> painted_;
};

}  // namespace

std::vector<Rgb> trace_radiance(const TracedScene& scene, const SampleConfig& config,
                                const RaySource& source, const ProgressCallback& on_progress) {
  // A task is several targets, or part of one.
  constexpr int kTaskPaths = 32768;
  const int parts = divide_up(config.samples, kTaskPaths);
  const int group = std::max(kTaskPaths / config.samples, 1);
  const int tasks = divide_up(config.targets, group) * parts;
  const OpenAir air(scene.medium);
  std::optional<PlateHalos> plates;
  if (std::ranges::any_of(scene.clouds,
                          [](const Medium& cloud) { return cloud.phase->plate_share > 0; }))
    plates.emplace(std::asin(std::clamp(scene.sun.z, -1.0, 1.0)));
  std::vector<Rgb> means(config.targets);
  Progress progress(on_progress, tasks);
  // In waves, so that sums are taken in a fixed order and in bounded memory.
  constexpr int kWave = 1024;
  for (int wave = 0; wave < tasks; wave += kWave) {
    std::vector<std::vector<Rgb>> sums(std::min(kWave, tasks - wave));
    parallel_for(static_cast<int>(sums.size()), [&](int slot) {
      const int task = wave + slot;
      const int first = task / parts * group;
      const int count = std::min(group, config.targets - first);
      Tracer tracer(scene, air, plates, derive_seed(config.seed, task), count);
      for (int target = first; target < first + count; ++target) {
        for (int sample = task % parts; sample < config.samples; sample += parts) {
          RandomSequence random(~config.seed, int64_t{target} * config.samples + sample);
          const Ray ray = source(target, random);
          tracer.add(target - first, static_cast<int>(random.next() * kBands), ray, random);
        }
      }
      sums[slot] = tracer.finish();
      progress.finish_task();
    });
    for (int slot = 0; slot < std::ssize(sums); ++slot) {
      Rgb* mean = &means[static_cast<size_t>((wave + slot) / parts) * group];
      for (const Rgb sum : sums[slot]) {
        *mean = *mean + sum * (1.0F / static_cast<float>(config.samples));
        ++mean;
      }
    }
  }
  return means;
}

}  // namespace welkin
