// The share of the sun's light that passes the clouds: at the camera, and as a map round it.
#pragma once

#include "core/progress.h"
#include "image/image.h"
#include "render/passes.h"
#include "world/world.h"

namespace welkin {

/// The widest footprint with which the picture's rays march through volumes.
float coarsest_rad(const World& world);

/// `take` also gets the sheet's number.
void for_each_sheet_crossing(const World& world, const RayBatch& traced,
                             const std::function<void(size_t, const CloudBatch&)>& take);

/// An `Occlusion`, for rays as the camera sees them.
FloatBatch see_through_clouds(const World& world, const RayBatch& seen);

/// From a batch of points, which are relative to the ground under the camera and `altitude_m` up.
FloatBatch pass_clouds(const World& world, const std::vector<Vec3>& points_m, double altitude_m,
                       Vec3 toward);

/// A part of a disc, as the camera sees it. The weight is its radiance.
struct DiscNode {
  Vec3 direction;
  float weight;
};

/// Of this many parts of the sun's disc, those that have risen.
std::vector<DiscNode> sun_rule(const World& world, int count);

/// At the camera, over the whole disc of the sun or the moon. It is 0 once that has set.
double disc_transmittance(const World& world, const SunDisc& disc);

/// The same for the sun at the middle of each texel of a level map. North is at the top and east on
/// the right, and texel (size / 2, size / 2) is straight under the camera.
Raster<float> map_shadows(const World& world, const ShadowMapSettings& map,
                          const ProgressCallback& on_progress, bool is_draft = false);

/// Where the middle of the map lies, from the ground under the camera.
Vec3 shadow_map_center_m(const ShadowMapSettings& map, double camera_altitude_m);

}  // namespace welkin
