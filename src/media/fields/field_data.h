// What the kernels of the random kinds of cloud read.
#pragma once

#include "media/fields/cloud_group.h"
#include "media/fields/models.h"

namespace welkin {

struct HeapField {
  LayerExtent layer;
  std::shared_ptr<const NoiseVolume> noise;
  /// At the layer's cover, and at higher ones if a place may ask for more.
  std::shared_ptr<const std::vector<DistanceTile>> tiles;
  float voxel_m;
  float stretch;       ///< Of the tile, upward.
  float swell_voxels;  ///< Of every cloud, to meet the cover.
  Moment moment;
  Vec2 life_phase;  ///< The cosine and the sine of the turn that life has taken by then.
};

struct GroupField {
  std::shared_ptr<const CloudGroup> group;
  std::shared_ptr<const NoiseVolume> noise;
  float detail;
  float fullness;
  Moment moment;
};

struct DeckField {
  LayerExtent layer;
  DeckStyle style;
  std::shared_ptr<const NoiseVolume> noise;
  std::shared_ptr<const NoiseMap> cells;  ///< Large ones and small.
  float fullness;
  Moment moment;
};

struct VeilField {
  LayerExtent layer;
  float contrast;
  std::shared_ptr<const NoiseVolume> noise;
  std::shared_ptr<const NoiseMap> cells;  ///< Of its sheet of water, if it has one.
  float fullness;
  Moment moment;
};

struct CirrusField {
  LayerExtent layer;
  std::shared_ptr<const NoiseVolume> noise;
  std::shared_ptr<const NoiseMap> streaks;
  float fullness;
  Moment moment;
};

}  // namespace welkin
