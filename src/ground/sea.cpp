#include "ground/sea.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ground/sea.cpp"
#include <hwy/foreach_target.h>

#include "atmosphere/sea-inl.h"
#include "core/random-inl.h"
#include "core/shell-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// The mean facet within a sample. Slopes rise along the view, and to its right.
struct Facet {
  Float3 up, ahead, right;
  Float cos_view, sin_view;
  Float slope_ahead, slope_right;
  Float variance;  ///< Of the slopes that the sample leaves unresolved.
};

HWY_INLINE Facet facet_at(const SeaSurface& sea, Float3 point_m, Float3 view, Float footprint_m) {
  Facet f;
  f.up = locate_on_planet(point_m, static_cast<float>(sea.light.planet_radius_m)).up();
  f.cos_view = clamp(-dot(view, f.up), 1e-5F, 1.0F);
  f.sin_view = safe_sqrt(1.0F - f.cos_view * f.cos_view);
  f.ahead = normalize(mul_add(f.up, f.cos_view, view) + splat(Vec3{1e-6, 0, 0}));
  f.right = {f.ahead.y * f.up.z - f.ahead.z * f.up.y, f.ahead.z * f.up.x - f.ahead.x * f.up.z,
             f.ahead.x * f.up.y - f.ahead.y * f.up.x};
  const Float long_m = 0.7F * footprint_m / f.cos_view;
  Float east = 0.0F, north = 0.0F, resolved = 0.0F;
  const Float parallax = -f.sin_view / (f.cos_view + 0.16F);
  Float3 p = point_m;
  for (const Wave& wave : sea.waves) {
    if (none(footprint_m * wave.per_m < 0.5F)) break;
    const Float width_m =
        mul_add(abs(mul_add(f.ahead.x, wave.east, f.ahead.y * wave.north)), long_m, footprint_m);
    const Float steepest = saturate(mul_add(width_m, -3 * wave.per_m, 1.5F)) * wave.slope;
    const Float turns = mul_add(mul_add(p.x, wave.east, p.y * wave.north), wave.per_m, wave.phase);
    const CirclePoint swing = point_on_circle(turns - floor(turns));
    east = mul_add(swing.x * steepest, wave.east, east);
    north = mul_add(swing.x * steepest, wave.north, north);
    resolved = mul_add(steepest * steepest, 0.25F, resolved);
    // A ray meets a crest early and a trough late, which lifts the shorter waves onto the longer.
    const Float height_m = swing.y * steepest * (0.5F / kPiF / wave.per_m);
    p = mul_add(f.ahead, height_m * parallax, p);
  }
  // The faces that lean toward the eye fill more of the picture than they do of the plane.
  const Float lean = resolved * f.sin_view / (f.cos_view + 0.8F * std::sqrt(sea.slope_variance));
  f.slope_ahead = mul_add(east, f.ahead.x, mul_add(north, f.ahead.y, lean));
  f.slope_right = mul_add(east, f.right.x, north * f.right.y);
  f.variance = sea.slope_variance - resolved;
  return f;
}

HWY_INLINE Color mirrored(const SkyMirror& sky, const Cell& column, Float rise) {
  constexpr uint32_t kWidth = SkyMirror::kAzimuths + 1;
  const Cell row = locate(mul_add(sqrt(rise), SkyMirror::kRows, -0.5F), SkyMirror::kRows);
  const UInt first = (row.index * kWidth + column.index) * 3U;
  const auto at = [&](uint32_t offset) {
    const Rgb& texel = sky.texels[offset];
    return Color{gather(&texel.r, first), gather(&texel.g, first), gather(&texel.b, first)};
  };
  return lerp(lerp(at(0), at(1), column.fraction),
              lerp(at(kWidth), at(kWidth + 1), column.fraction), row.fraction);
}

struct Reflected {
  Color light;
  Float share;
};

/// A mean over the slopes along the view, each weighted by the area that it shows. So it never
/// exceeds the sky's own radiance.
HWY_INLINE Reflected reflect_sky(const SeaSurface& sea, const Facet& f, Rgb skylight) {
  constexpr std::array kQuantiles{-1.65F, -0.89F, -0.49F, -0.16F, 0.16F, 0.49F, 0.89F, 1.65F};
  const Float3 onward = mul_add(f.right, -2.0F * f.slope_right * max(f.cos_view, 0.1F),
                                f.ahead * (f.sin_view + 1e-3F));
  const Float half_turn =
      acos(
          clamp(onward.y / sqrt(onward.x * onward.x + onward.y * onward.y + 1e-20F), -1.0F, 1.0F)) *
      (0.5F / kPiF);
  const Cell column =
      locate(select(onward.x < 0.0F, 1.0F - half_turn, half_turn) * SkyMirror::kAzimuths,
             SkyMirror::kAzimuths + 1);
  const auto* mirror = std::get_if<SkyMirror>(&sea.reflection);
  Color light = splat(Rgb{});
  Float areas = 0.0F, share = 0.0F, mean_rise = 0.0F;
  for (const float quantile : kQuantiles) {
    const Float slope = mul_add(sqrt(f.variance), quantile, f.slope_ahead);
    const Float area = max(mul_add(slope, f.sin_view, f.cos_view), 1e-4F);
    const Float normal_up =
        1.0F / sqrt(mul_add(slope, slope, mul_add(f.slope_right, f.slope_right, 1.0F)));
    const Float cos_incidence = min(area * normal_up, 1.0F);
    const Float rise = 2.0F * cos_incidence * normal_up - f.cos_view;
    // A ray that is sent downward bounces off the next wave, and loses about half.
    const Float weight =
        area * water_reflectance(cos_incidence) * saturate(mul_add(rise, 4.0F, 0.5F) * 0.5F + 0.5F);
    if (mirror != nullptr) light = mul_add(mirrored(*mirror, column, abs(rise)), weight, light);
    areas += area;
    share += weight;
    mean_rise = mul_add(abs(rise), weight, mean_rise);
  }
  if (mirror != nullptr) return {light * (1.0F / areas), share / areas};
  const Float rise = min(mean_rise / (share + 1e-20F), 1.0F);
  const Float3 sun = splat(sea.light.sun);
  Vec3Batch cosines;
  RgbBatch sky;
  store({dot(f.up, sun), rise,
         dot(mul_add(f.up, rise, f.ahead * safe_sqrt(1.0F - rise * rise)), sun)},
        cosines, 0);
  for (int i = 0; i < kLanes; ++i) {
    sky.set(i,
            std::get<SkyDome>(sea.reflection).radiance(cosines.x[i], cosines.y[i], cosines.z[i]) *
                skylight);
  }
  return {load(sky, 0) * (share / areas), share / areas};
}

