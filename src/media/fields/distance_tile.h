#pragma once

#include <cstdint>
#include <cstring>

#include "core/batch.h"
#include "media/fields/distance_grid.h"

namespace welkin {

/// For each point of a batch, the cell of a tile that holds it.
struct TileCells {
  alignas(64) std::array<uint32_t, kBatchSize> south, north;
  Vec3Batch fractions;

  void blend(int count, FloatBatch& distance_voxels) const;
};

/// A finished grid, laid out for lookups. Points are in voxels along x and y, and in levels along
/// z.
struct DistanceTile {
  explicit DistanceTile(const DistanceGrid& grid);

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
