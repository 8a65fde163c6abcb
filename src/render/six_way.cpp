#include "render/six_way.h"

#include "render/shader.h"
#include "render/transparent.h"

namespace welkin {
namespace {

/// A shader blends the maps over a whole half of the sphere each. A droplet's forward peak, a few
/// degrees wide, would fill the map from the back, so the cloud becomes a similar one without it.
CloudBody without_peak(Medium medium) {
  constexpr double kAsymmetry = 0.5;
  const double asymmetry = medium.phase->mean_cosine;
  if (asymmetry > kAsymmetry) {
    const double peak = 1 - (1 - asymmetry) / (1 - kAsymmetry);
    medium.extinction_per_m *= 1 - medium.albedo * peak;
    medium.albedo *= (1 - peak) / (1 - medium.albedo * peak);
    medium.phase = std::make_shared<PhaseTable>(HgPhase{kAsymmetry});
  }
  return {medium, {}};
}

/// In the dark, and with no planet in its way.
Illuminant lone_light(const World& world, Vec3 direction) {
  Illuminant light = world.lights[0];
  light.direction = direction;
  light.irradiance = kPi;
  light.fits.reset();
  light.painted_sky = PaintedSky{{{0, Rgb()}}, true};
  light.tables.atmosphere = std::make_shared<Atmosphere>(light.air, 0, direction, light.irradiance);
  light.tables.cloud_light = std::make_shared<LightTable>(
      *light.tables.atmosphere, light.tables.cloud_light->top_m, Rgb{kPiF, kPiF, kPiF});
  light.tables.cloud_dome = std::make_shared<SkyDome>(radiance_of(light.painted_sky));
  return light;
}

}  // namespace

Image render_six_way(const World& world, int sign, const ProgressCallback& on_progress) {
  Image maps(world.camera.width, world.camera.height);
  std::ranges::fill(maps.pixels(), Rgb());
  if (world.bodies.empty()) return maps;
  World lit = world;
  for (CloudBody& body : lit.bodies) body = without_peak(body.medium);
  const Frame3 frame = world.camera.view_at({}).frame;
  const std::array axes{frame.right, frame.up, frame.forward};
  constexpr std::array kChannels{&Rgb::r, &Rgb::g, &Rgb::b};
  for (int axis = 0; axis < 3; ++axis) {
    const ProgressCallback on_map = part_of(on_progress, axis / 3.0, (axis + 1) / 3.0);
    lit.lights = {lone_light(world, axes[axis] * sign)};
    const Shader shader(lit, part_of(on_map, 0, 0.5));
    const Image map = render_straight(lit, std::cref(shader), {lit.samples, Sampling::kAtEdges},
                                      part_of(on_map, 0.5, 1));
    for (size_t i = 0; i < map.pixels().size(); ++i)
      maps.pixels()[i].*kChannels[axis] = map.pixels()[i].g;
  }
  return maps;
}

}  // namespace welkin
