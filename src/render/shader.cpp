#include "render/shader.h"

#include <numeric>

#include "core/check.h"
#include "render/sunlight.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/shader.cpp"
#include <hwy/foreach_target.h>

#include "core/sphere-inl.h"
#include "lights/painted_sky-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

void paint_backdrop(const PaintedSky& sky, const RayBatch& rays, RgbBatch& color) {
  for (int i = 0; i < kBatchSize; i += kLanes)
    store(sky.is_transparent ? splat(Rgb{}) : painted_radiance(sky, load(&rays.z[i])), color, i);
}

void cast_sheet_shadows(const LitWorld& lit, const RayBatch& rays, const FloatBatch& sunlit,
                        FloatBatch& sunlight) {
  constexpr float kDiffusedShare = 0.3F;  // Of the sunlight that a sheet stops, this still arrives.
  const double planet_m = lit.world.terrain.radius_m;
  const double eye_m = planet_m + lit.world.terrain.altitude_m;
  GroundBatch ground;
  for (int i = 0; i < kBatchSize; i += kLanes) {
    const Float3 direction = load(rays, i);
    const auto crossings =
        cross_sphere(direction.z * splat(eye_m), splat(sphere_power(eye_m, planet_m)));
    const Float distance_m = select(load(&sunlit[i]) > 0.0F, crossings.near_m, 0.0F);
    const Float slant = safe_sqrt(crossings.discriminant) * splat(1 / planet_m);
    store(mul_add(direction, distance_m, splat(Vec3{0, 0, eye_m})), ground.position_m, i);
    store(distance_m * rays.footprint / min(2.0F * slant + 1e-5F, 1.0F), &ground.footprint_m[i]);
  }
  for (const LayeredCloud& sheet : lit.light.sheets) sheet.cast_shadow(ground, sunlight);
  for (int i = 0; i < kBatchSize; i += kLanes)
    store(lerp(load(&sunlight[i]), 1.0F, kDiffusedShare), &sunlight[i]);
}

/// The air and the ground as the clouds shade them, without the clouds themselves.
void shade_sky(const LitWorld& lit, const RayBatch& rays, RgbBatch& color) {
  SkyBatch sky;
  lit.light.tables.sky->look(rays, sky);
  color = sky.radiance;
  if (!lit.light.tables.haze) return;
  FloatBatch sunlit, sunlight;
  sunlight.fill(1);
  bool any_sunlit = false;
  for (int i = 0; i < kBatchSize; i += kLanes) {
    store(luminance(load(sky.sunlit_ground, i)), &sunlit[i]);
    any_sunlit |= !none(load(&sunlit[i]) > 0.0F);
    store(load(color, i) - load(sky.sunlit_ground, i) - load(sky.skylit_ground, i), color, i);
  }
  if (any_sunlit && !lit.light.sheets.empty()) cast_sheet_shadows(lit, rays, sunlit, sunlight);
  Rgb skylight{1, 1, 1};
  if (lit.clouds) {
    if (any_sunlit) lit.clouds->cast_shadow(rays, sunlit, sunlight);
    skylight = lit.clouds->ground_skylight();
    if (any_sunlit) lit.clouds->vary_skylight(rays, sunlight, sky.skylit_ground);
    RayPoints whole{static_cast<const Vec3Batch&>(rays), {}, {}, kBatchSize};
    whole.distance_m.fill(kFarM);
    lit.clouds->air_shade().apply(whole, color);
  }
  if (lit.sea) {
    for (int i = 0; i < kBatchSize; i += kLanes) store(clip_negative(load(color, i)), color, i);
    return lit.sea->add(rays, *lit.light.tables.haze, sunlight, skylight, color);
  }
  for (int i = 0; i < kBatchSize; i += kLanes) {
    const Color ground = mul_add(load(sky.sunlit_ground, i), load(&sunlight[i]),
                                 load(sky.skylit_ground, i) * splat(skylight));
    store(clip_negative(load(color, i) + ground), color, i);
  }
}

