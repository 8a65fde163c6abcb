// Kernels work on batches of rays, one array for each component, so that each stage of a pixel can
// live in a file of its own and still be called only once for hundreds of rays.
#pragma once

#include <optional>

#include "core/block.h"
#include "core/color.h"
#include "core/math.h"

namespace welkin {

inline constexpr int kBatchSize = 256;

/// A batch laid out as a square.
inline constexpr int kPatchSide = 16;
static_assert(kPatchSide * kPatchSide == kBatchSize);

/// Further than any ray goes.
inline constexpr float kFarM = 1e12F;

using FloatBatch = Floats<kBatchSize>;

struct Vec3Batch {
  FloatBatch x, y, z;

  void set(int i, Vec3 v) {
    x[i] = static_cast<float>(v.x);
    y[i] = static_cast<float>(v.y);
    z[i] = static_cast<float>(v.z);
  }
  [[nodiscard]] Vec3 at(int i) const { return {x[i], y[i], z[i]}; }
};

struct RgbBatch {
  FloatBatch r, g, b;

  void set(int i, Rgb color) {
    r[i] = color.r;
    g[i] = color.g;
    b[i] = color.b;
  }
  [[nodiscard]] Rgb at(int i) const { return {r[i], g[i], b[i]}; }
};

/// Points on rays from the eye. Only the first `count` are in use.
struct RayPoints {
  Vec3Batch direction{};
  FloatBatch distance_m{};
  FloatBatch opacity{};  ///< Of what is there. Lookups skip the points where it is 0.
  int count = 0;
};

/// The rays of an orthographic camera have no eye in common, and no ground stops them.
struct ParallelRays {
  Vec3Batch origin_m;
  float length_m = 0;
  float footprint_m = 0;
};

/// Unit directions from the eye; under the plane camera, points on the plane z = 0.
struct RayBatch : Vec3Batch {
  /// The width of one sample: radians, or metres under the plane camera. Finer detail is filtered
  /// out. 0 asks for point samples.
  float footprint = 0;
  std::optional<ParallelRays> parallel = {};  ///< Then `footprint` is 0, since they do not spread.

  [[nodiscard]] Vec3 origin_m(int i, Vec3 eye_m) const {
    return parallel ? parallel->origin_m.at(i) : eye_m;
  }
  [[nodiscard]] float start_footprint_m() const { return parallel ? parallel->footprint_m : 0; }
};

}  // namespace welkin
