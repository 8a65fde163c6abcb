#include "transport/similarity.h"

namespace welkin {
namespace {

// The least that kept cumulus within 5% of the reference, under a high sun and at sunset.
constexpr double kHighSunAsymmetry = 0.6;
constexpr double kLowSunAsymmetry = 0.78;
// About that of droplets. Any less shows in the rim of a cloud before the sun.
constexpr double kCloseAsymmetry = 0.85;

double mean_cosine(const PhaseLobes& lobes) { return legendre_moments(lobes, 2)[1]; }

/// Thick cloud forgets the shape of the phase function, but a thin layer shows it.
PhaseLobes truncated_lobes(const Medium& medium, double sun_cos_zenith, Fidelity fidelity) {
  // Even a small turn takes a low sun's light out of the layer.
  const double thick_asymmetry =
      fidelity == Fidelity::kClose
          ? kCloseAsymmetry
          : std::lerp(kHighSunAsymmetry, kLowSunAsymmetry, sun_lowness(sun_cos_zenith));

  constexpr double kThinDepth = 12;
  if (medium.extinction_per_m * medium.bounds.height_m() <= kThinDepth) return medium.phase->smooth;
  return {std::min(medium.phase->mean_cosine, thick_asymmetry)};
}

}  // namespace

double sun_lowness(double sun_cos_zenith) {
  constexpr double kLowSine = 0.0595;
  constexpr double kHighSine = 0.2295;
  return std::clamp((kHighSine - std::abs(sun_cos_zenith)) / (kHighSine - kLowSine), 0.0, 1.0);
}

Similarity::Similarity(const Medium& medium, double sun_cos_zenith, Fidelity fidelity)
    : truncated(truncated_lobes(medium, sun_cos_zenith, fidelity)),
      peak(std::max(0.0, 1 - (1 - medium.phase->mean_cosine) / (1 - mean_cosine(truncated.lobes)))),
      extinction_scale(static_cast<float>(1 - medium.albedo * peak)),
      albedo(static_cast<float>(medium.albedo * (1 - peak) / extinction_scale)),
      sun_rise(sun_cos_zenith) {}

}  // namespace welkin
