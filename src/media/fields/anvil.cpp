#include "media/fields/anvil.h"

#include "media/fields/union.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/anvil.cpp"
#include <hwy/foreach_target.h>

#include "core/lane_queue-inl.h"
#include "noise/tiling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// Tuned by eye against photographs of anvils from the air and from orbit. Heights are the storm's.
constexpr float kAnvilDrift = 0.4F;  // Of its middle from the tower, in radii.
constexpr float kAnvilTop = 0.93F;
constexpr float kAnvilRimThickness = 0.07F;
constexpr float kAnvilFunnel = 0.7F;  // How far it would reach down the tower's axis.
constexpr float kAnvilRoughness = 0.3F;
constexpr float kAnvilThreads = 0.22F;  // As a share of that.
constexpr float kAnvilEdge = 0.023F;
constexpr float kIceAtRim = 0.11F;
constexpr float kIceAtTower = 0.3F;

/// From 0 on the tower's axis to 1 at the rim, on circles that the wind has carried along.
/// Each pulse of the storm has pushed out a lobe of its own.
HWY_INLINE Float way_to_rim(Float3 p, Float spread, Float own) {
  constexpr float kSquash = 1 - kAnvilDrift * kAnvilDrift;
  const Float along = p.x * kAnvilDrift;
  const Float lobes = parabolic_wave(mul_add(p.x, 1.1F, mul_add(p.y, 0.5F, own))) *
                      parabolic_wave(mul_add(p.y, 1.3F, mul_add(p.z, 1.5F, own * 0.37F)));
  // The outflow leaves at several levels, which steps the underside.
  const Float steps = parabolic_wave(mul_add(p.z, 4.5F, mul_add(lobes, 0.35F, own * 0.61F)));
  return mul_add(steps, 0.045F, mul_add(lobes, 0.09F, 1.08F)) *
         (sqrt(mul_add(mul_add(p.x, p.x, p.y * p.y), kSquash, along * along)) - along) /
         (mul_add(spread, 0.75F, 0.25F) * kSquash);
}

/// How far within the smooth anvil, in heights.
HWY_INLINE Float depth_in_anvil(Float out, Float z, Float spread) {
  const Float in = max(1.0F - out, 0.0F);
  const Float top = mul_add(out * out, -0.045F, mul_add(spread, 0.1F, kAnvilTop - 0.1F));
  const Float thickness = mul_add(in * in * mul_add(in, 0.6F, 0.4F), kAnvilFunnel,
                                  min(mul_add(in, 0.4F, 0.01F), kAnvilRimThickness));
  // The tropopause holds the top smooth.
  return min(min((top - z) * 1.6F, (z - top + thickness) / mul_add(in, 0.8F, 1.0F)),
             (1.0F - out) * 0.35F);
}

constexpr float kAnvilStep = 1 / 240.0F;  // Longer ones draw contours on the underside.
constexpr float kAnvilReach = 0.06F;      // The noise moves the surface out no further.

enum AnvilItem : uint8_t {
  kAnvilPoint,
  kAnvilX,
  kAnvilY,
  kAnvilZ,
  kAnvilOut,
  kAnvilDepth,
  kAnvilOwn,
  kAnvilIce,
  kAnvilItems
};
using NearAnvils = LaneQueue<kAnvilItems>;

/// Shortens the steps, and keeps the points that an anvil may reach.
void find_anvils(const AnvilPoints& anvils, int count, FieldValues& values, NearAnvils& near) {
  for (int i = 0; i < count; i += kLanes) {
    const Float3 p = load(anvils.place, i);
    const Float spread = load(&anvils.spread[i]);
    const Float out = way_to_rim(p, spread, load(&anvils.in_noise[i]));
    const Float depth = depth_in_anvil(out, p.z, spread);
    const Float height_m = load(&anvils.height_m[i]);
    const Float clear_m =
        select(spread > 0.0F,
               (-depth - kAnvilReach) * 0.42F * min(height_m, load(&anvils.radius_m[i])), kFarM);
    store(min(load(&values.step_m[i]), mul_add(height_m, kAnvilStep, max(clear_m, 0.0F))),
          &values.step_m[i]);
    store(min(load(&values.majorant_m[i]), clear_m * 0.4F), &values.majorant_m[i]);
    // Within the tower, the ice makes no difference.
    near.keep({count_from(i), p.x, p.y, p.z, out, depth, load(&anvils.in_noise[i]),
               load(&anvils.peak[i]) * spread},
              (count_from(i) < splat(count)) & (clear_m < height_m * 0.02F) &
                  (load(&values.inside[i]) < 10.0F));
  }
}

