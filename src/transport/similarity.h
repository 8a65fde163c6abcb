#pragma once

#include "clouds/volume/volume.h"

namespace welkin {

/// 1 for a sun near the horizon, whose beam runs far along a layer, and 0 from 13 degrees up.
double sun_lowness(double sun_cos_zenith);

/// A cloud whose forward peak counts as unscattered light. What is left is a thinner medium with a
/// blunter phase function, in which light spreads alike in far fewer collisions (van de Hulst
/// 1974).
struct Similarity {
  Similarity(const CloudVolume& volume, double sun_cos_zenith);

  PhaseSampler blunt;
  double peak = 0;     ///< The share of scattered light that is in the peak.
  float thinning = 1;  ///< The extinction that is left, as a fraction.
  float albedo = 1;
};

}  // namespace welkin
