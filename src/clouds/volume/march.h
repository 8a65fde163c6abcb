// Optical depth along straight lines through a layer. Every fast method is built on this.
#pragma once

#include <limits>

#include "clouds/volume/volume.h"

namespace welkin {

/// The ground does not stop a flight; its `end_m` must.
struct Flights {
  Vec3Batch origin_m{};
  Vec3Batch direction{};
  FloatBatch start_m{};
  FloatBatch end_m{};        ///< A march that stops early lowers this to where it stopped.
  FloatBatch footprint_m{};  ///< At the origin.
  FloatBatch limit{};        ///< The march stops when `depth` reaches this.
  FloatBatch depth{};        ///< The march adds to this,
  FloatBatch moment_m{};     ///< and the same times its distance to this.
  int count = 0;

  /// One from the origin on, for ever.
  void add(Vec3 from_m, Vec3 toward, float depth_limit) {
    origin_m.set(count, from_m);
    direction.set(count, toward);
    end_m[count] = kFarM;
    limit[count++] = depth_limit;
  }
};

struct Stride {
  float footprint_per_m = 0;  ///< The footprint's growth along the flight. It sets the least step.
  /// If not 0, a flight also stops this far past the first cloud, and this share of its distance.
  float span_m = 0;
  float span_share = 0;
  float widest_m = kFarM;                            ///< The footprint grows no further.
  int most_steps = std::numeric_limits<int>::max();  ///< A flight also stops after so many.
};

/// `extinction_per_m` stands for the volume's own.
void march(const CloudVolume& volume, float extinction_per_m, const Stride& stride,
           Flights& flights);

}  // namespace welkin
