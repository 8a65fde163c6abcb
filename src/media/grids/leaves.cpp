#include "media/grids/leaves.h"

#include <algorithm>
#include <atomic>
#include <unordered_set>

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/grids/leaves.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// There are more values than lanes. The last vector overlaps the one before it.
VoxelRange find_voxel_range(std::span<const float> values) {
  Float least = load(&values[values.size() - kLanes]);
  Float most = least;
  for (size_t i = 0; i + kLanes <= values.size(); i += kLanes) {
    least = min(least, load(&values[i]));
    most = max(most, load(&values[i]));
  }
  std::array<float, kLanes> lows, highs;
  store(least, lows.data());
  store(most, highs.data());
  return {std::ranges::min(lows), std::ranges::max(highs)};
}

void write_voxel_codes(std::span<const float> values, float full, uint16_t* codes) {
  std::array<uint32_t, kLanes> wide;
  for (size_t next = 0; next < values.size(); next += kLanes) {
    const size_t i = std::min(next, values.size() - kLanes);
    store(to_uint(mul_add(load(&values[i]) / full, kFullCode, 0.5F)), wide.data());
    std::ranges::copy(wide, codes + i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(find_voxel_range);
HWY_EXPORT(write_voxel_codes);

namespace {

constexpr int kWidestBlock = 17;
using FilterBlock = std::array<float, size_t{kWidestBlock} * kWidestBlock * kWidestBlock>;

int32_t floor_divide(int64_t count, int size) {
  return static_cast<int32_t>((count < 0 ? count - size + 1 : count) / size);
}

/// Calls `visit` with each place from `low` to `high`, both included.
void for_each_place(Index3 low, Index3 high, const auto& visit) {
  for (int32_t x = low[0]; x <= high[0]; ++x) {
    for (int32_t y = low[1]; y <= high[1]; ++y) {
      for (int32_t z = low[2]; z <= high[2]; ++z) visit(Index3{x, y, z});
    }
  }
}

/// Filters the first axis down to a leaf's side, and makes it the last.
void filter_first_axis(const FilterBlock& from, int rest, int stride, std::span<const float> taps,
                       FilterBlock& to) {
  for (int j = 0; j < kLeafSide; ++j) {
    for (int i = 0; i < rest; ++i) {
      float sum = 0;
      for (int k = 0; k < std::ssize(taps); ++k) sum += taps[k] * from[(stride * j + k) * rest + i];
      to[i * kLeafSide + j] = sum;
    }
  }
}

}  // namespace

VoxelRange range_of(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(find_voxel_range)(values);
}

void encode_voxels(std::span<const float> values, float full, uint16_t* codes) {
  HWY_DYNAMIC_DISPATCH(write_voxel_codes)(values, full, codes);
}

void for_each_leaf(size_t count, const std::function<void(size_t)>& body) {
  constexpr size_t kLeavesInTask = 128;
  parallel_for(static_cast<int>((count + kLeavesInTask - 1) / kLeavesInTask), [&](int task) {
    for (size_t i = task * kLeavesInTask; i < std::min((task + 1) * kLeavesInTask, count); ++i)
      body(i);
  });
}

Leaves::Leaf Leaves::encode(Index3 place, const LeafValues& values) {
  const auto [least, most] = range_of(values);
  if (least == most) return {place, most};
  uint16_t* codes = &codes_[std::atomic_ref(used_).fetch_add(kLeafVoxels)];
  encode_voxels(values, most, codes);
  return {place, most, codes};
}

void Leaves::add(const Leaf& leaf) {
  if (leaf.most > 0 && numbers_.emplace(key_of_place(leaf.place), leaves_.size()).second)
    leaves_.push_back(leaf);
}

void Leaves::copy_block(Index3 first, int side, std::span<float> block) const {
  std::fill_n(block.begin(), side * side * side, 0.0F);
  const auto leaf_of = [&](int offset) {
    return Index3{floor_divide(first[0] + offset, kLeafSide),
                  floor_divide(first[1] + offset, kLeafSide),
                  floor_divide(first[2] + offset, kLeafSide)};
  };
  for_each_place(leaf_of(0), leaf_of(side - 1), [&](Index3 place) {
    const auto number = numbers_.find(key_of_place(place));
    if (number == numbers_.end()) return;
    const Leaf& leaf = leaves_[number->second];
    const float per_code = leaf.most / kFullCode;
    Index3 shift, low, high;
    for (int axis = 0; axis < 3; ++axis) {
      shift[axis] = place[axis] * kLeafSide - first[axis];
      low[axis] = std::max(-shift[axis], 0);
      high[axis] = std::min(side - shift[axis], kLeafSide) - 1;
    }
    const int length = high[2] - low[2] + 1;
    for_each_place(low, {high[0], high[1], low[2]}, [&](Index3 v) {
      float* to = &block[((v[0] + shift[0]) * side + v[1] + shift[1]) * side + v[2] + shift[2]];
      if (leaf.codes == nullptr) return void(std::fill_n(to, length, leaf.most));
      const uint16_t* from = &leaf.codes[(v[0] * kLeafSide + v[1]) * kLeafSide + v[2]];
      const auto decode = [per_code](uint16_t code) { return per_code * static_cast<float>(code); };
      // A length that is known lets the compiler use vectors.
      length == kLeafSide ? std::transform(from, from + kLeafSide, to, decode)
                          : std::transform(from, from + length, to, decode);
    });
  });
}

std::vector<Index3> Leaves::reach(int stride, int before, int after) const {
  std::vector<Index3> places;
  std::unordered_set<uint64_t> known;
  for (const Leaf& leaf : leaves_) {
    Index3 low, high;
    for (int axis = 0; axis < 3; ++axis) {
      const int64_t first = int64_t{leaf.place[axis]} * kLeafSide;
      low[axis] = floor_divide(first - after + stride - 1, stride * kLeafSide);
      high[axis] = floor_divide(first + kLeafSide - 1 + before, stride * kLeafSide);
    }
    for_each_place(low, high, [&](Index3 place) {
      if (known.insert(key_of_place(place)).second) places.push_back(place);
    });
  }
  std::ranges::sort(places);
  return places;
}

Leaves Leaves::filtered(int stride, std::span<const float> taps) const {
  const auto radius = static_cast<int>(taps.size() / 2);
  const int side = stride * (kLeafSide - 1) + 2 * radius + 1;
  const std::vector<Index3> places = reach(stride, radius, radius);
  Leaves result(places.size());
  std::vector<Leaf> made(places.size());
  for_each_leaf(places.size(), [&](size_t i) {
    Index3 first = places[i];
    for (int32_t& voxel : first) voxel = voxel * kLeafSide * stride - radius;
    FilterBlock block, turned;
    copy_block(first, side, block);
    const auto [least, most] = range_of(std::span(block).first(size_t{1} * side * side * side));
    made[i] = {places[i], most};
    if (least == most) return;
    filter_first_axis(block, side * side, stride, taps, turned);
    filter_first_axis(turned, side * kLeafSide, stride, taps, block);
    filter_first_axis(block, kLeafSide * kLeafSide, stride, taps, turned);
    LeafValues values;
    std::copy_n(turned.begin(), kLeafVoxels, values.begin());
    made[i] = result.encode(places[i], values);
  });
  for (const Leaf& leaf : made) result.add(leaf);
  return result;
}

Leaves Leaves::halved() const { return filtered(2, std::array{0.25F, 0.5F, 0.25F}); }

Leaves Leaves::blurred() const {
  return filtered(1, std::array{0.0625F, 0.25F, 0.375F, 0.25F, 0.0625F});
}

}  // namespace welkin
#endif