ShadedSegments light_sheet(const LitWorld& lit, const RayBatch& rays, const CloudBatch& cloud) {
  ShadedSegments shaded{
      {static_cast<const Vec3Batch&>(rays), cloud.distance_m, cloud.opacity, kBatchSize},
      {},
      cloud.paint};
  std::iota(shaded.ray.begin(), shaded.ray.end(), 0);
  if (lit.light.painted_sky) {
    for (int i = 0; i < kBatchSize; i += kLanes)
      store(load(cloud.paint, i) * splat(lit.light.painted_sky->sheet_paint), shaded.light, i);
    return shaded;
  }
  Vec3Batch points_m;
  for (int i = 0; i < kBatchSize; i += kLanes) {
    store(mul_add(load(rays, i), load(&cloud.distance_m[i]),
                  splat(Vec3{0, 0, lit.world.terrain.altitude_m})),
          points_m, i);
  }
  LightBatch light;
  lit.light.tables.sheet_light->look(points_m, cloud.opacity, kBatchSize, light);
  for (int i = 0; i < kBatchSize; i += kLanes) {
    store(load(cloud.sun, i) * load(light.sun, i) + load(cloud.sky, i) * load(light.sky, i) +
              load(cloud.ground, i) * load(light.ground, i),
          shaded.light, i);
  }
  return shaded;
}

/// A cloud replaces what lies behind it, but the air in front stays; so a cloud that thins to
/// nothing leaves exactly the clear sky.
void add_haze(const LitWorld& lit, ShadedSegments& shaded) {
  HazeBatch haze;
  if (lit.light.tables.haze) {
    lit.light.tables.haze->look(shaded, haze);
    if (lit.clouds) lit.clouds->air_shade().apply(shaded, haze.radiance);
  } else if (lit.light.painted_sky->is_transparent || lit.world.camera.is_parallel()) {
    // Whoever places these clouds adds their own fog.
    for (int i = 0; i < shaded.count; i += kLanes)
      store(Color{1.0F, 1.0F, 1.0F}, haze.transmittance, i);
  } else {
    // With no air to hide them, far clouds fade into the backdrop over a clear day's visibility.
    constexpr float kFadeDistanceM = 40e3F;
    for (int i = 0; i < shaded.count; i += kLanes) {
      const Float seen = exp(-min(load(&shaded.distance_m[i]) / kFadeDistanceM, 30.0F));
      store(painted_radiance(*lit.light.painted_sky, load(&shaded.direction.z[i])) * (1.0F - seen),
            haze.radiance, i);
      store(Color{seen, seen, seen}, haze.transmittance, i);
    }
  }
  for (int i = 0; i < shaded.count; i += kLanes) {
    store(clip_negative(mul_add(load(haze.radiance, i), load(&shaded.opacity[i]),
                                load(shaded.light, i) * load(haze.transmittance, i))),
          shaded.light, i);
  }
}

/// Lays the parts over `color`, the furthest first. Within `parts`, each layer's come nearest
/// first.
void composite(std::span<ShadedSegments* const> parts, bool from_one_layer, RgbBatch& color,
               MatteBatch* matte) {
  const auto lay = [&](const ShadedSegments& shaded, int i) {
    color.set(shaded.ray[i],
              color.at(shaded.ray[i]) * (1 - shaded.opacity[i]) + shaded.light.at(i));
    if (matte == nullptr) return;
    Matte& behind = (*matte)[shaded.ray[i]];
    behind = lerp(behind, {1, shaded.distance_m[i]}, shaded.opacity[i]);
  };
  struct Entry {
    float distance_m;
    int index;
    const ShadedSegments* shaded;
  };
  std::vector<Entry> entries;
  for (size_t v = parts.size(); v-- > 0;) {
    const ShadedSegments& shaded = *parts[v];
    for (int i = shaded.count; i-- > 0;) {
      if (shaded.opacity[i] <= 0) continue;
      from_one_layer ? lay(shaded, i) : entries.push_back({shaded.distance_m[i], i, &shaded});
    }
  }
  std::ranges::stable_sort(entries, std::greater(), &Entry::distance_m);
  for (const Entry& entry : entries) lay(*entry.shaded, entry.index);
}

