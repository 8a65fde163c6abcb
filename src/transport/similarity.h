#pragma once

#include <array>

#include "media/medium.h"

namespace welkin {

/// 1 for a sun near the horizon, whose beam runs far along a layer, and 0 from 13 degrees up.
double sun_lowness(double sun_cos_zenith);

/// Voxels cost a fraction of what noise does to sample, which pays for a light that is more exact.
enum class Fidelity : uint8_t { kUsual, kClose };

/// A grey phase function whose forward peak has been levelled off. Elsewhere it keeps its shape.
struct TruncatedPhase {
  static constexpr int kEntries = 257;

  TruncatedPhase(const PhaseTable& phase, double highest_per_sr);

  double ceiling_per_sr;
  std::vector<double> shares;  ///< In the bins of optics/pattern.h.
  double mean_cosine = 0;
  std::array<float, kEntries> by_chord{};  ///< Its values, from a chord of 0 to one of 2.
  std::array<float, kEntries> cosines{};   ///< Its quantiles, from forward to back.
};

/// A cloud whose forward peak counts as unscattered light. What is left is a thinner medium with a
/// blunter phase function, in which light spreads alike in far fewer collisions (van de Hulst
/// 1974).
struct Similarity {
  Similarity(const Medium& medium, double sun_cos_zenith, Fidelity fidelity = Fidelity::kUsual);

  TruncatedPhase truncated;
  double peak = 0;             ///< The share of scattered light that is in the peak.
  float extinction_scale = 1;  ///< The extinction that is left, as a fraction.
  float albedo = 1;
  double sun_rise;  ///< The sine of the elevation that all this was chosen for.
};

}  // namespace welkin
