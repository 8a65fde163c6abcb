#include "transport/puff_light.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/puff_light.cpp"
#include <hwy/foreach_target.h>

#include "media/bounds-inl.h"
#include "media/table_light-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Out of the cloud, from the slope of its field over `reach_m`.
void add_normals(const Medium& medium, const Fragments& fragments, float reach_m,
                 Vec3Batch& normals) {
  constexpr std::array<Vec3, 4> kCorners{{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
  FieldPoints points;
  FieldValues values;
  Vec3Batch slopes{};
  FloatBatch sizes{};
  points.count = fragments.count;
  const FieldMap to_field(medium);
  for (const Vec3& corner : kCorners) {
    for (int i = 0; i < fragments.count; i += kLanes) {
      store(to_field(load(fragments.point_m, i) + splat(corner * (0.58 * reach_m))), points, i);
      store(load(&fragments.footprint_m[i]) + reach_m, &points.footprint_m[i]);
    }
    medium.field(points, values);
    for (int i = 0; i < fragments.count; i += kLanes) {
      const Float inside = load(&values.inside[i]);
      store(mul_add(splat(corner), -inside, load(slopes, i)), slopes, i);
      store(load(&sizes[i]) + abs(inside), &sizes[i]);
    }
  }
  for (int i = 0; i < fragments.count; i += kLanes) {
    const Float3 slope = load(slopes, i);
    // Where the field is level, it gives no normal.
    const Float full = length(slope) + mul_add(load(&sizes[i]), 0.15F, 1e-3F);
    store(mul_add(slope, 1.0F / full, load(normals, i)), normals, i);
  }
}

void shade_puffs(const TransportScene& scene, const ScaledMedium& layer, const TableLight& atlas,
                 Fragments& fragments) {
  const Medium& medium = layer.medium;
  const int count = fragments.count;
  const auto puff_m = static_cast<float>(medium.bounds.height_m()) / 6;
  const auto extinction_per_m = static_cast<float>(medium.extinction_per_m);
  Vec3Batch normals{};
  add_normals(medium, fragments, puff_m / 3, normals);
  add_normals(medium, fragments, puff_m / 12, normals);

  const Float3 sun = splat(scene.sun);
  RaySegments inward;
  inward.origin_m = fragments.point_m;
  inward.footprint_m = fragments.footprint_m;
  inward.limit.fill(kFarM);
  inward.count = count;
  RaySegments to_sun = inward;
  for (int i = 0; i < count; i += kLanes) {
    const Float3 normal =
        normalize(mul_add(load(fragments.direction, i), -0.05F, load(normals, i)));
    store(normal, normals, i);
    store(normal * -1.0F, inward.direction, i);
    store(4 * puff_m, &inward.end_m[i]);
    store(sun, to_sun.direction, i);
    // The atlas has the ball's own shadow already.
    store(mul_add(max(-dot(normal, sun), 0.0F), 1.5F * puff_m, 0.1F * puff_m), &to_sun.start_m[i]);
    store(kFarM, &to_sun.end_m[i]);
    store(60.0F, &to_sun.limit[i]);
  }
  march(medium, extinction_per_m, {0.4F}, inward);
  scene.march_all(0.12F, to_sun);
  LightBatch light;
  scene.light.look(fragments.point_m, fragments.opacity, count, light);

  for (int i = 0; i < count; i += kLanes) {
    const Float3 view = load(fragments.direction, i);
    const Float3 normal = load(normals, i);
    const Float cos_sun = clamp(dot(view, sun), -1.0F, 1.0F);
    // The atlas has the light on the right, and is the same above and below that.
    const Float3 sideways = mul_add(view, -cos_sun, sun);
    const Float right = dot(normal, sideways) / (length(sideways) + 1e-4F);
    const Float above = safe_sqrt(1.0F - right * right - dot(normal, view) * dot(normal, view));
    const Float diameter = load(&inward.depth[i]) + 2.0F * load(&fragments.depth[i]);
    // Shadows are lit by the clouds round them, as by diffusion through a slab.
    const Float unshaded = atlas.scattering == Scattering::kSingle
                               ? exp(-load(&to_sun.depth[i]))
                               : 1.0F / mul_add(load(&to_sun.depth[i]), 0.05F, 1.0F);
    const Color sunlit =
        load(light.sun, i) * (table_radiance(atlas, cos_sun, diameter, right, above) * unshaded);
    const Float facing_up = mul_add(
        dot(normal, locate_on_planet(load(fragments.point_m, i), scene.planet_m).up()), 0.5F, 0.5F);
    const SkyShares shares = sky_shares(atlas.sky_light, facing_up);
    const Color painted = splat(scene.painted_mean * kPiF);
    const Color skylit =
        mul_add(load(light.sky, i) + painted, shares.sky,
                (load(light.ground, i) + painted) * mul_add(facing_up, -0.5F, 1.0F));
    store(mul_add(skylit, 0.6F / kPiF, sunlit) * load(&fragments.opacity[i]), fragments.light, i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(shade_puffs);

void light_puffs(const TransportScene& scene, const ScaledMedium& layer, const TableLight& atlas,
                 Fragments& fragments) {
  HWY_DYNAMIC_DISPATCH(shade_puffs)(scene, layer, atlas, fragments);
}

}  // namespace welkin
#endif
