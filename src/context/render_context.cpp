#include "context/render_context.h"

#include "context/budget.h"
#include "context/heavens.h"
#include "context/resolve.h"
#include "render/card_frame.h"
#include "render/cloud_matte.h"
#include "render/refine.h"
#include "render/shader.h"
#include "render/six_way.h"
#include "render/sunlight.h"
#include "welkin/error.h"

namespace welkin {

struct KeyLight {
  std::vector<std::shared_ptr<const LightFit>> fits;  ///< By light.
  std::vector<int> layer_of_body;
};

namespace {

double layer_width_m(const SceneSettings& scene) {
  constexpr double kUntiledM = 16e3;
  for (const CloudLayer& layer : scene.clouds) {
    const auto* volume = std::get_if<Volumetric>(&layer);
    if (volume != nullptr && volume->tile_m) return *volume->tile_m;
  }
  return kUntiledM;
}

/// Also states in `scene` how the camera was fitted.
World resolve_card(SceneSettings& scene, Assets& assets) {
  constexpr double kLevelRadiusM = 1e9;  // So that opposite edges of a tile stand alike.
  SceneSettings level = scene;
  level.planet = {kLevelRadiusM, PlanetSky::kThin};
  level.ground = {};
  World world = resolve_world(level, assets);
  if (std::optional<PaintedSky>& sky = world.lights[0].painted_sky; sky && sky->is_transparent) {
    // Light that is the same from all sides would leave a card's shaded side without relief.
    constexpr float kGroundOverSky = 0.42F;
    sky->ground = sky->radiance(1) * kGroundOverSky;
  }
  scene.camera = frame_clouds(world, layer_width_m(scene));
  world.camera = scene.make_camera();
  return world;
}

/// None under the plane camera. It settles in `scene` what was left open.
std::optional<World> resolve_still(SceneSettings& scene, Assets& assets) {
  scene = place_lights(scene);
  // Twilight comes from a thin slice of the air, which needs the fine tables.
  if (auto* air = std::get_if<Air>(&scene.sky))
    air->has_coarse_tables = scene.quality == Quality::kDraft && scene.sun.elevation_deg > 0;
  if (scene.is_flat()) return {};
  World world = std::holds_alternative<Orthographic>(scene.camera) ? resolve_card(scene, assets)
                                                                   : resolve_world(scene, assets);
  world.camera.is_draft =
      scene.quality == Quality::kDraft && !world.bodies.empty() && !is_map(world.camera);
  if (!world.bodies.empty() && !world.camera.is_parallel())
    world.pixel_tolerance = static_cast<float>(scene.tolerance());
  return world;
}

/// A frame with other lights or layers than its keys fits its own light.
void lend_light(const KeyLights& keys, World& world) {
  const auto suits = [&](const std::shared_ptr<const KeyLight>& key) {
    return key && key->layer_of_body == world.layer_of_body &&
           std::ranges::equal(key->fits, world.lights, [](const auto& fit, const auto& light) {
             return fit->air.has_value() != light.painted_sky.has_value();
           });
  };
  if (!suits(keys.before) || !suits(keys.after)) return;
  for (size_t i = 0; i < world.lights.size(); ++i) {
    world.lights[i].fits = {keys.before->fits[i],
                            keys.after_share > 0 ? keys.after->fits[i] : nullptr, keys.after_share};
  }
}

void crop_frame(const PixelRect& part, RenderedFrame& frame) {
  RenderedFrame::for_each_plane([&](auto member) {
    auto& whole = frame.*member;
    if (whole.width() == 0) return;
    std::remove_reference_t<decltype(whole)> kept(part.width, part.height);
    paste(whole, -part.left, -part.top, kept);
    whole = std::move(kept);
  });
  frame.camera = frame.camera.cropped(part);
}

/// Deals the progress out to the stages, by their rough cost beside the picture's.
class Stages {
 public:
  Stages(const ProgressCallback& whole, const Passes& passes) : whole_(whole) {
    for (const Pass pass : passes) total_ += cost_of(pass);
  }

