#include "media/cloud_layer.h"

#include "core/check.h"
#include "media/fields/deck_styles.h"

namespace welkin {
namespace {

/// A column is covered from `seen_depth` on, at the genus's own extinction and not the user's, so
/// that a layer can be thinned without changing shape.
LayerExtent extent_of(const Volumetric& layer, uint32_t seed, LocalCover local_cover) {
  constexpr double kSeenIceDepth = 0.03;
  const bool is_ice = layer.genus == Genus::kCirrus || layer.genus == Genus::kCirrostratus ||
                      layer.genus == Genus::kCirrocumulus;
  const double seen_depth = is_ice ? kSeenIceDepth : std::numbers::ln2;
  const double covering_m = seen_depth / Volumetric::of(layer.genus).extinction_per_m;
  return {layer.thickness_m, layer.scale_m, layer.detail, layer.cover,
          covering_m,        seed,          local_cover};
}

/// Where a line of sight from the origin is between the layer's altitudes, on the map.
std::optional<CoverStrip> strip_along(Vec3 direction, const CoverRegion& region,
                                      const Volumetric& layer, const Outlook& outlook) {
  constexpr double kSlackRad = radians(0.7);  // For the sun's disc, and its refraction.
  const double eye_m = outlook.planet_radius_m + outlook.altitude_m;
  const double base_m = outlook.planet_radius_m + layer.base_m;
  const double top_m = base_m + layer.thickness_m;
  double first_rad = kPi;
  double last_rad = -kPi;
  for (const double slack_rad : {-kSlackRad, 0.0, kSlackRad}) {
    const double elevation_rad = std::asin(std::clamp(direction.z, -1.0, 1.0)) + slack_rad;
    // Arcs are counted from the line's lowest point.
    const double lowest_m = eye_m * std::cos(elevation_rad);
    if (lowest_m >= top_m) continue;
    const double to_top_rad = std::acos(lowest_m / top_m);
    const double to_base_rad = std::acos(std::min(lowest_m / base_m, 1.0));
    const bool falls_through = elevation_rad < -to_base_rad;
    const bool meets_ground = elevation_rad < 0 && lowest_m < outlook.planet_radius_m;
    const double from_rad = std::max(falls_through ? -to_top_rad : to_base_rad, elevation_rad);
    const double to_rad = meets_ground ? -to_base_rad : to_top_rad;
    if (from_rad > to_rad) continue;
    first_rad = std::min(first_rad, from_rad - elevation_rad);
    last_rad = std::max(last_rad, to_rad - elevation_rad);
  }
  if (first_rad > last_rad) return {};
  const auto on_map = [&](double arc_rad) {
    return Bearing{degrees(std::atan2(direction.x, direction.y)),
                   2 * base_m * std::tan(arc_rad / 2)}
        .position_m();
  };
  return CoverStrip{on_map(first_rad), on_map(last_rad), region.radius_m, region.cover};
}

CoverPlan plan_cover(const Volumetric& layer, const Outlook& outlook) {
  if (layer.genus == Genus::kShapes) return {};
  CoverPlan plan{layer.genus == Genus::kUniform ? 1 : layer.cover,
                 layer.scale_m,
                 layer.cover_map,
                 {},
                 layer.tile_m.value_or(0)};
  for (const CoverRegion& region : layer.regions) {
    if (!region.toward) {
      plan.strips.push_back({region.center_m, region.center_m, region.radius_m, region.cover});
    } else if (const auto strip =
                   strip_along(outlook.direction_of(*region.toward), region, layer, outlook)) {
      plan.strips.push_back(*strip);
    }
  }
  return plan;
}

}  // namespace

std::optional<CloudLayerPlan> plan_layer(const Volumetric& layer, const Wind& scene_wind,
                                         uint32_t seed, const Outlook& outlook) {
  const Wind wind = layer.wind.value_or(scene_wind);
  const CoverPlan local_cover = plan_cover(layer, outlook);
  const auto plan = [&](CloudModel model, double base_m,
                        bool is_empty) -> std::optional<CloudLayerPlan> {
    if (is_empty || layer.extinction_per_m == 0) return {};
    return CloudLayerPlan{std::move(model), base_m,      wind,           layer.extinction_per_m,
                          layer.albedo,     layer.phase, layer.offset_m, local_cover};
  };
  const LayerExtent extent = extent_of(layer, seed, local_cover.variation());
  const auto covering = [&](CloudModel model) {
    return plan(std::move(model), layer.base_m,
                layer.cover == 0 && extent.local_cover != LocalCover::kMoreOrLess);
  };
  const Volumetric usual = Volumetric::of(layer.genus);
  switch (layer.genus) {
    case Genus::kCumulus:
      return covering(HeapModel{extent, 0.8, usual.thickness_m / usual.scale_m});
    case Genus::kCongestus:
      return covering(HeapModel{extent, 1.9, usual.thickness_m / usual.scale_m});
    case Genus::kCumulonimbus:
      return covering(StormModel{extent});
    case Genus::kStratocumulus:
      return covering(DeckModel{extent, kStratocumulusStyle});
    case Genus::kStratus:
      return covering(DeckModel{extent, kStratusStyle});
    case Genus::kNimbostratus:
      return covering(DeckModel{extent, kNimbostratusStyle});
    case Genus::kAltocumulus:
      return covering(DeckModel{extent, kAltocumulusStyle});
    case Genus::kAltostratus:
      return covering(VeilModel{extent, 0.55F, true});
    case Genus::kCirrocumulus:
      return covering(DeckModel{extent, kCirrocumulusStyle});
    case Genus::kCirrus:
      return covering(CirrusModel{extent});
    case Genus::kCirrostratus:
      return covering(VeilModel{extent, 1.3F});
    case Genus::kUniform:
      return plan(UniformModel{layer.thickness_m}, layer.base_m, false);
    case Genus::kShapes:
      break;
  }
  if (layer.shapes.empty()) return {};
  // The map is true to scale at the base, so that is put among the shapes.
  ShapesModel model{layer.shapes, layer.scale_m, layer.detail, seed};
  const double base_m = std::max(model.shapes[0].center_m.z, 0.0);
  for (Ellipsoid& shape : model.shapes) shape.center_m.z -= base_m;
  return plan(std::move(model), base_m, false);
}

bool are_alike(const PlacedCloud& a, const PlacedCloud& b) {
  return a.rain.mm_per_h == 0 && b.rain.mm_per_h == 0 && a.albedo == b.albedo &&
         a.phase == b.phase && a.detail == b.detail && a.wind == b.wind;
}

std::optional<CloudLayerPlan> plan_clouds(std::span<const PlacedCloud> clouds,
                                          const Wind& scene_wind) {
  const PlacedCloud& first = clouds.front();
  const Wind wind = first.wind.value_or(scene_wind);
  const double extinction_per_m =
      std::ranges::max(clouds, {}, &PlacedCloud::extinction_per_m).extinction_per_m;
  GroupModel model;
  for (const PlacedCloud& cloud : clouds) {
    if (cloud.extinction_per_m == 0 || cloud.age == 1) continue;
    const Vec2 place_m = cloud.position_m.value_or(cloud.at.position_m());
    model.clouds.push_back({cloud.genus,
                            cloud.seed.value_or(0),
                            {place_m.x, place_m.y, cloud.base_m - first.base_m},
                            cloud.width_m,
                            cloud.height_m,
                            radians(270 - wind.from_azimuth_deg - cloud.turn_deg),
                            cloud.age,
                            cloud.extinction_per_m / extinction_per_m,
                            cloud.detail});
  }
  if (model.clouds.empty()) return {};
  // Static, or GCC 12 warns that its missing map is moved uninitialised.
  static const CoverPlan kSameEverywhere{};
  return CloudLayerPlan{std::move(model), first.base_m, wind, extinction_per_m,
                        first.albedo,     first.phase,  {},   kSameEverywhere};
}

CloudLayerPlan plan_fog(double visibility_m, double height_m) {
  // Visibility is where contrast has fallen to 5% (WMO).
  const double extinction_per_m = -std::log(0.05) / visibility_m;
  return {FogModel{height_m, std::max(height_m / 4, 0.3 / extinction_per_m)},
          0,
          {0, 0},
          extinction_per_m,
          1,
          MiePhase{8}};
}

std::optional<Box> box_in_world(const Box& on_map, Vec3 origin_m, double planet_radius_m) {
  const Vec3 low_m = on_map.low_m + origin_m;
  const Vec3 high_m = on_map.high_m + origin_m;
  const double far_m = std::hypot(std::max(-low_m.x, high_m.x), std::max(-low_m.y, high_m.y));
  if (far_m > planet_radius_m / 8 || high_m.z > planet_radius_m / 8) return {};
  const double arc_rad = far_m / planet_radius_m;
  const double slack_m = 1 + arc_rad * (high_m.z + far_m * arc_rad);
  return Box{low_m - Vec3{slack_m, slack_m, 1 + far_m * arc_rad},
             high_m + Vec3{slack_m, slack_m, 1}};
}

CloudShape shape_of(const CloudModel& model, const NoiseSource& noise) {
  return std::visit([&](const auto& kind) { return build_shape(kind, noise); }, model);
}

Medium place_layer(const CloudLayerPlan& plan, const CloudShape& shape,
                   std::shared_ptr<const PhaseTable> phase, double planet_radius_m, double time_s,
                   Vec2 camera_m) {
  check_invariant(shape.high_m > shape.low_m, "a cloud has some height");
  const Vec3 scene_origin_m{-camera_m.x, -camera_m.y, plan.base_m};
  Placement in_scene{plan.wind.drift_m(time_s) + Vec3{plan.offset_m.x, plan.offset_m.y, 0}};
  if (const Frame3 upwind = look_toward(radians(plan.wind.from_azimuth_deg), 0); shape.faces_wind)
    in_scene.field_from_map = {{upwind.forward * -1, upwind.right, {0, 0, 1}}};
  const Vec3 origin_m = scene_origin_m + in_scene.origin_m;
  const Moment moment{static_cast<float>(time_s), static_cast<float>(plan.wind.speed_m_per_s)};
  const bool is_plain = plan.local_cover.variation() == LocalCover::kSame;
  return {{planet_radius_m, std::max(plan.base_m + shape.low_m, 0.0),
           std::max(plan.base_m + shape.high_m, 0.1),
           shape.box ? box_in_world(*shape.box, origin_m, planet_radius_m) : std::nullopt},
          is_plain ? Placement{origin_m, in_scene.field_from_map} : Placement{scene_origin_m},
          is_plain ? shape.field_at(moment)
                   : with_local_cover(plan.local_cover, shape, moment, in_scene),
          plan.extinction_per_m,
          plan.albedo,
          std::move(phase),
          origin_m};
}

}  // namespace welkin
