#include "context/volumes.h"

#include "context/grids.h"
#include "core/overloaded.h"
#include "core/random.h"
#include "media/rain.h"

namespace welkin {
namespace {

void add_shape(const CloudLayerPlan& plan, const CloudShape& shape, int layer, Assets& assets,
               World& world) {
  world.bodies.push_back(
      {place_layer(plan, shape, assets.phase_table(plan.phase), world.terrain.radius_m,
                   world.time_s, world.terrain.position_m),
       {}});
  world.layer_of_body.push_back(layer);
}

void add_body(const std::optional<CloudLayerPlan>& plan, const Rain& rain, int layer,
              Assets& assets, World& world) {
  if (!plan) return;
  const std::shared_ptr<const CloudShape> shape = assets.shape(plan->model);
  add_shape(*plan, *shape, layer, assets, world);
  if (rain.mm_per_h == 0) return;
  Medium drops = shed_rain(rain, world.bodies.back().medium, *plan, *shape, assets.noise(),
                           world.time_s, world.terrain.position_m);
  drops.phase = assets.phase_table(rain_phase(rain.mm_per_h));
  drops.anchor_m = world.bodies.back().medium.anchor_m;
  world.bodies.push_back({std::move(drops), {}});
  world.layer_of_body.push_back(layer);
}

Outlook outlook_of(const World& world) {
  const auto direction_of = [&world](const Toward& toward) {
    const auto* line = std::get_if<SightLine>(&toward);
    if (line == nullptr) return world.lights[0].direction;
    return world.terrain.bend.unfolded().traced(
        direction_from_angles(radians(line->azimuth_deg), radians(line->elevation_deg)));
  };
  return {world.terrain.radius_m, world.terrain.altitude_m, direction_of};
}

void add_placed_clouds(const SceneSettings& scene, Assets& assets, World& world) {
  for (const std::vector<int>& layers : group_placed_clouds(scene.clouds)) {
    std::vector<PlacedCloud> clouds;
    for (const int layer : layers) {
      PlacedCloud& cloud = clouds.emplace_back(std::get<PlacedCloud>(scene.clouds[layer]));
      cloud.seed = cloud.seed.value_or(derive_seed(scene.seed, layer));
    }
    add_body(plan_clouds(clouds, scene.wind), clouds[0].rain, layers[0], assets, world);
  }
}

}  // namespace

void add_volumes(const SceneSettings& scene, Assets& assets, World& world) {
  world.glows = assets.glows();
  for (int i = 0; i < std::ssize(scene.clouds); ++i) {
    const uint32_t seed = derive_seed(scene.seed, i);
    match(
        scene.clouds[i],
        [&](const Puffs& layer) {
          const auto plan = plan_layer(layer.shape(), scene.wind, seed);
          if (!plan) return;
          add_body(plan, {}, i, assets, world);
          TableLight& atlas = world.bodies.back().atlas.emplace(layer.light);
          if (!atlas.table) atlas.table = assets.puff_atlas();
        },
        [&](const Volumetric& layer) {
          add_body(plan_layer(layer, scene.wind, seed, outlook_of(world)), layer.rain, i, assets,
                   world);
        },
        [&](const GridLayer& layer) {
          if (const auto grid = plan_grid(layer, seed, assets))
            add_shape(grid->plan, grid->shape, i, assets, world);
        },
        [](const auto& /*other*/) {});
  }
  add_placed_clouds(scene, assets, world);
  const auto* air = std::get_if<Air>(&scene.sky);
  if (air != nullptr && air->fog)
    add_body(plan_fog(air->fog->visibility_m, air->fog->height_m), {},
             static_cast<int>(scene.clouds.size()), assets, world);
}

}  // namespace welkin