  /// For no pass, the picture's.
  ProgressCallback next(std::optional<Pass> pass = {}) {
    const double from = std::exchange(done_, done_ + (pass ? cost_of(*pass) : 1));
    return part_of(whole_, from / total_, done_ / total_);
  }

 private:
  static double cost_of(Pass pass) {
    if (pass == Pass::kOpacity || pass == Pass::kDistance) return 0;  // They come with the picture.
    return is_six_way(pass) ? 3 : 0.125;
  }

  const ProgressCallback& whole_;
  double total_ = 1;
  double done_ = 0;
};

void add_passes(const World& world, const Passes& passes, Stages& stages, RenderedFrame& frame) {
  for (const Pass pass : passes) {
    if (pass == Pass::kLayer || pass == Pass::kOpticalDepth) {
      const ProgressCallback on_labels = stages.next(pass);
      if (frame.labels.width() == 0) frame.labels = render_labels(world, on_labels);
    } else if (pass == Pass::kSixWayPositive) {
      frame.six_way_positive = render_six_way(world, 1, stages.next(pass));
    } else if (pass == Pass::kSixWayNegative) {
      frame.six_way_negative = render_six_way(world, -1, stages.next(pass));
    } else if (pass == Pass::kShadow) {
      frame.shadow = map_shadows(world, frame.scene.output.shadow_map, stages.next(pass),
                                 frame.scene.quality == Quality::kDraft);
    }
  }
}

}  // namespace

RenderContext::RenderContext() : assets_(std::make_unique<Assets>()) {}
RenderContext::~RenderContext() = default;

void RenderContext::drop_unused() { assets_->drop_unused(); }

std::shared_ptr<const KeyLight> RenderContext::fit_key(const SceneSettings& settings,
                                                       const ProgressCallback& on_progress) {
  SceneSettings scene = settings;
  const std::optional<World> world = resolve_still(scene, *assets_);
  if (!world || world->bodies.empty()) return nullptr;
  auto key = std::make_shared<KeyLight>(KeyLight{{}, world->layer_of_body});
  const auto count = static_cast<double>(world->lights.size());
  for (const Illuminant& light : world->lights) {
    const auto done = static_cast<double>(key->fits.size());
    key->fits.push_back(fit_light(lighting_job(*world, light),
                                  part_of(on_progress, done / count, (done + 1) / count)));
  }
  return key;
}

RenderedFrame RenderContext::render(const SceneSettings& settings,
                                    const ProgressCallback& on_progress, const Passes& passes,
                                    const RenderScope& scope, const KeyLights& keys) {
  SceneSettings scene = settings;
  std::optional<World> world = resolve_still(scene, *assets_);
  const bool wants_six_way = std::ranges::any_of(passes, is_six_way);
  const RenderExtras extras{scene.is_transparent() || wants_six_way ||
                                passes.contains(Pass::kOpacity) || passes.contains(Pass::kDistance),
                            scope.report};
  Stages stages(on_progress, passes);
  if (world && wants_six_way && !has_only_single_clouds(*world))
    throw Error(
        "clouds: expected single clouds for the six-way passes, got a layer, which no light can "
        "reach from the side");
  if (world) lend_light(keys, *world);
  if (world && scope.crop)
    world->camera.window = world->is_path_traced ? *scope.crop : window_round(*scope.crop);
  RenderedFrame frame{world ? render_world(*world, extras, stages.next())
                            : render_world(resolve_flat_world(scene), extras.matte, stages.next()),
                      scene};
  frame.exposure_metering = frame.metering;
  if (world) add_passes(*world, passes, stages, frame);
  if (scope.crop) crop_frame(*scope.crop, frame);
  if (passes.contains(Pass::kClear)) {
    scene.clouds.clear();
    frame.clear = std::make_unique<RenderedFrame>(
        render(scene, stages.next(Pass::kClear), {}, {false, scope.crop}));
    frame.clear->exposure_metering = frame.metering;  // So that the two blend after exposure, too.
  }
  return frame;
}

}  // namespace welkin
