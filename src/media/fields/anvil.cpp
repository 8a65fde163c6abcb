#include "media/fields/anvil.h"

#include <span>

#include "media/fields/union.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/anvil.cpp"
#include <hwy/foreach_target.h>

#include "core/lane_queue-inl.h"
#include "noise/fractal-inl.h"
#include "noise/tiling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// Tuned by eye against photographs of anvils from the air and from orbit. Heights are the storm's.
constexpr float kAnvilDrift = 0.4F;  // Of its middle from the tower, in radii.
constexpr float kAnvilTop = 0.93F;
constexpr float kAnvilRimThickness = 0.11F;
constexpr float kAnvilFunnel = 0.5F;  // How far it would reach down the tower's axis.
constexpr float kYoungEdge = 0.012F;
constexpr float kOldEdge = 0.04F;
constexpr float kYoungIce = 0.4F;
constexpr float kOldIce = 0.16F;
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

HWY_INLINE Float anvil_top(Float out, Float spread) {
  return mul_add(out * out, -0.045F, mul_add(spread, 0.1F, kAnvilTop - 0.1F));
}

/// Weaker pulses have stopped at stable levels lower down, and spread there as shelves.
HWY_INLINE Float depth_in_tiers(Float3 p, Float spread, Float own) {
  struct Tier {
    float level, radius, aside;
  };
  constexpr std::array<Tier, 3> kTiers{
      {{0.69F, 0.44F, 0.14F}, {0.47F, 0.46F, 0.16F}, {0.27F, 0.5F, 0.16F}}};
  constexpr float kTierDrift = 0.2F;
  constexpr float kTierBreadth = 1.05F;  // Across the wind, as a multiple of its length.
  const Float downwind = p.x - kAnvilDrift;
  const Float in_bounds = 0.98F - sqrt(mul_add(downwind, downwind, p.y * p.y));
  Float depth = -1.0F;
  for (const auto [level, radius, aside] : kTiers) {
    const Float turn = own * level;
    const Float x = p.x - mul_add(parabolic_wave(turn), aside, kTierDrift);
    const Float y = mul_add(parabolic_wave(turn + 0.25F), -aside, p.y) * (1 / kTierBreadth);
    const Float bays =
        parabolic_wave(mul_add(x, 1.7F, turn)) * parabolic_wave(mul_add(y, 1.4F, own));
    const Float in =
        min(mul_add(bays, 0.07F, spread * radius) - sqrt(mul_add(x, x, y * y)), in_bounds);
    const Float below_top =
        mul_add(parabolic_wave(turn * 0.31F), 0.05F, mul_add(in, 0.1F, level)) - p.z;
    const Float above_base = mul_add(in, 0.3F, 0.025F) - below_top;
    depth = max(depth, min(min(below_top, above_base * 0.8F), in * 0.45F));
  }
  return depth;
}

/// How far within the smooth anvil, in heights.
HWY_INLINE Float depth_in_anvil(Float out, Float z, Float spread) {
  const Float in = max(1.0F - out, 0.0F);
  const Float top = anvil_top(out, spread);
  const Float thickness = mul_add(in * in * mul_add(in, 0.8F, 0.2F), kAnvilFunnel,
                                  min(mul_add(in, 0.55F, 0.02F), kAnvilRimThickness));
  // The tropopause holds the top smooth.
  return min(min((top - z) * 1.6F, (z - top + thickness) / mul_add(in, 0.8F, 1.0F)),
             (1.0F - out) * 0.35F);
}

constexpr float kAnvilStep = 1 / 240.0F;   // Longer ones draw contours on the underside.
constexpr float kAnvilTrust = 0.35F;       // The share of the distance that a step may take.
constexpr float kAnvilReach = 0.06F;       // The noise moves the surface out no further.
constexpr float kFlockReach = 0.012F;      // Nor does the finest of it, once more.
constexpr float kFlockFootprint = 0.006F;  // A wider one leaves the finest out.

enum AnvilItem : uint8_t {
  kAnvilPoint,
  kAnvilX,
  kAnvilY,
  kAnvilZ,
  kAnvilOut,
  kAnvilDepth,
  kAnvilOwn,
  kAnvilIce,
  kAnvilFootprint,
  kAnvilBlur,
  kAnvilItems
};
using NearAnvils = LaneQueue<kAnvilItems>;

