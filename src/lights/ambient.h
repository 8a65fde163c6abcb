#pragma once

#include <array>
#include <vector>

#include "camera/engine.h"
#include "core/color.h"
#include "lights/sky_rule.h"

namespace welkin {

/// The sky without the sun's disc, as an engine's ambient light and fog. Colours have the unit of
/// the pixels.
struct Ambient {
  double irradiance = 0;  ///< Luminous, on a level surface.
  /// Of radiance, in the orthonormal real basis whose members are positive multiples of
  /// 1, y, z, x, xy, yz, 3z^2 - 1, xz and x^2 - y^2.
  std::array<Rgb, 9> harmonics{};
  Rgb fog_color;  ///< The mean just above the level.
};

/// What is seen toward each node of a rule.
struct SkySamples {
  std::vector<SkyNode> nodes;
  std::vector<Rgb> radiance = {};
};

/// The harmonics are in `axes`.
Ambient integrate_ambient(const SkySamples& sky, const Axes& axes);

}  // namespace welkin