void shade_rays(const LitWorld& lit, const RayBatch& rays, RgbBatch& color, MatteBatch* matte) {
  if (matte != nullptr) matte->fill({});
  if (lit.world.standard_sky) return lit.world.standard_sky->look(rays, color);
  lit.light.painted_sky ? paint_backdrop(*lit.light.painted_sky, rays, color)
                        : shade_sky(lit, rays, color);
  std::vector<ShadedSegments> sheets;
  CloudBatch cloud;
  for (const LayeredCloud& sheet : lit.light.sheets) {
    for (const Leg leg : kLegs) {
      if (sheet.trace(rays, leg, cloud)) sheets.push_back(light_sheet(lit, rays, cloud));
    }
  }
  std::vector<CutLayer> layers;
  if (lit.clouds) layers = lit.clouds->look(rays);
  std::vector<ShadedSegments*> parts;
  parts.reserve(sheets.size());
  for (ShadedSegments& shaded : sheets) parts.push_back(&shaded);
  size_t seen_layers = sheets.size();
  for (CutLayer& layer : layers) {
    seen_layers += layer.batches.empty() ? 0 : 1;
    for (ShadedSegments& shaded : layer.batches) parts.push_back(&shaded);
  }
  for (ShadedSegments* shaded : parts) add_haze(lit, *shaded);
  composite(parts, seen_layers == 1, color, matte);
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(shade_rays);

namespace {

ViewDistribution view_distribution_of(const Camera& camera, const Bend& bend, int samples) {
  const Vec2 size{1.0 * camera.width, 1.0 * camera.height};
  if (camera.is_parallel()) {
    const auto aim = [=, blank = camera.blank_rays(samples)](Vec2 point, int i, RayBatch& rays) {
      if (!rays.parallel) rays = blank;
      camera.aim({point.x * size.x, point.y * size.y}, i, rays);
    };
    return {aim, size.x / size.y, size.y / size.x, 0, camera.pixel_size.x * size.x};
  }
  constexpr int kSide = 8;
  double solid_angle_sr = 0;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x)
      solid_angle_sr +=
          camera.solid_angle_sr({(x + 0.5) / kSide * size.x, (y + 0.5) / kSide * size.y});
  }
  return {[=](Vec2 point, int i, RayBatch& rays) {
            rays.set(i, bend.traced(camera.direction({point.x * size.x, point.y * size.y})));
          },
          size.x / size.y, std::min(solid_angle_sr * size.x * size.y / (kSide * kSide), 4 * kPi)};
}

}  // namespace

LightingJob lighting_job(const World& world, const Illuminant& light) {
  const AirTables& tables = light.tables;
  check_invariant(tables.cloud_light && tables.cloud_dome, "clouds come with their tables");
  ViewDistribution view =
      view_distribution_of(world.camera.compact(), world.terrain.bend, world.samples);
  view.footprint = world.camera.blank_rays(world.samples).footprint;
  view.coarsest_rad = coarsest_rad(world);
  std::optional<TransportSea> sea;
  if (world.water && !light.painted_sky)
    sea = {static_cast<float>(world.water->wind.sea_slope_variance()), world.water->color};
  return {world.bodies,
          {*tables.atmosphere, *tables.cloud_light, *tables.cloud_dome, tables.haze.get(),
           radiance_of(light.painted_sky), sea},
          view,
          light.budget,
          world.seed,
          *world.glows};
}

LitWorld::LitWorld(const World& of, const Illuminant& under, const ProgressCallback& on_progress)
    : world(of), light(under) {
  const AirTables& tables = light.tables;
  if (!world.bodies.empty()) clouds.emplace(lighting_job(world, light), light.fits, on_progress);
  if (!world.water || light.painted_sky) return;
  const auto look = [this](const RayBatch& rays, RgbBatch& color) { shade(rays, color); };
  sea.emplace(world.terrain.altitude_m, *tables.sea_light, *world.water,
              tables.sea_dome ? SeaSurface::Reflection(*tables.sea_dome) : SkyMirror(look),
              world.seed, world.time_s);
}

void LitWorld::shade(const RayBatch& rays, RgbBatch& color, MatteBatch* matte) const {
  HWY_DYNAMIC_DISPATCH(shade_rays)(*this, rays, color, matte);
}

Shader::Shader(const World& world, const ProgressCallback& on_progress)
    : bend_(world.terrain.bend) {
  const auto count = static_cast<double>(world.lights.size());
  for (const Illuminant& light : world.lights) {
    const auto done = static_cast<double>(by_light_.size());
    by_light_.emplace_back(world, light, part_of(on_progress, done / count, (done + 1) / count));
  }
}

void Shader::operator()(const RayBatch& rays, RgbBatch& color, MatteBatch* matte) const {
  if (by_light_.size() == 1 && bend_.is_straight()) return by_light_[0].shade(rays, color, matte);
  const RayBatch traced = bend_.traced(rays);
  by_light_[0].shade(traced, color, matte);
  for (size_t light = 1; light < by_light_.size(); ++light) {
    RgbBatch more;
    by_light_[light].shade(traced, more);
    for (int i = 0; i < kBatchSize; ++i) color.set(i, color.at(i) + more.at(i));
  }
}

}  // namespace welkin
#endif
