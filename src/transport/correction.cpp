#include "transport/correction.h"

#include <span>

namespace welkin {
namespace {

using Bin = EvidenceBins::Bin;

/// Each node moves from 1 toward its own ratio as far as its noise allows, given how much the
/// ratios of this size really vary (empirical Bayes; Efron and Morris 1973).
SplineGrid fit_grid(std::span<const Bin> bins, double cell, float color_caution) {
  // The spline averages its nodes once more, so each may trust its own evidence further.
  constexpr float kShrinking = 0.35F;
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
    const float kept = kShrinking * prior;
    const float ratio = std::max((luminance(node.seen) + kept) / (expected + kept), 0.1F);
    const auto channel = [&](float Rgb::*c) {
      const float caution = color_caution * prior + 1e-3F * expected;
      const float at_ratio = node.expected.*c * std::max(luminance(node.seen), 0.0F) / expected;
      return ratio * (std::max(node.seen.*c, 0.0F) + caution) / (at_ratio + caution);
    };
    grid.set(entry.first, {channel(&Rgb::r), channel(&Rgb::g), channel(&Rgb::b)});
  }
  return grid;
}

void correct_bins(const SplineGrid& grid, std::span<Bin> bins) {
  Vec3Batch places{};
  for (size_t first = 0; first < bins.size(); first += kBatchSize) {
    const auto count = static_cast<int>(std::min<size_t>(kBatchSize, bins.size() - first));
    RgbBatch factors = unit_factors();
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

void EvidenceBins::add(Vec3 place, Rgb seen, Rgb expected, float weight) {
  const Vec3 cell = place * (1 / finest_cell_);
  const auto [entry, is_new] = numbers_.try_emplace(
      SplineGrid::key_of({std::floor(cell.x), std::floor(cell.y), std::floor(cell.z)}),
      sums_.size());
  Bin& bin = is_new ? sums_.emplace_back() : sums_[entry->second];
  bin.evidence.add({seen, expected, luminance(expected)}, weight);
  bin.place = bin.place + place * weight;
  bin.weight += weight;
  squared_error_ += square(luminance(seen - expected) * weight);
  variance_ += luminance(expected) * square(weight);
}

std::vector<Bin> EvidenceBins::bins() const {
  std::vector<Bin> bins = sums_;
  for (Bin& bin : bins) {
    bin.place = bin.place * (1 / bin.weight);
    bin.evidence.variance *= static_cast<float>(squared_error_ / variance_);
  }
  return bins;
}

Correction::Correction(const EvidenceBins& evidence, float color_caution) {
  constexpr double kCoarser = 2.2;
  const double finest = evidence.finest_cell();
  std::vector<Bin> bins = evidence.bins();
  for (auto level = static_cast<int>(std::log(1.5 / finest) / std::log(kCoarser)); level >= 0;
       --level) {
    SplineGrid grid = fit_grid(bins, finest * std::pow(kCoarser, level), color_caution);
    if (grid.rows.empty()) continue;
    if (level > 0) correct_bins(grid, bins);
    grids_.push_back(std::move(grid));
  }
}

void Correction::apply(const Vec3Batch& places, int count, RgbBatch& colors) const {
  for (const SplineGrid& grid : grids_) grid.apply(places, count, colors);
}

}  // namespace welkin