HWY_INLINE Float reflect_sun(const SeaSurface& sea, const Facet& f, Float3 view) {
  const Float3 sun = splat(sea.light.sun);
  const Float3 normal = normalize(mul_add(f.up, 1e-6F, sun - view));
  const Float normal_up = max(dot(normal, f.up), 1e-3F);
  const Float miss_ahead = dot(normal, f.ahead) / normal_up + f.slope_ahead;
  const Float miss_right = dot(normal, f.right) / normal_up + f.slope_right;
  const Float seen_area = facing_area(max(mul_add(f.slope_ahead, f.sin_view, f.cos_view), 0.0F),
                                      f.variance * f.sin_view * f.sin_view);
  return glitter(mul_add(miss_ahead, miss_ahead, miss_right * miss_right), f.variance, normal_up,
                 saturate(dot(normal, sun)), seen_area) *
         unshaded_share(min(dot(sun, f.up), 1.0F), Float(sea.slope_variance));
}

void add_sea(const SeaSurface& sea, const RayBatch& rays, const HazeTable& haze,
             const FloatBatch& sunlight, Rgb skylight, RgbBatch& color) {
  const Float3 eye_m = splat(Vec3{0, 0, sea.altitude_m});
  RayPoints hits{static_cast<const Vec3Batch&>(rays), {}, {}, kBatchSize};
  Vec3Batch points_m;
  bool any = false;
  for (int i = 0; i < kBatchSize; i += kLanes) {
    const Float distance_m = distance_to_ground(
        eye_m, load(rays, i), static_cast<float>(sea.light.planet_radius_m), -1.0F);
    any |= !none(distance_m >= 0.0F);
    store(max(distance_m, 0.0F), &hits.distance_m[i]);
    store(select(distance_m >= 0.0F, 1.0F, 0.0F), &hits.opacity[i]);
    store(mul_add(load(rays, i), max(distance_m, 0.0F), eye_m), points_m, i);
  }
  if (!any) return;
  HazeBatch air;
  LightBatch light;
  haze.look(hits, air);
  sea.light.look(points_m, hits.opacity, kBatchSize, light);
  for (int i = 0; i < kBatchSize; i += kLanes) {
    const Mask hit = load(&hits.opacity[i]) > 0.0F;
    if (none(hit)) continue;
    const Float3 view = load(rays, i);
    const Facet facet = facet_at(sea, load(points_m, i), view,
                                 select(hit, load(&hits.distance_m[i]) * rays.footprint, 1e9F));
    const Reflected sky = reflect_sky(sea, facet, skylight);
    const Color sun = load(light.sun, i) * load(&sunlight[i]);
    const Color entering = mul_add(sun, max(dot(facet.up, splat(sea.light.sun)), 0.0F),
                                   load(light.sky, i) * splat(skylight));
    const Color leaving = mul_add(entering * splat(sea.water_albedo), (1.0F - sky.share) / kPiF,
                                  mul_add(sun, reflect_sun(sea, facet, view), sky.light));
    store(load(color, i) + select(hit, leaving * load(air.transmittance, i), splat(Rgb{})), color,
          i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(add_sea);

SeaSurface::SeaSurface(double eye_altitude_m, const LightTable& low_light, const Water& water,
                       Reflection sky, uint32_t seed, double time_s)
    : altitude_m(eye_altitude_m),
      slope_variance(static_cast<float>(water.wind.sea_slope_variance())),
      water_albedo(water.color),
      waves(raise_waves(water.wind, slope_variance, seed, time_s)),
      reflection(std::move(sky)),
      light(low_light) {
  for (Wave& wave : waves) {
    const double turns =
        (water.camera_m.x * wave.east + water.camera_m.y * wave.north) * wave.per_m;
    wave.phase += static_cast<float>(turns - std::floor(turns));
  }
}

void SeaSurface::add(const RayBatch& rays, const HazeTable& haze, const FloatBatch& sunlight,
                     Rgb skylight, RgbBatch& color) const {
  HWY_DYNAMIC_DISPATCH(add_sea)(*this, rays, haze, sunlight, skylight, color);
}

}  // namespace welkin
#endif
