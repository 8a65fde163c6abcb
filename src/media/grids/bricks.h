// One level of detail of a grid, laid out for lookups by SIMD lanes.
#pragma once

#include "media/grids/leaves.h"

namespace welkin {

/// A brick spans 8 voxels each way and repeats the first of the next, so that a lookup needs no
/// other. A dense table finds it, through `depth` tiers of 8x8x8 nodes if the grid is too wide.
struct Bricks {
  static constexpr int kSide = kLeafSide + 1;
  static constexpr int kCodes = kSide * kSide * kSide;
  static constexpr int kNodeSide = 8;

  /// Densities are shares of `unit`, which no voxel exceeds. Throws `Error` if they do not fit.
  Bricks(const Leaves& leaves, float unit);

  /// In voxels: the side of the table's cells.
  [[nodiscard]] int cell_side() const { return kLeafSide << (3 * depth); }

  Index3 low{};    ///< The table's first voxel.
  Index3 cells{};  ///< The table's size. Its outermost bricks are empty.
  int depth = 0;
  /// The table and then the nodes. An entry is the number of a node or of a brick, or else minus
  /// the number of cells to the nearest that may hold any cloud, along the axis where that is most.
  std::vector<uint32_t> entries;
  uint32_t first_node = 0;
  std::vector<uint32_t> offsets;  ///< Of each brick's codes, in bytes. Even bricks share theirs.
  /// The high half is what a full code stands for, and the low half is the most that the brick or
  /// its neighbours hold.
  std::vector<uint32_t> ranges;
  Buffer<uint16_t> codes;
};

}  // namespace welkin
