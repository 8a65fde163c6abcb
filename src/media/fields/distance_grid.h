// The signed distance to a union of balls, while balls are still being added.
#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "core/math.h"

namespace welkin {

/// z is the height above the cloud base. A ball may reach below that, where it is cut off.
struct Ball {
  Vec3 center_m;
  double radius_m = 0;  ///< Below 0 it is only a place that is near cloud.
};

/// It repeats in x and y. Lengths are in voxels, but for those that it is made with.
struct DistanceGrid {
  static constexpr int kSurfaceCode = 80;
  static constexpr float kCodesPerVoxel = 16;
  static constexpr float kFurthestVoxels = (255 - kSurfaceCode) / kCodesPerVoxel;

  /// The side is a power of two, and the levels are whole blocks.
  DistanceGrid(std::vector<Ball> balls, double side_m, double height_m, int side_voxels,
               int level_count);

  /// Sets the distances close round the balls. `spread` does the rest.
  void add(const std::vector<Ball>& balls);

  /// Carries distances outward in straight and diagonal steps, which make them up to a tenth long.
  void spread();

  [[nodiscard]] double distance(Vec3 point) const;

  [[nodiscard]] size_t offset_of(int x, int y) const {
    const unsigned wrap = side - 1U;
    return (size_t{y & wrap} * side + (x & wrap)) * levels;
  }

  int side;
  int levels;
  float level_voxels;
  Buffer<uint8_t> codes;  ///< By y, x and z.
};

}  // namespace welkin
