// The fifteen general skies of ISO 15469:2004 (CIE S 011), for daylight studies.
#pragma once

#include "core/batch.h"

namespace welkin {

struct CieSky {
  static constexpr int kCount = 15;

  int number = 1;
  double illuminance_lux = 10000;  ///< On a level surface. These skies have no sun's disc.
};

struct StandardSky {
  /// The ground is lit by this sky alone. Radiance is in units of `nits_per_unit`.
  StandardSky(const CieSky& sky, Vec3 toward_sun, Rgb ground_albedo, double nits_per_unit);

  void look(const RayBatch& rays, RgbBatch& color) const;

  // The standard's own symbols: the gradation with height, and the indicatrix round the sun.
  float a, b, c, d, e;
  Vec3 sun;
  float scale = 1;
  Rgb ground;
};

}  // namespace welkin
