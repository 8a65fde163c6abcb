// Turns a smooth body into a cloud, by moving its surface in and out with noise.
#pragma once

#include "media/medium.h"
#include "noise/texture.h"

namespace welkin {

/// A smooth body at each point of a batch.
struct Body {
  FloatBatch distance_m;  ///< Positive outside.
  FloatBatch ragged;      ///< From 0, for the billows of rising cloud, to 1, for torn wisps.
  FloatBatch edge_m;      ///< The density rises over this depth.
  FloatBatch gap_m;  ///< No step is longer, for a distance that was stretched to tame the noise.
};

struct Erosion {
  /// The surface moves out no further than this.
  [[nodiscard]] float reach_m() const { return 0.55F * cell_m * strength; }

  /// Takes the majorant as set, and as 0. Sets `inside` and `step_m`, scales `peak`, and uses up
  /// the body.
  void carve(const FieldPoints& points, Body& body, FieldValues& values) const;

  const NoiseVolume& noise;
  float cell_m;  ///< Of the coarsest octave.
  float strength;
  uint32_t seed;
  float time_s = 0;  ///< The noise rises through the body, so that its surface boils.
  /// If not null, how much each point's lengths have been magnified. The blur has not been.
  const FloatBatch* zoom = nullptr;
  float billows = 1;  ///< Less for a body that has buds of its own.
  float fray = 1;     ///< Of finer wisps against coarser.
  /// If not null, the share of each point's distance that is real.
  const FloatBatch* trust = nullptr;
  /// How far the coarsest noise moves the surface in on average, as it is seen. Tuned so that cloud
  /// hides as much at every footprint.
  float bite_cells = 0.105F;
};

}  // namespace welkin
