#include "media/grids/bricks.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "welkin/error.h"

namespace welkin {
namespace {

constexpr int kNodeEntries = Bricks::kNodeSide * Bricks::kNodeSide * Bricks::kNodeSide;
constexpr int64_t kMostTableCells = 1 << 22;
constexpr size_t kMostNodes = 1 << 18;
constexpr size_t kMostBricks = 1'450'000;  // A gather reaches 2 GB.
constexpr auto kNoEntry = static_cast<uint32_t>(-1);

[[noreturn]] void fail_as_scattered(size_t most, std::string_view what) {
  throw Error(
      fmt::format("expected voxels that fit in {} {}; these are too scattered", most, what));
}

/// Gives each empty cell minus its Chebyshev distance from the others, in two sweeps (Rosenfeld and
/// Pfaltz 1966). `beyond` is the distance of what lies outside.
void mark_distances(std::span<uint32_t> entries, Index3 size, int beyond) {
  constexpr int kFurthest = 1 << 20;
  const int row = size[2] + 2;
  const int slice = (size[1] + 2) * row;
  std::vector<int> distances(size_t{1} * (size[0] + 2) * slice, beyond);
  std::vector<int> padded(entries.size());
  for (int i = 0; i < std::ssize(entries); ++i) {
    padded[i] =
        (i / size[2] / size[1] + 1) * slice + (i / size[2] % size[1] + 1) * row + i % size[2] + 1;
    distances[padded[i]] = entries[i] == kNoEntry ? kFurthest : 0;
  }
  std::array<int, 13> earlier;
  for (int n = 0; n < std::ssize(earlier); ++n)
    earlier[n] = (n / 9 - 1) * slice + (n / 3 % 3 - 1) * row + n % 3 - 1;
  for (const int way : {1, -1}) {
    for (size_t i = 0; i < padded.size(); ++i) {
      const int cell = padded[way > 0 ? i : padded.size() - 1 - i];
      int nearest = distances[cell];
      for (const int step : earlier) nearest = std::min(nearest, distances[cell + way * step] + 1);
      distances[cell] = nearest;
    }
  }
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i] == kNoEntry) entries[i] = -distances[padded[i]];
  }
}

/// Sets the table's place and size, and returns its first brick.
Index3 fit_table(std::span<const Index3> places, Bricks& bricks) {
  Index3 first{}, last{};
  for (int axis = 0; axis < 3 && !places.empty(); ++axis) {
    const auto [low, high] = std::ranges::minmax(places, {}, [&](Index3 p) { return p[axis]; });
    first[axis] = low[axis] - 1;
    last[axis] = high[axis] + 1;
    bricks.low[axis] = first[axis] * kLeafSide;
  }
  for (bricks.depth = 0;; ++bricks.depth) {
    int64_t count = 1;
    for (int axis = 0; axis < 3; ++axis)
      count *= bricks.cells[axis] = ((last[axis] - first[axis]) >> (3 * bricks.depth)) + 1;
    bricks.first_node = static_cast<uint32_t>(count);
    // A table that is nearly all empty would take more memory than the voxels.
    if (count <= std::min<int64_t>(kMostTableCells, 4096 + 64 * std::ssize(places))) return first;
  }
}

void index_bricks(std::span<const Index3> places, Bricks& bricks) {
  const Index3 first = fit_table(places, bricks);
  std::vector<uint32_t>& entries = bricks.entries;
  entries.assign(bricks.first_node, kNoEntry);
  uint32_t nodes = 0;
  for (uint32_t brick = 0; brick < places.size(); ++brick) {
    const auto cell = [&](int axis, int tier) {
      return (places[brick][axis] - first[axis]) >> (3 * tier);
    };
    int tier = bricks.depth;
    size_t entry =
        (cell(0, tier) * bricks.cells[1] + cell(1, tier)) * bricks.cells[2] + cell(2, tier);
    while (tier-- > 0) {
      if (entries[entry] == kNoEntry) {
        if (nodes == kMostNodes) fail_as_scattered(kMostNodes, "blocks of 64x64x64");
        entries[entry] = nodes++;
        entries.resize(entries.size() + kNodeEntries, kNoEntry);
      }
      entry = bricks.first_node + entries[entry] * kNodeEntries +
              (cell(0, tier) % 8 * 8 + cell(1, tier) % 8) * 8 + cell(2, tier) % 8;
    }
    entries[entry] = brick;
  }
  mark_distances(std::span(entries).first(bricks.first_node), bricks.cells, 1 << 20);
  for_each_leaf(nodes, [&](size_t node) {
    mark_distances(
        std::span(entries).subspan(bricks.first_node + node * kNodeEntries, kNodeEntries),
        {Bricks::kNodeSide, Bricks::kNodeSide, Bricks::kNodeSide}, 0);
  });
}

/// The most of each brick and its 26 neighbours.
std::vector<uint32_t> majorants_of(std::span<const Index3> places,
                                   std::span<const uint32_t> mosts) {
  std::unordered_map<uint64_t, uint32_t> by_place(places.size());
  for (size_t i = 0; i < places.size(); ++i) by_place[key_of_place(places[i])] = mosts[i];
  std::vector<uint32_t> majorants(places.size());
  for_each_leaf(places.size(), [&](size_t i) {
    for (int n = 0; n < 27; ++n) {
      const auto other = by_place.find(key_of_place(
          {places[i][0] + n / 9 - 1, places[i][1] + n / 3 % 3 - 1, places[i][2] + n % 3 - 1}));
      if (other != by_place.end()) majorants[i] = std::max(majorants[i], other->second);
    }
  });
  return majorants;
}

}  // namespace

Bricks::Bricks(const Leaves& leaves, float unit) {
  std::vector<Index3> places = leaves.reach(1, 0, 1);
  std::vector<uint32_t> mosts(places.size());
  offsets.resize(places.size());
  codes = Buffer<uint16_t>((std::min(places.size(), kMostBricks) + 1) * kCodes);
  std::fill_n(&codes[0], kCodes, static_cast<uint16_t>(kFullCode));
  std::atomic<size_t> used = 1;
  for_each_leaf(places.size(), [&](size_t i) {
    std::array<float, kCodes> block;
    leaves.copy_block(
        {places[i][0] * kLeafSide, places[i][1] * kLeafSide, places[i][2] * kLeafSide}, kSide,
        block);
    const auto [least, most] = range_of(block);
    const float level = std::min(std::ceil(most / unit * kFullCode), kFullCode);
    mosts[i] = static_cast<uint32_t>(level);
    // Rounding up would show in an even brick that is very faint.
    if (level == 0 || (least == most && level > kFullCode / 64)) return;
    const size_t slot = used++;
    if (slot > kMostBricks) fail_as_scattered(kMostBricks, "bricks of 9x9x9");
    offsets[i] = static_cast<uint32_t>(slot * kCodes * sizeof(uint16_t));
    encode_voxels(block, std::max(level / kFullCode * unit, most), &codes[slot * kCodes]);
  });
  size_t kept = 0;
  for (size_t i = 0; i < places.size(); ++i) {
    if (mosts[i] == 0) continue;
    places[kept] = places[i];
    offsets[kept] = offsets[i];
    mosts[kept++] = mosts[i];
  }
  places.resize(kept);
  ranges = majorants_of(places, mosts);
  for (size_t i = 0; i < kept; ++i) ranges[i] |= mosts[i] << 16U;
  // Lanes in empty cells read brick 0.
  ranges.resize(std::max<size_t>(kept, 1));
  offsets.resize(ranges.size());
  index_bricks(places, *this);
}

}  // namespace welkin
