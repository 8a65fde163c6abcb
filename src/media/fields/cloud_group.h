// Clouds that each have a place, a size and an age of their own.
#pragma once

#include "media/fields/distance_tile.h"
#include "media/fields/models.h"

namespace welkin {

/// A cloud of a group, ready to be sampled.
struct GroupMember {
  /// Clouds of one genus, seed and proportions can share `heap`.
  GroupMember(const LoneCloud& of, std::shared_ptr<const DistanceTile> own_heap);

  LoneCloud cloud;
  std::shared_ptr<const DistanceTile> heap;
  /// Below this fullness of the layer it is absent. It is whole at `kRankSpread` more.
  float rank = -kFarM;

  float cos_turn;
  float sin_turn;
  float cell_m;    ///< Of its erosion.
  float reach_m;   ///< Nothing of it lies further from its axis,
  float low_m;     ///< or below this height over its base,
  float high_m;    ///< or above this.
  float heap_x_m;  ///< The axis of the heap, which is upwind of an anvil's.
  float waning;    ///< From 0 to 1: how nearly it is gone, by its age.

  /// What the kernel spreads over its lanes.
  enum Trait : uint8_t {
    kPerCellM,
    kPerVoxelM,
    kPerLevelM,
    kGridSide,
    kGridLevels,
    kGridRowBytes,
    kFlattening,  ///< The least share of the grid's distances that is left after stretching.
    kDecay,       ///< How torn it is.
    kInNoiseM,    ///< Where it takes its erosion from.
    kRadiusM,
    kHeightM,
    kAnvil,  ///< How far that has spread, from 0 to 1.
    kDensity,
    kTraits
  };
  std::array<float, kTraits> traits{};
};

inline constexpr float kRankSpread = 0.16F;

std::shared_ptr<const DistanceTile> heap_of(const LoneCloud& cloud);

/// Lists the clouds that are near each cell of a square grid.
struct CloudGroup {
  static constexpr int kSide = 32;

  /// With a period, the group repeats, and its clouds lie within half of that from the origin.
  explicit CloudGroup(std::vector<GroupMember> clouds, float period_m = 0);

  std::vector<GroupMember> members;
  Box box;
  float period_m;
  float cell_m;  ///< A cloud that a cell does not list is at least this far from it.

  using Members = std::array<uint64_t, kMostInGroup / 64>;  ///< A bit for each.
  std::vector<Members> cells;                               ///< By y and x.
};

}  // namespace welkin
