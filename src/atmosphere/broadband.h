// From the visible light that is rendered to all of the sun's power, as a pyranometer measures it.
#pragma once

#include "atmosphere/air_medium.h"

namespace welkin {

inline constexpr std::array kBroadbandNm{300, 4000};

/// W/m2 of that band for each lux, under a clear sky: one over the luminous efficacy.
struct WattsPerLumen {
  double direct = 0;
  double diffuse = 0;  ///< On a level surface.
  double global = 0;   ///< Likewise, for both together.
};

/// The air also holds the water vapour and the mixed gases of the US Standard Atmosphere, which
/// absorb only in the infrared.
WattsPerLumen watts_per_lumen(const AirMedium& medium, double altitude_m, double sun_cos_zenith);

}  // namespace welkin
