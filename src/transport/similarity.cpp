#include "transport/similarity.h"

namespace welkin {
namespace {

/// A higher ceiling is more exact, but paths then collide more often and find the sun less easily.
double ceiling_for(double sun_cos_zenith, Fidelity fidelity) {
  // Each was tuned for the least error against the reference.
  constexpr double kUnderHighSun = 0.7;
  constexpr double kUnderLowSun = 3;  // Even a small turn takes its light out of the layer.
  constexpr double kWhenClose = 8;
  if (fidelity == Fidelity::kClose) return kWhenClose;
  return std::lerp(kUnderHighSun, kUnderLowSun, sun_lowness(sun_cos_zenith));
}

}  // namespace

double sun_lowness(double sun_cos_zenith) {
  constexpr double kLowSine = 0.0595;
  constexpr double kHighSine = 0.2295;
  return std::clamp((kHighSine - std::abs(sun_cos_zenith)) / (kHighSine - kLowSine), 0.0, 1.0);
}

TruncatedPhase::TruncatedPhase(const PhaseTable& phase, double highest_per_sr)
    : ceiling_per_sr(highest_per_sr), shares(kAngleBins) {
  const std::vector<double>& edges = bin_edge_cosines();
  double total = 0;
  for (int bin = 0; bin < kAngleBins; ++bin) {
    const double cosine = (edges[bin] + edges[bin + 1]) / 2;
    const double value = phase.at(cosine);
    // A corner would show as a ring round the sun.
    const double excess = std::sqrt(std::sqrt(1 + square(square(value / ceiling_per_sr))));
    total += shares[bin] = value / excess * bin_solid_angle_sr(bin);
    mean_cosine += shares[bin] * cosine;
  }
  mean_cosine /= total;
  for (double& share : shares) share /= total;
  const AngleTable table(shares);
  for (int i = 0; i < kEntries; ++i) {
    const double share = i / (kEntries - 1.0);
    by_chord[i] = static_cast<float>(table.at(1 - 2 * square(share)));
    cosines[i] = static_cast<float>(table.sample_cosine(std::min(share, 1 - 1e-9)));
  }
}

Similarity::Similarity(const Medium& medium, double sun_cos_zenith, Fidelity fidelity)
    : truncated(*medium.phase, ceiling_for(sun_cos_zenith, fidelity)),
      peak(std::max(0.0, 1 - (1 - medium.phase->mean_cosine) / (1 - truncated.mean_cosine))),
      extinction_scale(static_cast<float>(1 - medium.albedo * peak)),
      albedo(static_cast<float>(medium.albedo * (1 - peak) / extinction_scale)),
      sun_rise(sun_cos_zenith) {}

}  // namespace welkin
