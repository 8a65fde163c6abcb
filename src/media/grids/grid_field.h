// A volume from a file, placed on the map.
#pragma once

#include "media/cloud_layer.h"
#include "media/grids/grid_layer.h"
#include "media/grids/volume.h"

namespace welkin {

/// A grid as it lies in its layer's frame, which is level, and turns with the layer about the
/// middle of all its grids.
struct PlacedPyramid {
  const GridPyramid* pyramid;
  std::array<Vec3, 3> index_from_frame;  ///< The rows of a matrix,
  Vec3 index_of_middle;                  ///< and what is then added.
  float shortest_voxel_m;                ///< No shorter way crosses a whole voxel along any axis.
  float longest_voxel_m;
  float share;  ///< The density where its bricks hold 1.
};

/// What the kernel reads.
struct GridField {
  std::shared_ptr<const GridVolume> volume;
  std::vector<PlacedPyramid> grids;
  Vec3 middle_m;  ///< On the map.
  Vec2 east;      ///< The frame's x axis, on the map.
  std::optional<Vec2> period_m;
  float usual_density;
  float widest_voxel_m;  ///< Of the levels that a footprint may pick.
  float detail;
  float detail_cell_m;
  std::shared_ptr<const NoiseVolume> noise;  ///< Null without detail.
  uint32_t seed;

  void sample(const FieldPoints& points, FieldValues& values) const;
};

/// Carves what `sample` has found, at these points of the frame.
void add_grid_detail(const GridField& field, const Vec3Batch& frame_m, const FieldPoints& points,
                     FieldValues& values);

/// For `place_layer`. The plan's model means nothing.
struct PlannedGrid {
  CloudLayerPlan plan;
  CloudShape shape;
};

/// None if it is empty or under the ground.
std::optional<PlannedGrid> place_grid(const GridLayer& layer,
                                      std::shared_ptr<const GridVolume> volume,
                                      const NoiseSource& noise, uint32_t seed);

}  // namespace welkin
