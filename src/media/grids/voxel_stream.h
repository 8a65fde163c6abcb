// What passes between the library and its converter, the one program that links OpenVDB. A stream
// holds grids, each a `GridHeader` and then its leaves. Both ends come from one build.
#pragma once

#include <array>
#include <cstdint>

namespace welkin {

inline constexpr int kVoxelStreamDescriptor = 3;
/// The converter's exit status when what it printed is a message for the user.
inline constexpr int kConverterRefused = 2;

/// The name that stands for a file's only fog volume, if no grid has it.
inline constexpr const char* kUsualGridName = "density";

// Limits on the grids of one name in one file, together.
inline constexpr int64_t kMostActiveVoxels = 500'000'000;
inline constexpr int64_t kMostLeaves = 1'200'000;
inline constexpr int64_t kMostVoxelsAcross = 1'000'000;
inline constexpr int kMostGridsOfOneName = 64;

inline constexpr int kLeafSide = 8;
inline constexpr int kLeafVoxels = kLeafSide * kLeafSide * kLeafSide;

using Index3 = std::array<int32_t, 3>;
using LeafValues = std::array<float, kLeafVoxels>;  ///< The last axis runs fastest.

struct GridHeader {
  /// In the file's world space: the steps along the three axes, and the middle of voxel 0.
  std::array<std::array<double, 3>, 4> world_from_index{};
  Index3 low{};   ///< The first active voxel along each axis,
  Index3 high{};  ///< and the last.
  int64_t leaves = 0;
};

/// `LeafValues` follow unless it is even. None is negative.
struct LeafHeader {
  Index3 leaf{};  ///< Its first voxel, over `kLeafSide`.
  float even_value = -1;

  [[nodiscard]] bool is_even() const { return even_value >= 0; }
};

}  // namespace welkin
