// From media to the voxels of a fog volume.
#pragma once

#include <span>

#include "core/progress.h"
#include "media/grids/voxel_stream.h"
#include "media/medium.h"

namespace welkin {

/// Cubic voxels on the map, which is true to scale at the ground. The first starts at the box's low
/// corner, and those whose middles lie in the box are used.
class Voxelizer {
 public:
  Voxelizer(std::vector<Medium> media, const Box& box_m, double voxel_m);

  [[nodiscard]] const GridHeader& header() const { return header_; }

  struct Estimate {
    double leaves = 0;
    double voxels = 0;  ///< That are active.
    double bytes = 0;   ///< Of the file.
  };

  /// From a sample of the leaves.
  [[nodiscard]] Estimate estimate() const;

  /// Calls `take`, in order and on this thread, with the extinction in 1/m of each leaf that has
  /// any.
  void run(const std::function<void(Index3, const LeafValues&)>& take,
           const ProgressCallback& on_progress) const;

  /// False if it is clear.
  bool fill(Index3 leaf, LeafValues& extinction_per_m) const;

 private:
  [[nodiscard]] Index3 leaf_numbered(int64_t number) const;

  std::vector<Medium> media_;
  GridHeader header_;
  Index3 leaves_{};
};

}  // namespace welkin
