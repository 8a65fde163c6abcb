// Sparse voxels as they are read and filtered, before they become bricks.
#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/buffer.h"
#include "media/grids/voxel_stream.h"

namespace welkin {

inline constexpr float kFullCode = 65535;

struct VoxelRange {
  float least;
  float most;
};

/// None is negative.
VoxelRange range_of(std::span<const float> values);

/// As shares of `full`, in 16 bits.
void encode_voxels(std::span<const float> values, float full, uint16_t* codes);

/// Leaves of 8x8x8 voxels, each in 16 bits of its own largest value.
class Leaves {
 public:
  struct Leaf {
    Index3 place{};
    float most = 0;
    const uint16_t* codes = nullptr;  ///< Null if it is even.
  };

  /// Memory is set aside for so many, but is touched only as they come.
  explicit Leaves(size_t capacity) : codes_(capacity * kLeafVoxels) {}

  /// May be called on any threads.
  [[nodiscard]] Leaf encode(Index3 place, const LeafValues& values);

  /// Passes over one that is clear.
  void add(const Leaf& leaf);

  [[nodiscard]] const std::vector<Leaf>& all() const { return leaves_; }

  /// A cube of `side` voxels each way from `first` on. The last axis runs fastest.
  void copy_block(Index3 first, int side, std::span<float> block) const;

  /// In order, the leaves of a grid whose voxel j depends on this one's voxels from
  /// `stride` j - `before` to `stride` j + `after`.
  [[nodiscard]] std::vector<Index3> reach(int stride, int before, int after) const;

  /// With half as many voxels each way. Voxel j lies on this grid's voxel 2j.
  [[nodiscard]] Leaves halved() const;

  /// By a binomial filter whose standard deviation is one voxel.
  [[nodiscard]] Leaves blurred() const;

 private:
  [[nodiscard]] Leaves filtered(int stride, std::span<const float> taps) const;

  std::vector<Leaf> leaves_;
  std::unordered_map<uint64_t, uint32_t> numbers_;
  Buffer<uint16_t> codes_;
  size_t used_ = 0;
};

/// Tells places apart that are less than 2^21 from one another.
inline uint64_t key_of_place(Index3 place) {
  constexpr uint64_t kMask = (1U << 21U) - 1;
  return (place[0] & kMask) << 42U | (place[1] & kMask) << 21U | (place[2] & kMask);
}

/// `parallel_for` over many small tasks.
void for_each_leaf(size_t count, const std::function<void(size_t)>& body);

}  // namespace welkin
