#include "transport/similarity.h"

namespace welkin {
namespace {

double mean_cosine(const PhaseLobes& lobes) { return legendre_moments(lobes, 2)[1]; }

/// Thick cloud forgets the shape of the phase function, but a thin layer shows it.
PhaseLobes blunted(const CloudVolume& volume, double sun_cos_zenith) {
  // Even a small turn takes a low sun's light out of the layer.
  const double thick_asymmetry = std::lerp(0.6, 0.78, sun_lowness(sun_cos_zenith));
  constexpr double kThinAsymmetry = 0.85;
  const PhaseLobes lobes = lobes_of(volume.phase);
  // Paths are cheap in a smooth layer.
  const double thin_depth = volume.is_smooth ? 100 : 12;
  if (volume.extinction_per_m * (volume.top_m - volume.base_m) > thin_depth) {
    return {std::min(mean_cosine(lobes), thick_asymmetry)};
  }
  if (std::holds_alternative<MiePhase>(volume.phase)) return {0, lobes.g2, lobes.alpha, 1};
  return {std::min(lobes.g1, kThinAsymmetry), std::min(lobes.g2, kThinAsymmetry), lobes.alpha,
          lobes.share2};
}

}  // namespace

double sun_lowness(double sun_cos_zenith) {
  return std::clamp(1.35 - std::abs(sun_cos_zenith) / 0.17, 0.0, 1.0);
}

Similarity::Similarity(const CloudVolume& volume, double sun_cos_zenith)
    : blunt(blunted(volume, sun_cos_zenith)),
      peak(std::max(
          0.0, 1 - (1 - mean_cosine(lobes_of(volume.phase))) / (1 - mean_cosine(blunt.lobes)))),
      thinning(static_cast<float>(1 - volume.albedo * peak)),
      albedo(static_cast<float>(volume.albedo * (1 - peak) / thinning)) {}

}  // namespace welkin