void unite_anvils(const NoiseVolume& noise, const AnvilPoints& anvils, int all_points,
                  FieldValues& values) {
  NearAnvils near;
  find_anvils(anvils, all_points, values, near);
  const int count = near.drain();
  if (count <= 0) return;
  Vec3Batch in_fibres, in_lumps;
  for (int i = 0; i < count; i += kLanes) {
    const NearAnvils::Entries s = near.get(i);
    // The outflow draws the noise into rays, and shear lays it in sheets.
    const Float drawn = 30.0F / (s[kAnvilOut] + 0.45F);
    store(Float3{mul_add(s[kAnvilX], drawn * 0.6F, s[kAnvilOwn]), s[kAnvilY] * drawn,
                 mul_add(s[kAnvilZ], 90.0F, mul_add(s[kAnvilOut], 9.0F, s[kAnvilOwn]))},
          in_fibres, i);
    store(Float3{mul_add(s[kAnvilX], 150.0F, s[kAnvilOwn]),
                 mul_add(s[kAnvilY], 190.0F, s[kAnvilX] * 30.0F), s[kAnvilZ] * 170.0F},
          in_lumps, i);
  }
  TexelBatch fibres, lumps, threads;
  noise.look(in_fibres.x.data(), in_fibres.y.data(), in_fibres.z.data(), count, fibres);
  noise.look(in_lumps.x.data(), in_lumps.y.data(), in_lumps.z.data(), count, lumps);
  for (int i = 0; i < count; i += kLanes) {
    const Float3 p = load(in_lumps, i);
    // Ice falls out in threads, which the shear slants.
    store(Float3{p.z * 0.9F, mul_add(p.z, 0.8F, p.x * 2.6F), p.y * 1.4F}, in_lumps, i);
  }
  noise.look(in_lumps.x.data(), in_lumps.y.data(), in_lumps.z.data(), count, threads);
  FloatBatch insides, peaks;
  for (int i = 0; i < count; i += kLanes) {
    const Float in = max(1.0F - near.get(kAnvilOut, i), 0.0F);
    const Float fibre = load(&fibres.second[i]) - 0.5F;
    const Float push =
        mul_add(load(&lumps.second[i]) - 0.5F, 0.3F,
                mul_add(0.5F - load(&lumps.first[i]), mul_add(in, 0.75F, 0.1F), fibre * 0.7F));
    const Float fine =
        mul_add(0.5F - load(&threads.first[i]), 0.5F * in, load(&threads.second[i]) - 0.5F);
    const Float moved = mul_add(fine, kAnvilThreads, push) * kAnvilRoughness;
    // Upwind the outflow is young and hard. Downwind it has had time to thin and to fray.
    const Float age = ease(saturate(mul_add(near.get(kAnvilX, i), 0.75F, 0.1F)));
    store((near.get(kAnvilDepth, i) + moved / mul_add(max(moved, 0.0F), 1 / kAnvilReach, 1.0F)) /
              (mul_add(age, 3.0F, 1.0F) * kAnvilEdge),
          &insides[i]);
    store(min(mul_add(in * in, kIceAtTower, mul_add(age, -0.5F * kIceAtRim, kIceAtRim)) *
                  clamp(mul_add(fibre, 3.0F, 1.0F), 0.3F, 1.6F),
              1.0F) *
              near.get(kAnvilIce, i),
          &peaks[i]);
  }
  for (int i = 0; i < count; ++i)
    unite_at(insides[i], peaks[i], static_cast<int>(near.all(kAnvilPoint)[i]), values);
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(unite_anvils);

void add_anvils(const NoiseVolume& noise, const AnvilPoints& anvils, int count,
                FieldValues& values) {
  HWY_DYNAMIC_DISPATCH(unite_anvils)(noise, anvils, count, values);
}

}  // namespace welkin
#endif
