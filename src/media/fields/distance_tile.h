#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "core/batch.h"
#include "core/buffer.h"

namespace welkin {

/// z is the height above the cloud base. A ball may reach below that, where it is cut off.
struct Ball {
  Vec3 center_m;
  double radius_m = 0;  ///< Below 0 it is only a place that is near cloud.
};

/// For each point of a batch, the cell of a tile that holds it.
struct TileCells {
  alignas(64) std::array<uint32_t, kBatchSize> south, north;
  Vec3Batch fractions;

  void blend(int count, FloatBatch& distance_voxels) const;
};

/// The signed distance to the nearest ball, on a grid that repeats in x and y. Points are in voxels
/// along x and y, and in levels along z.
struct DistanceTile {
  static constexpr int kSurfaceCode = 80;
  static constexpr float kCodesPerVoxel = 16;
  static constexpr float kFurthestVoxels = (255 - kSurfaceCode) / kCodesPerVoxel;

  /// The side is a power of two, and the levels are whole blocks.
  DistanceTile(const std::vector<Ball>& balls, double side_m, double height_m, int side_voxels,
               int level_count);

  void look(const Vec3Batch& points, int count, FloatBatch& distance_voxels) const;

  /// For batches that mix tiles: the cell whose codes begin at this offset.
  void fetch(uint32_t offset, int i, TileCells& cells) const {
    std::memcpy(&cells.south[i], &codes[offset], sizeof(uint32_t));
    std::memcpy(&cells.north[i], &codes[offset + row_bytes], sizeof(uint32_t));
  }

  int side;
  int levels;
  float level_voxels;
  uint32_t row_bytes;
  /// By y, x and z. Each code is followed by that of its neighbour in x, so that four bytes hold a
  /// face of a cell and a lookup is two loads. The first row is repeated after the last.
  Buffer<uint8_t> codes;
};

}  // namespace welkin
