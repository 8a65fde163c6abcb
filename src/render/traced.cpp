#include "render/traced.h"

#include "ground/horizon_skirt.h"
#include "reference/tracer.h"
#include "render/meter.h"

namespace welkin {
namespace {

TracedScene traced_scene(const World& world, const Illuminant& light) {
  TracedScene traced{
      light.air, {}, light.direction, light.irradiance, radiance_of(light.painted_sky)};
  for (const CloudBody& body : world.bodies) traced.clouds.push_back(body.medium);
  if (world.water)
    traced.sea = {world.water->wind.speed_m_per_s, reflectance_from_color(world.water->color)};
  return traced;
}

/// Under all the world's lights. `shoot` gives one of a target's rays, as the camera sees it.
std::vector<Rgb> trace(const World& world, const SampleConfig& config, const RaySource& shoot,
                       const ProgressCallback& on_progress) {
  const auto source = [&](int target, RandomSequence& random) {
    const Bend& bend = world.terrain.bend;
    auto [origin_m, seen] = shoot(target, random);
    if (world.has_skirt()) seen = sample_skirt(bend.seen_dip_rad, seen, random);
    return Ray{origin_m, bend.traced(seen)};
  };
  const double share = 1 / static_cast<double>(world.lights.size());
  std::vector<Rgb> sums(config.targets);
  for (size_t i = 0; i < world.lights.size(); ++i) {
    const double done = share * static_cast<double>(i);
    std::ranges::transform(trace_radiance(traced_scene(world, world.lights[i]), config, source,
                                          part_of(on_progress, done, done + share)),
                           sums, sums.begin(), std::plus());
  }
  return sums;
}

}  // namespace

Image trace_image(const World& world, const ProgressCallback& on_progress) {
  const Camera& camera = world.camera;
  const PixelRect part = camera.window.value_or(PixelRect{0, 0, camera.width, camera.height});
  const std::vector<PixelPlace> metered = metered_beyond_window(camera);
  const int inside = part.width * part.height;
  const auto pixel_of = [&](int target) {
    return target < inside
               ? PixelPlace{part.left + target % part.width, part.top + target / part.width}
               : metered[target - inside];
  };
  const auto through_pixel = [&](int target, RandomSequence& random) {
    const PixelPlace pixel = pixel_of(target);
    const Vec2 point{pixel.x + random.next(), pixel.y + random.next()};
    return Ray{camera.is_parallel() ? camera.origin_m(point) : world.eye_m(),
               camera.direction(point)};
  };
  // Another count of samples shares no path, so two renders give their noise.
  const SampleConfig config{inside + static_cast<int>(metered.size()), world.samples,
                            derive_seed(world.seed, world.samples)};
  Image image(camera.width, camera.height);
  if (camera.window) std::ranges::fill(image.pixels(), Rgb());
  const std::vector<Rgb> radiance = trace(world, config, through_pixel, on_progress);
  for (int target = 0; target < config.targets; ++target)
    image.at(pixel_of(target).x, pixel_of(target).y) = clip_negative(radiance[target]);
  return image;
}

std::vector<Rgb> trace_nodes(const World& world, const std::vector<SkyNode>& nodes) {
  constexpr int kSamples = 6;
  return trace(world, {static_cast<int>(nodes.size()), kSamples, ~world.seed},
               [&](int node, RandomSequence& /*random*/) {
                 return Ray{world.eye_m(), nodes[node].direction};
               },
               {});
}

}  // namespace welkin