/// Shortens the steps toward an anvil, and keeps the points that it may reach.
void find_anvils(const AnvilPoints& anvils, int count, FieldValues& values, NearAnvils& near) {
  for (int i = 0; i < count; i += kLanes) {
    const Float3 p = load(anvils.place, i);
    const Float spread = load(&anvils.spread[i]);
    const Float out = way_to_rim(p, spread, load(&anvils.in_noise[i]));
    const Float depth =
        max(depth_in_anvil(out, p.z, spread), depth_in_tiers(p, spread, load(&anvils.in_noise[i])));
    const Float height_m = load(&anvils.height_m[i]);
    const Float clear_m = select(
        spread > 0.0F,
        (-depth - (kAnvilReach + kFlockReach)) * 0.42F * min(height_m, load(&anvils.radius_m[i])),
        kFarM);
    store(min(load(&values.step_m[i]), mul_add(height_m, 4 * kAnvilStep, max(clear_m, 0.0F))),
          &values.step_m[i]);
    store(min(load(&values.majorant_m[i]), clear_m * 0.4F), &values.majorant_m[i]);
    // Within the tower, the ice makes no difference.
    near.keep({count_from(i), p.x, p.y, p.z, out, depth, load(&anvils.in_noise[i]),
               load(&anvils.peak[i]) * spread, load(&anvils.footprint_m[i]) / height_m,
               anvils.blur_m / height_m},
              (count_from(i) < splat(count)) &
                  (clear_m < mul_add(height_m, 0.006F, anvils.blur_m)) &
                  (load(&values.inside[i]) < 10.0F));
  }
}

/// The noise at the points that are near an anvil, from the widest to the finest.
struct AnvilNoise {
  AnvilNoise(const NoiseVolume& noise, const NearAnvils& near, int count) {
    const auto look = [&](TexelBatch& texels, const auto& place) {
      Vec3Batch places;
      for (int i = 0; i < count; i += kLanes) store(place(near.get(i), i), places, i);
      noise.look(places.x.data(), places.y.data(), places.z.data(), count, texels);
    };
    // The outflow draws the noise into rays, and shear lays it in sheets.
    look(sheets, [](const NearAnvils::Entries& s, int /*i*/) {
      const Float drawn = 30.0F / (s[kAnvilOut] + 0.45F);
      return Float3{
          mul_add(s[kAnvilX], drawn * 0.6F, s[kAnvilOwn]), s[kAnvilY] * drawn,
          mul_add(s[kAnvilZ], 70.0F,
                  mul_add(s[kAnvilOut], 9.0F, mul_add(s[kAnvilX], -12.0F, s[kAnvilOwn])))};
    });
    look(lumps, [](const NearAnvils::Entries& s, int /*i*/) {
      return Float3{mul_add(s[kAnvilX], 95.0F, mul_add(s[kAnvilZ], -40.0F, s[kAnvilOwn])),
                    mul_add(s[kAnvilY], 120.0F, s[kAnvilX] * 20.0F),
                    mul_add(s[kAnvilZ], 130.0F, s[kAnvilY] * 25.0F)};
    });
    // Threads fan out from the tower along the surface, and wander with the lumps.
    look(threads, [&](const NearAnvils::Entries& s, int i) {
      const Float x = mul_add(s[kAnvilOut], -0.45F, s[kAnvilX]);
      const Float fanned = 200.0F / (sqrt(mul_add(x, x, s[kAnvilY] * s[kAnvilY])) + 0.25F);
      return Float3{
          mul_add(s[kAnvilDepth], 140.0F, s[kAnvilOut] * 60.0F),
          mul_add(x, fanned, mul_add(load(&lumps.second[i]), 6.0F, load(&sheets.first[i]) * 9.0F)),
          s[kAnvilY] * fanned};
    });
    if (std::ranges::min(std::span(near.all(kAnvilFootprint), count)) >= kFlockFootprint) return;
    look(flocks, [](const NearAnvils::Entries& s, int /*i*/) {
      return Float3{mul_add(s[kAnvilZ], 0.4F, s[kAnvilX]), mul_add(s[kAnvilZ], 0.2F, s[kAnvilY]),
                    mul_add(s[kAnvilX], -0.35F, s[kAnvilZ])} *
             700.0F;
    });
  }

  TexelBatch sheets, lumps, threads, flocks{};
};

struct AnvilValues {
  Float inside, peak;
  Float step;  ///< In heights.
};

