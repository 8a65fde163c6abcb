// Optical depth along straight lines through a medium. Every fast method is built on this.
#pragma once

#include <limits>
#include <span>

#include "media/medium.h"

namespace welkin {

/// The ground does not stop a segment; its `end_m` must.
struct RaySegments {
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

/// Limits for light that goes straight through. The sun's disc is a hundred thousand times as
/// bright as the cloud before it, so it shows long after its light on the ground has gone.
inline constexpr float kDiscDepthLimit = 30;
inline constexpr float kShadowDepthLimit = 8;

struct StepControl {
  float footprint_per_m = 0;  ///< The footprint's growth along the segment. It sets the least step.
  /// If not 0, a segment also stops this far past the first cloud, and this share of its
  /// distance; and its moment takes the distance of the middle of what is seen.
  float span_m = 0;
  float span_share = 0;
  float widest_m = kFarM;                            ///< The footprint grows no further.
  int most_steps = std::numeric_limits<int>::max();  ///< One batch also stops after so many.
  float blur_m = 0;                                  ///< See `FieldPoints`.
  float margin_m = 0;  ///< Widens a box at its sides, which would cut a blurred edge off.
  /// The field leaves out detail as for a footprint this many times as wide.
  float coarseness = 1;
  float longest_m = kFarM;  ///< However wide the footprint is, it asks for no longer step.
};

/// `extinction_per_m` stands for the medium's own.
void march(const Medium& medium, float extinction_per_m, const StepControl& stepping,
           RaySegments& segments);

/// Many batches keep the lanes fuller than one, while the longest segments finish.
void march(const Medium& medium, float extinction_per_m, const StepControl& stepping,
           std::span<RaySegments> batches);

/// The field where each segment starts, if its step is above 0. That saves sampling it there.
struct Footholds {
  FloatBatch inside{};
  FloatBatch peak{};
  FloatBatch step_m{};
};

/// With footholds for each batch. A segment that stops early leaves the one where it stopped.
void march(const Medium& medium, float extinction_per_m, const StepControl& stepping,
           std::span<RaySegments> batches, std::span<Footholds> footholds);

/// Is told of a segment that has stopped early. To send it on from there, it sets the segment's
/// limit and footprint, clears its depth and moment, restores its end, and returns its next span.
using Resume = std::function<std::optional<float>(int segment)>;

void march(const Medium& medium, float extinction_per_m, const StepControl& stepping,
           RaySegments& segments, const Resume& resume);

/// After marching. A segment that has reached its limit lets nothing through.
FloatBatch transmittance_of(const RaySegments& segments);

}  // namespace welkin
