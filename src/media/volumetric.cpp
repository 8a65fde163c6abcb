#include "media/volumetric.h"

#include <array>

namespace welkin {

Volumetric Volumetric::of(Genus genus) {
  struct Usual {
    double cover, base_m, thickness_m, scale_m, extinction_per_m;
  };
  constexpr std::array<Usual, 13> kByGenus{{{0.35, 1000, 1500, 2400, 0.12},
                                            {0.3, 1000, 4500, 5000, 0.1},
                                            {0.2, 1000, 10000, 22000, 0.04},
                                            {0.85, 1200, 650, 1400, 0.06},
                                            {1, 500, 500, 2500, 0.03},
                                            {1, 700, 2200, 2500, 0.03},
                                            {0.5, 4000, 220, 260, 0.035},
                                            {1, 3500, 1000, 4000, 0.0118},
                                            {0.45, 8500, 1200, 5000, 0.006},
                                            {1, 8000, 1200, 6000, 0.0007},
                                            {0.45, 7500, 110, 130, 0.018},
                                            {1, 1000, 500, 1000, 0.03},
                                            {1, 1000, 1500, 1500, 0.05}}};
  const Usual& usual = kByGenus[static_cast<size_t>(genus)];
  Volumetric layer;
  layer.genus = genus;
  layer.cover = usual.cover;
  layer.base_m = usual.base_m;
  layer.thickness_m = usual.thickness_m;
  layer.scale_m = usual.scale_m;
  layer.extinction_per_m = usual.extinction_per_m;
  // Ice scatters more to the side than water does.
  if (genus == Genus::kCirrus) layer.phase = HgPhase{0.75};
  if (genus == Genus::kCirrostratus) layer.phase = IcePhase();
  // Rough crystals blur the sun's disc, as ground glass would.
  if (genus == Genus::kAltostratus) layer.phase = IcePhase{0};
  if (genus == Genus::kNimbostratus) layer.rain.mm_per_h = 1;
  if (genus == Genus::kShapes) layer.shapes.emplace_back();
  return layer;
}

PlacedCloud PlacedCloud::of(HeapGenus genus) {
  struct Usual {
    double distance_m, width_m, height_m, extinction_per_m;
  };
  constexpr std::array<Usual, 3> kByGenus{
      {{4000, 1800, 800, 0.12}, {10000, 5000, 3500, 0.1}, {32000, 22000, 10000, 0.04}}};
  const Usual& usual = kByGenus[static_cast<size_t>(genus)];
  PlacedCloud cloud;
  cloud.genus = genus;
  cloud.at.distance_m = usual.distance_m;
  cloud.width_m = usual.width_m;
  cloud.height_m = usual.height_m;
  cloud.extinction_per_m = usual.extinction_per_m;
  return cloud;
}

}  // namespace welkin
