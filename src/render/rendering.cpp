#include "render/rendering.h"

#include "atmosphere/broadband.h"
#include "core/parallel.h"
#include "core/sphere-inl.h"
#include "ground/horizon_skirt.h"
#include "lights/visible_sun.h"
#include "render/aureole.h"
#include "render/cloud_matte.h"
#include "render/flat.h"
#include "render/refine.h"
#include "render/shader.h"
#include "render/sunlight.h"
#include "render/tiles.h"
#include "render/traced.h"
#include "render/transparent.h"

namespace welkin {
namespace {

/// The shader, with the lower half that the ground asks for. It must outlive the result.
ShadeFunction shading_of(const World& world, const Shader& shader) {
  if (!world.has_skirt()) return std::cref(shader);
  const Bend bend = world.terrain.bend;
  const HorizonSkirt skirt(bend.seen_dip_rad,
                           [&](const RayBatch& rays, RgbBatch& color) { shader(rays, color); });
  return [&shader, bend, skirt](const RayBatch& rays, RgbBatch& color, MatteBatch* matte) {
    if (!bend.is_carried_down(std::ranges::max(rays.z))) shader(rays, color, matte);
    for (int i = 0; i < kBatchSize; ++i) {
      if (!bend.is_carried_down(rays.z[i])) continue;
      color.set(i, skirt.radiance(rays.at(i)));
      if (matte != nullptr) (*matte)[i] = {};
    }
  };
}

/// The same function that the pixels sample, at each node. It is empty if paths are traced.
SkySamples sample_sky(const World& world, const ShadeFunction& shade) {
  SkySamples sky{sky_rule(world.seen_sun, world.camera.is_draft)};
  if (!shade) return {sky.nodes, trace_nodes(world, sky.nodes)};
  sky.radiance.resize(sky.nodes.size());
  parallel_for(static_cast<int>(sky.nodes.size()) / kBatchSize, [&](int batch) {
    const int first = batch * kBatchSize;
    RayBatch rays;
    rays.footprint = kSkyRuleFootprintRad;
    for (int i = 0; i < kBatchSize; ++i) rays.set(i, sky.nodes[first + i].direction);
    RgbBatch color;
    shade(rays, color, nullptr);
    for (int i = 0; i < kBatchSize; ++i) sky.radiance[first + i] = color.at(i);
  });
  return sky;
}

/// The moon and the stars count as sky, if they are in the picture.
void add_point_light(Vec3 direction, Rgb irradiance, SkySamples& sky) {
  constexpr float kPointSr = 1e-9F;
  sky.nodes.push_back({direction, kPointSr});
  sky.radiance.push_back(irradiance * (1 / kPointSr));
}

BroadbandIrradiance broadband_irradiance(const World& world, const MeasuredLight& light) {
  // Cloud is grey, so it has the colour of all the light that falls on it. It is also brighter.
  constexpr double kCloudOverSky = 3;
  const Illuminant& sun = world.lights[0];
  const WattsPerLumen per_lumen =
      watts_per_lumen(sun.air, world.terrain.altitude_m, sun.direction.z);
  const double cloud_share =
      kCloudOverSky * light.cloud_cover / std::lerp(1, kCloudOverSky, light.cloud_cover);
  const double direct = luminance(light.sun_lux) * per_lumen.direct;
  return {direct, direct * std::max(world.seen_sun.z, 0.0),
          light.sky_lux * std::lerp(per_lumen.diffuse, per_lumen.global, cloud_share)};
}

void measure_sky(const World& world, const SkySamples& sky, MeasuredLight& light) {
  light.ambient = integrate_ambient(sky, world.report_axes);
  light.sky_lux = light.ambient.irradiance * static_cast<float>(world.nits_per_unit);
  CloudCover cover = measure_cloud_cover(world, world.camera.is_draft);
  light.cloud_cover = cover.total;
  light.layer_covers = std::move(cover.by_layer);
  if (world.heavens) light.irradiance = broadband_irradiance(world, light);
}

/// The meter reads only pixels that have a ray of their own.
int meter_spacing(const World& world) { return world.pixel_tolerance > 0 ? kSparseSpacing : 1; }

/// So that a part of a picture gets the exposure of the whole.
void shade_for_meter(const World& world, const ShadeFunction& shade, Image& image) {
  const std::vector<PixelPlace> pixels = metered_beyond_window(world.camera, meter_spacing(world));
  const auto count = static_cast<int>(pixels.size());
  std::vector<RgbBatch> colors(divide_up(count, kBatchSize));
  parallel_for(static_cast<int>(colors.size()), [&](int batch) {
    RayBatch rays = world.camera.blank_rays(world.samples);
    for (int i = 0; i < kBatchSize; ++i) {
      const PixelPlace pixel = pixels[std::min(batch * kBatchSize + i, count - 1)];
      world.camera.aim({pixel.x + 0.5, pixel.y + 0.5}, i, rays);
    }
    shade(rays, colors[batch], nullptr);
  });
  for (int i = 0; i < count; ++i)
    image.at(pixels[i].x, pixels[i].y) = colors[i / kBatchSize].at(i % kBatchSize);
}

Metering meter_world(const World& world, const Image& image) {
  std::vector<Vec3> discs;
  if (const auto& heavens = world.heavens) {
    discs.push_back(heavens->sun.shape.direction());
    if (heavens->moon) discs.push_back(heavens->moon->shape.direction());
  }
  return world.heavens || world.standard_sky
             ? meter(image, world.camera, discs, meter_spacing(world))
             : Metering();
}

/// Paints what is too small for rays to find. That joins `sky` too.
void add_lights(const World& world, const Heavens& heavens, SkySamples& sky, Rendering& result) {
  const auto nits_per_unit = static_cast<float>(world.nits_per_unit);
  const Occlusion clouds = [&](const RayBatch& rays) { return see_through_clouds(world, rays); };
  if (heavens.stars) {
    const std::vector<Starlight> stars = visible_stars(
        *heavens.stars, world.lights[0].air, world.terrain.altitude_m, world.terrain.bend, clouds);
    for (const Starlight& star : stars) add_point_light(star.direction, star.irradiance, sky);
    paint_stars(stars, world.camera, result.image);
  }
  if (heavens.moon) {
    const VisibleSun moon(heavens.moon->shape, clouds, world.camera.is_draft);
    result.moon = {heavens.moon->shape.direction(), moon.irradiance() * nits_per_unit,
                   heavens.moon_phase, disc_transmittance(world, heavens.moon->shape)};
    if (heavens.moon->is_drawn) {
      add_point_light(result.moon->direction, moon.irradiance(), sky);
      moon.paint(world.camera, result.image);
    }
  }
  const VisibleSun sun(heavens.sun.shape, clouds, world.camera.is_draft);
  result.light = {sun.irradiance() * nits_per_unit, 0,
                  disc_transmittance(world, heavens.sun.shape)};
  if (heavens.sun.is_drawn) sun.paint(world.camera, result.image);
}

Sampling sampling_for(const World& world) {
  // Volumes cost too much to give every pixel every sample.
  if (!world.bodies.empty())
    return {
        .samples = world.samples, .where = Sampling::kAtEdges, .tolerance = world.pixel_tolerance};
  // Over a pixel smaller than this a clear sky is linear, so its middle gives its mean. The one
  // edge is the horizon, which gets the samples that were saved.
  constexpr double kSmoothPixelRad = radians(0.2);
  const double pixel_rad = std::max(world.camera.pixel_size.x, world.camera.pixel_size.y);
  const bool is_clear = world.heavens && world.lights[0].sheets.empty() && !world.water;
  if (!is_clear || pixel_rad >= kSmoothPixelRad) return {world.samples};
  const Terrain& terrain = world.terrain;
  const double horizon = -std::sin(terrain.bend.seen_dip_rad);
  double top = horizon;
  if (terrain.altitude_m > kAirHeightM) {  // From space the whole atmosphere is an edge.
    top = terrain.bend.is_straight()
              ? HWY_NAMESPACE::horizon_cosine(terrain.radius_m + terrain.altitude_m,
                                              terrain.radius_m + kAirHeightM)
              : 1;
  }
  return {world.samples > 1 ? std::max(world.samples, 16) : 1, Sampling::kNearHorizon,
          horizon - 2 * pixel_rad, top + 2 * pixel_rad};
}

Image shade_image(const World& world, const ShadeFunction& shade, const Raster<Matte>& matte,
                  Metering& metering, const ProgressCallback& on_progress) {
  Sampling sampling = sampling_for(world);
  if (world.heavens || world.standard_sky) {
    // Before edges are refined, which those outside a window never are.
    sampling.on_first_rays = [&](Image& image) {
      shade_for_meter(world, shade, image);
      metering = meter_world(world, image);
    };
  }
  const std::optional<PaintedSky>& backdrop = world.lights[0].painted_sky;
  if (backdrop && backdrop->is_transparent && matte.width() > 0)
    return render_transparent(world, shade, sampling, matte, on_progress);
  Image image = render_tiles(shade, world.camera, sampling, on_progress);
  // Maps light scenes, so their total counts. A photograph's pixels are fine enough at any real
  // size.
  if (!world.bodies.empty() && !world.camera.is_parallel() &&
      !std::holds_alternative<Perspective>(world.camera.settings))
    resolve_aureoles(world, shade, image, part_of(on_progress, 1, 1));
  return image;
}

}  // namespace

Rendering render_world(const World& world, const RenderExtras& extras,
                       const ProgressCallback& on_progress) {
  const Camera& camera = world.camera;
  Rendering result{camera, {}, world.seen_sun};
  const double matte_share = extras.matte && !world.is_path_traced ? 0.15 : 0;
  if (extras.matte) result.matte = render_matte(world, part_of(on_progress, 0, matte_share));
  const ProgressCallback on_picture = part_of(on_progress, matte_share, 1);
  std::optional<Shader> shader;
  ShadeFunction shade;
  if (world.is_path_traced) {
    result.image = trace_image(world, on_picture);
    result.metering = meter_world(world, result.image);
  } else {
    const double lighting_share = world.bodies.empty() ? 0 : 0.4;
    shade = shading_of(world, shader.emplace(world, part_of(on_picture, 0, lighting_share)));
    result.image = shade_image(world, shade, result.matte, result.metering,
                               part_of(on_picture, lighting_share, 1));
  }
  if (world.heavens || world.standard_sky) {
    SkySamples sky = extras.report ? sample_sky(world, shade) : SkySamples();
    if (world.heavens) {
      add_lights(world, *world.heavens, sky, result);
    } else {
      result.light.emplace();
    }
    if (extras.report && result.light) measure_sky(world, sky, *result.light);
  }
  clear_margins(camera, result.image);
  clear_margins(camera, result.matte);
  return result;
}

Rendering render_world(const FlatWorld& world, bool wants_matte,
                       const ProgressCallback& on_progress) {
  Rendering result{world.camera, {}, world.sun};
  if (wants_matte) result.matte = {world.camera.width, world.camera.height};
  result.image = render_flat(world, on_progress, wants_matte ? &result.matte : nullptr);
  return result;
}

}  // namespace welkin
