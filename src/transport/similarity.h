#pragma once

#include "media/medium.h"

namespace welkin {

/// 1 for a sun near the horizon, whose beam runs far along a layer, and 0 from 13 degrees up.
double sun_lowness(double sun_cos_zenith);

/// Voxels cost a fraction of what noise does to sample, which pays for a light that is more exact.
enum class Fidelity : uint8_t { kUsual, kClose };

/// A cloud whose forward peak counts as unscattered light. What is left is a thinner medium with a
/// blunter phase function, in which light spreads alike in far fewer collisions (van de Hulst
/// 1974).
struct Similarity {
  Similarity(const Medium& medium, double sun_cos_zenith, Fidelity fidelity = Fidelity::kUsual);

  PhaseSampler truncated;
  double peak = 0;             ///< The share of scattered light that is in the peak.
  float extinction_scale = 1;  ///< The extinction that is left, as a fraction.
  float albedo = 1;
  double sun_rise;  ///< The sine of the elevation that all this was chosen for.
};

}  // namespace welkin
