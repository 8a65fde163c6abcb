#include "transport/diffuse_light.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/diffuse_light.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Distance is compressed, so that cells grow with it but not as fast as pixels do.
void place_probes(const Probes& probes, ProbeSpace space, Vec3Batch& places) {
  constexpr float kCompression = 0.35F;
  for (int i = 0; i < probes.count; i += kLanes) {
    const float per_m = 1 / space.usual_distance_m;
    const Float3 from_eye = (load(probes.point_m, i) - splat(space.eye_m)) * per_m;
    const Float scale =
        space.is_parallel ? 1.0F : pow(dot(from_eye, from_eye) + 1e-6F, (kCompression - 1) / 2);
    store(from_eye * scale, places, i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(place_probes);

namespace {

/// Sums over samples, in units of the light that is there to be had. Few paths find the sun from a
/// dark place, so as for counts, the variance is taken to go with the expected value.
struct Evidence {
  Rgb seen;
  Rgb expected;
  float variance = 0;

  void add(const Evidence& other, float share) {
    seen = seen + other.seen * share;
    expected = expected + other.expected * share;
    variance += other.variance * share * share;
  }
};

struct Bin {
  Evidence evidence;
  Vec3 place;
  double weight = 0;
};

float median_distance_m(std::span<const TrainingBatch> samples) {
  std::vector<float> distances_m{1};
  for (const TrainingBatch& batch : samples)
    distances_m.push_back(batch.probes.distance_m[batch.probes.count / 2]);
  std::ranges::sort(distances_m);
  return std::max(distances_m[distances_m.size() / 2], 1.0F);
}

/// Samples that lie closer than the finest grid can tell are merged.
std::vector<Bin> bin_samples(std::span<const TrainingBatch> samples,
                             const RadianceRegression& regression, ProbeSpace space, double size) {
  std::vector<Bin> bins;
  std::unordered_map<SplineGrid::Key, size_t> numbers;
  double squared_error = 0;
  double variance = 1e-30;
  for (const TrainingBatch& batch : samples) {
    const Probes& probes = batch.probes;
    RgbBatch expected;
    Vec3Batch places;
    regression.predict(probes, expected);
    HWY_DYNAMIC_DISPATCH(place_probes)(probes, space, places);
    for (int i = 0; i < probes.count; ++i) {
      const float per_light = probes.per_light(i);
      const Evidence own{(batch.by_cloud.at(i) + batch.by_others.at(i)) * per_light,
                         expected.at(i) * per_light, luminance(expected.at(i)) * per_light};
      const Vec3 cell = places.at(i) * (1 / size);
      const auto [entry, is_new] = numbers.try_emplace(
          SplineGrid::key_of({std::floor(cell.x), std::floor(cell.y), std::floor(cell.z)}),
          bins.size());
      Bin& bin = is_new ? bins.emplace_back() : bins[entry->second];
      const float weight = batch.weight[i];
      bin.evidence.add(own, weight);
      bin.place = bin.place + places.at(i) * weight;
      bin.weight += weight;
      squared_error += square(luminance(own.seen - own.expected) * weight);
      variance += own.variance * square(weight);
    }
  }
  for (Bin& bin : bins) {
    bin.place = bin.place * (1 / bin.weight);
    bin.evidence.variance *= static_cast<float>(squared_error / variance);
  }
  return bins;
}

/// Each node moves from 1 toward its own ratio as far as its noise allows, given how much the
/// ratios of this size really vary (empirical Bayes; Efron and Morris 1973).
SplineGrid fit_grid(std::span<const Bin> bins, double cell) {
  constexpr float kColorCaution = 25;  // Blotches of colour show more than those of brightness.
  SplineGrid grid{cell, {}};
  std::unordered_map<SplineGrid::Key, size_t> numbers;
  std::vector<std::pair<SplineGrid::Key, Evidence>> nodes;
  for (const Bin& bin : bins) {
    const SplineGrid::Stencil stencil = grid.stencil(bin.place);
    for (int n = 0; n < SplineGrid::kReach; ++n) {
      const auto [entry, is_new] = numbers.try_emplace(stencil.keys[n], nodes.size());
      if (is_new) nodes.emplace_back(stencil.keys[n], Evidence());
      nodes[entry->second].second.add(bin.evidence, stencil.weights[n]);
    }
  }
  double excess = 0;
  double power = 1e-30;
  for (const auto& [key, node] : nodes) {
    excess += square(luminance(node.seen - node.expected)) - node.variance;
    power += square(luminance(node.expected));
  }
  if (excess <= 0) return grid;
  for (const auto& entry : nodes) {
    const Evidence& node = entry.second;
    const float expected = luminance(node.expected);
    if (expected < 1e-12F) continue;
    const auto prior = static_cast<float>(node.variance / expected * power / excess);
    const float ratio = std::max((luminance(node.seen) + prior) / (expected + prior), 0.1F);
    const auto channel = [&](float Rgb::*c) {
      const float caution = kColorCaution * prior + 1e-3F * expected;
      const float at_ratio = node.expected.*c * std::max(luminance(node.seen), 0.0F) / expected;
      return ratio * (std::max(node.seen.*c, 0.0F) + caution) / (at_ratio + caution);
    };
    grid.set(entry.first, {channel(&Rgb::r), channel(&Rgb::g), channel(&Rgb::b)});
  }
  return grid;
}

void correct_bins(const SplineGrid& grid, std::span<Bin> bins) {
  Vec3Batch places{};
  RgbBatch factors;
  for (size_t first = 0; first < bins.size(); first += kBatchSize) {
    const auto count = static_cast<int>(std::min<size_t>(kBatchSize, bins.size() - first));
    for (int i = 0; i < kBatchSize; ++i) factors.set(i, {1, 1, 1});
    for (int i = 0; i < count; ++i) places.set(i, bins[first + i].place);
    grid.apply(places, count, factors);
    for (int i = 0; i < count; ++i) {
      Evidence& evidence = bins[first + i].evidence;
      evidence.expected = evidence.expected * factors.at(i);
      evidence.variance *= luminance(factors.at(i));
    }
  }
}

}  // namespace

DiffuseLight::DiffuseLight(std::span<const TrainingBatch> samples, double finest_rad,
                           double metres_per_rad, const ScaledMedium& layer, Vec3 eye_m)
    : regression_(samples, layer.fidelity),
      space_{metres_per_rad > 0 ? static_cast<float>(metres_per_rad) : median_distance_m(samples),
             metres_per_rad > 0, eye_m},
      anchor_m_(layer.medium.anchor_m) {
  constexpr double kCoarser = 2.2;
  std::vector<Bin> bins = bin_samples(samples, regression_, space_, finest_rad);
  for (auto level = static_cast<int>(std::log(1.5 / finest_rad) / std::log(kCoarser)); level >= 0;
       --level) {
    SplineGrid grid = fit_grid(bins, finest_rad * std::pow(kCoarser, level));
    if (grid.rows.empty()) continue;
    if (level > 0) correct_bins(grid, bins);
    corrections_.push_back(std::move(grid));
  }
}

void DiffuseLight::look(const Probes& probes, Vec3 anchor_m, RgbBatch& light) const {
  regression_.predict(probes, light);
  Vec3Batch places;
  ProbeSpace moved = space_;
  moved.eye_m = space_.eye_m + anchor_m - anchor_m_;
  HWY_DYNAMIC_DISPATCH(place_probes)(probes, moved, places);
  for (const SplineGrid& grid : corrections_) grid.apply(places, probes.count, light);
}

}  // namespace welkin
#endif
