#include "context/resolve.h"

#include "context/budget.h"
#include "context/heavens.h"
#include "context/planet.h"
#include "context/volumes.h"
#include "core/check.h"
#include "core/overloaded.h"
#include "core/random.h"

namespace welkin {
namespace {

PaintedSky painted_sky_of(const SkyModel& sky) {
  return match(
      sky, [](const auto& /*in real units*/) { return PaintedSky(); },
      [](const ColorSky& plain) {
        return PaintedSky{{{0, plain.color}}};
      },
      [](const GradientSky& gradient) { return PaintedSky{gradient.stops}; },
      [](const TransparentSky& none) {
        return PaintedSky{{{0, none.ambient}}, true};
      });
}

void add_painted_sky(const SceneSettings& scene, World& world) {
  constexpr double kPaintedIrradiance = 2.2;  // Sunlit cloud comes out just short of white.
  world.seen_sun = direction_of(scene.sun);
  world.lights.push_back({.direction = world.terrain.bend.unfolded().traced(world.seen_sun),
                          .irradiance = scene.sun.illuminance_lux / square(scene.sun.distance_au) /
                                        (Sun().illuminance_lux / kPaintedIrradiance),
                          .air = vacuum(world.terrain.radius_m),
                          .painted_sky = painted_sky_of(scene.sky),
                          .budget = budget_for(scene.quality, world.camera)});
  const auto* standard = std::get_if<CieSky>(&scene.sky);
  if (standard == nullptr) return;
  // Usual air gives the report its luminous efficacy.
  const AirMedium& air = world.lights[0].air =
      air_medium_of(Air(), scene.ground, world.terrain.radius_m);
  world.standard_sky = {*standard, world.seen_sun, clip_negative(filter_color(air.ground_albedo)),
                        world.nits_per_unit};
}

void add_sheets(const SceneSettings& scene, World& world) {
  const Terrain& terrain = world.terrain;
  for (uint32_t i = 0; i < scene.clouds.size(); ++i) {
    const auto* layer = std::get_if<Layered>(&scene.clouds[i]);
    if (layer == nullptr) continue;
    world.layer_of_sheet.push_back(static_cast<int>(i));
    for (Illuminant& light : world.lights)
      light.sheets.emplace_back(
          *layer, derive_seed(scene.seed, i),
          Viewpoint{terrain.radius_m, terrain.altitude_m, light.direction, terrain.position_m},
          scene.wind, world.time_s);
  }
}

AirTables tables_for(const World& world, const Illuminant& light, Assets& assets) {
  constexpr double kSeaLightTopM = 1000;
  constexpr double kHighestMirrorM = 500;
  const AirKey air{light.air, world.terrain.altitude_m, light.direction, light.irradiance};
  AirTables tables;
  if (light.painted_sky && world.bodies.empty()) return tables;
  tables.atmosphere = assets.atmosphere(air);
  if (!world.bodies.empty()) {
    double top_m = 0;
    for (const CloudBody& body : world.bodies) top_m = std::max(top_m, body.medium.bounds.high_m);
    tables.cloud_light = assets.light(air, top_m);
    tables.cloud_dome = light.painted_sky
                            ? std::make_shared<SkyDome>(radiance_of(light.painted_sky))
                            : assets.dome(air, top_m);
  }
  if (light.painted_sky) return tables;
  tables.sky = assets.sky(air);
  if (!light.sheets.empty() || !world.bodies.empty() || world.water) tables.haze = assets.haze(air);
  if (!light.sheets.empty())
    tables.sheet_light = assets.light(
        air, std::ranges::max(light.sheets, {}, &LayeredCloud::altitude_m).altitude_m());
  if (world.water) {
    tables.sea_light = assets.light(air, kSeaLightTopM);
    if (world.terrain.altitude_m >= kHighestMirrorM) tables.sea_dome = assets.dome(air, 0);
  }
  return tables;
}

}  // namespace

World resolve_world(const SceneSettings& scene, Assets& assets) {
  const Camera camera = scene.make_camera();
  World world{
      camera,     scene.samples(), scene.is_path_traced(),
      scene.seed, scene.time_s,    terrain_of(scene.planet, scene.ground, camera.altitude_m)};
  world.terrain.position_m = {camera.position_m.x * world.terrain.scale,
                              camera.position_m.y * world.terrain.scale};
  world.report_axes = scene.target_axes();
  world.nits_per_unit = scene.output.nits_per_unit;
  const auto* air = std::get_if<Air>(&scene.sky);
  air != nullptr ? add_heavens(scene, *air, assets, world) : add_painted_sky(scene, world);
  if (const auto* sea = std::get_if<Sea>(&scene.ground))
    world.water = {sea->color, sea->wind.value_or(scene.wind), world.terrain.position_m};
  add_sheets(scene, world);
  add_volumes(scene, assets, world);
  for (size_t i = 0; i < world.bodies.size(); ++i) {
    const int layer = world.layer_of_body[i];
    if (layer < std::ssize(scene.clouds) && std::holds_alternative<GridLayer>(scene.clouds[layer]))
      world.bodies[i].fidelity = Fidelity::kClose;
  }
  if (world.is_path_traced) return world;
  for (Illuminant& light : world.lights) light.tables = tables_for(world, light, assets);
  return world;
}

FlatWorld resolve_flat_world(const SceneSettings& scene) {
  FlatWorld world{scene.make_camera(), scene.samples(), scene.time_s, direction_of(scene.sun),
                  painted_sky_of(scene.sky)};
  for (uint32_t i = 0; i < scene.clouds.size(); ++i) {
    const uint32_t seed = derive_seed(scene.seed, i);
    const auto add_painted = [&]<class Style>(const Style& style) {
      world.layers.emplace_back(PaintedLayer<Style>{style, style.wind.value_or(scene.wind), seed});
    };
    match(
        scene.clouds[i],
        [&](const Layered& layer) {
          world.layers.emplace_back(
              LayeredCloud(layer, seed, {kEarthRadiusM, 0, world.sun}, scene.wind, scene.time_s));
        },
        [&](const Particles& layer) { add_painted(layer); },
        [&](const Silhouette& layer) { add_painted(layer); },
        [](const auto& /*volume*/) { check_invariant(false, "the plane camera has no volumes"); });
  }
  return world;
}

}  // namespace welkin