HWY_INLINE AnvilValues fray_anvil(const NearAnvils::Entries& s, const AnvilNoise& noise, int i) {
  const auto billow = [&](const TexelBatch& texels) { return 0.5F - load(&texels.first[i]); };
  const auto wisp = [&](const TexelBatch& texels) { return load(&texels.second[i]) - 0.5F; };
  // Upwind the outflow is young, hard and knuckled. Downwind, and in the tiers, it has had time to
  // thin and to fray.
  const Float age =
      ease(saturate(mul_add(s[kAnvilX], 0.9F, mul_add(billow(noise.sheets), -2.2F, 0.52F)) +
                    max(0.8F - s[kAnvilZ], 0.0F) * 2.5F));
  // The tropopause damps what rises against it.
  const Float capped = saturate(mul_add(s[kAnvilZ] - anvil_top(s[kAnvilOut], 1.0F), 14.0F, 1.0F));
  const Float free = mul_add(capped, -0.6F, 1.0F);
  const Float wide = mul_add(wisp(noise.sheets), 0.13F, age * 0.022F) * free;
  const Float fine =
      wisp(noise.lumps) * lerp(0.015F, 0.025F, age) +
      billow(noise.lumps) * lerp(0.13F, 0.06F, age) +
      lerp(billow(noise.threads), wisp(noise.threads), 0.6F) * lerp(0.015F, 0.08F, age);
  // Each size dies away outside the last, and toward the thin rim, or it would break off as crumbs.
  const Float attached = saturate(mul_add(s[kAnvilDepth] + wide, 22.0F, 1.0F)) *
                         mul_add(saturate((1.0F - s[kAnvilOut]) * 4.0F), 0.7F, 0.3F);
  const Float moved = mul_add(fine, attached * free, wide);
  const Float coarse = s[kAnvilDepth] + moved / mul_add(max(moved, 0.0F), 1 / kAnvilReach, 1.0F);
  const Float flock =
      mul_add(billow(noise.flocks), (1.0F - age) * 0.03F, wisp(noise.flocks) * 0.018F) *
      octave_fade(s[kAnvilFootprint] * (1 / kFlockFootprint)) *
      saturate(mul_add(coarse, 1 / kFlockReach, 0.8F));
  const Float in = max(1.0F - s[kAnvilOut], 0.0F);
  const Float ice = mul_add(in * in, kIceAtTower, lerp(kYoungIce, kOldIce, age)) *
                    clamp(mul_add(wisp(noise.sheets), 3.0F, 1.0F), 0.3F, 1.6F);
  const Float inside = (coarse + min(flock, kFlockReach) + s[kAnvilBlur]) /
                       mul_add(s[kAnvilBlur], 2.0F, lerp(kYoungEdge, kOldEdge, age * free));
  // The fringe of old ice is thin enough to see through, and lies in fibres.
  const Float fibre =
      saturate(mul_add(wisp(noise.threads), 4.0F, mul_add(wisp(noise.flocks), 1.5F, 0.3F)));
  const Float core = saturate(inside * 0.7F);
  const Float kept = lerp(1.0F, lerp(fibre * fibre * 0.35F, 1.0F, core * core * core), age);
  return {inside, min(ice, 1.0F) * kept * s[kAnvilIce],
          mul_add(max(-coarse - 0.5F * kFlockReach, 0.0F), kAnvilTrust,
                  mul_add(age, 0.6F, 1.0F) * kAnvilStep)};
}

void unite_anvils(const NoiseVolume& volume, const AnvilPoints& anvils, int all_points,
                  FieldValues& values) {
  NearAnvils near;
  find_anvils(anvils, all_points, values, near);
  const int count = near.drain();
  if (count <= 0) return;
  const AnvilNoise noise(volume, near, count);
  FloatBatch insides, peaks, steps;
  for (int i = 0; i < count; i += kLanes) {
    const AnvilValues own = fray_anvil(near.get(i), noise, i);
    store(own.inside, &insides[i]);
    store(own.peak, &peaks[i]);
    store(own.step, &steps[i]);
  }
  for (int n = 0; n < count; ++n) {
    const auto i = static_cast<int>(near.all(kAnvilPoint)[n]);
    unite_at(insides[n], peaks[n], i, values);
    values.step_m[i] = std::min(values.step_m[i], steps[n] * anvils.height_m[i]);
  }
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
