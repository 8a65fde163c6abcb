// From the settings of a layer to a medium.
#pragma once

#include <span>

#include "media/local_cover.h"

namespace welkin {

/// All of a medium but what is costly to make.
struct CloudLayerPlan {
  CloudModel model;
  double base_m = 0;  ///< The altitude of the field's origin.
  Wind wind;          ///< That carries it.
  double extinction_per_m = 0;
  double albedo = 1;
  Phase phase;
  Vec2 offset_m = {};  ///< Of the field's origin on the map, at time 0.
  CoverPlan local_cover = {};
};

/// What a region needs to find its line of sight.
struct Outlook {
  double planet_radius_m = kEarthRadiusM;
  double altitude_m = 0;
  /// The direction as it is traced.
  std::function<Vec3(const Toward&)> direction_of = {};
};

/// None if the layer is empty.
std::optional<CloudLayerPlan> plan_layer(const Volumetric& layer, const Wind& scene_wind,
                                         uint32_t seed, const Outlook& outlook = {});

/// Whether the two can be one medium.
bool are_alike(const PlacedCloud& a, const PlacedCloud& b);

/// At least one cloud. They are alike, and each has a seed.
std::optional<CloudLayerPlan> plan_clouds(std::span<const PlacedCloud> clouds,
                                          const Wind& scene_wind);

CloudLayerPlan plan_fog(double visibility_m, double height_m);

CloudShape shape_of(const CloudModel& model, const NoiseSource& noise);

/// The shape and the table are those of the plan's model and phase. The camera's place on the map
/// becomes the world's origin.
Medium place_layer(const CloudLayerPlan& plan, const CloudShape& shape,
                   std::shared_ptr<const PhaseTable> phase, double planet_radius_m, double time_s,
                   Vec2 camera_m = {});

/// A box in the world round one on the map, which curves with the planet. None if it is too large.
std::optional<Box> box_in_world(const Box& on_map, Vec3 origin_m, double planet_radius_m);

}  // namespace welkin
