// Rays through a hexagonal prism of ice, whose axis is z.
#pragma once

#include <array>
#include <vector>

#include "core/math.h"
#include "core/random.h"

namespace welkin {

/// A part of a ray that leaves.
struct PrismExit {
  Vec3 direction;
  Vec3 per_index;  ///< How the direction changes with the refractive index.
  double energy;
  int reflections;
};

struct Prism {
  double length;         ///< Along the axis, over the width between opposite corners.
  double roughness = 0;  ///< Each meeting with a face tilts it by up to this slope.

  static double index();  ///< At which rays are traced: that of green light.

  /// Splits a ray at every face until little is left. `spot`, in the unit square, picks where it
  /// enters. The energies sum to about the area that the prism shows to it.
  void trace(Vec3 direction, Vec2 spot, RandomSequence& random,
             std::vector<PrismExit>& exits) const;
};

/// Point `i` of a sequence that fills four dimensions evenly: multiples of the powers of the root
/// of x^5 = x + 1.
std::array<double, 4> even_point(int i);

}  // namespace welkin
