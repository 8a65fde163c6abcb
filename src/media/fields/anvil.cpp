#include "media/fields/anvil.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/anvil.cpp"
#include <hwy/foreach_target.h>

#include "media/fields/union-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// Tuned by eye against photographs of anvils from the air and from orbit. Heights are the storm's.
constexpr float kAnvilDrift = 0.32F;  // Of its middle from the tower, in radii.
constexpr float kAnvilTop = 0.93F;
constexpr float kAnvilRimThickness = 0.08F;
constexpr float kAnvilFunnel = 0.52F;  // How far it would reach down the tower's axis.
constexpr float kAnvilRoughness = 0.2F;
constexpr float kAnvilEdge = 0.035F;
constexpr float kIceAtRim = 0.07F;
constexpr float kIceAtTower = 0.55F;

/// From 0 on the tower's axis to 1 at the rim, on circles that the wind has carried along.
HWY_INLINE Float way_to_rim(Float3 p, Float spread) {
  constexpr float kSquash = 1 - kAnvilDrift * kAnvilDrift;
  const Float along = p.x * kAnvilDrift;
  return (sqrt(mul_add(mul_add(p.x, p.x, p.y * p.y), kSquash, along * along)) - along) /
         (mul_add(spread, 0.75F, 0.25F) * kSquash);
}

/// How far within the smooth anvil, in heights.
HWY_INLINE Float depth_in_anvil(Float out, Float z, Float spread) {
  const Float in = max(1.0F - out, 0.0F);
  const Float top = mul_add(out * out, -0.045F, mul_add(spread, 0.1F, kAnvilTop - 0.1F));
  const Float thickness =
      mul_add(in * in * mul_add(in, 0.6F, 0.4F), kAnvilFunnel, kAnvilRimThickness);
  // The tropopause holds the top smooth.
  return min(min((top - z) * 1.6F, (z - top + thickness) / mul_add(in, 0.8F, 1.0F)),
             (1.0F - out) * 0.22F);
}

void unite_anvils(const NoiseVolume& noise, const AnvilPoints& anvils, int count,
                  FieldValues& values) {
  if (count <= 0) return;
  FloatBatch outs;
  Vec3Batch in_fibres, in_lumps;
  for (int i = 0; i < count; i += kLanes) {
    const Float3 p = load(anvils.place, i);
    const Float out = way_to_rim(p, load(&anvils.spread[i]));
    const Float own = load(&anvils.in_noise[i]);
    store(out, &outs[i]);
    // The outflow draws the noise into rays, and shear lays it in sheets.
    const Float drawn = 56.0F / (out + 0.45F);
    store(Float3{mul_add(p.x, drawn * 0.6F, own), p.y * drawn,
                 mul_add(p.z, 150.0F, mul_add(out, 9.0F, own))},
          in_fibres, i);
    store(Float3{mul_add(p.x, 95.0F, own), mul_add(p.y, 125.0F, p.x * 20.0F), p.z * 210.0F},
          in_lumps, i);
  }
  TexelBatch fibres, lumps;
  noise.look(in_fibres.x.data(), in_fibres.y.data(), in_fibres.z.data(), count, fibres);
  noise.look(in_lumps.x.data(), in_lumps.y.data(), in_lumps.z.data(), count, lumps);
  for (int i = 0; i < count; i += kLanes) {
    const Float spread = load(&anvils.spread[i]);
    const Float out = load(&outs[i]);
    const Float in = max(1.0F - out, 0.0F);
    const Float smooth = depth_in_anvil(out, load(&anvils.place.z[i]), spread);
    const Float fibre = load(&fibres.second[i]) - 0.5F;
    const Float push = mul_add(load(&lumps.second[i]) - 0.5F, 0.25F,
                               mul_add(0.5F - load(&lumps.first[i]), in * 1.1F, fibre * 0.5F));
    const Float depth = smooth + clamp(push * kAnvilRoughness, -0.06F, 0.025F);
    const Density<Float> tower{load(&values.inside[i]), load(&values.peak[i])};
    const Density both =
        unite<Float>(tower, {depth * (1 / kAnvilEdge),
                             mul_add(in * in, kIceAtTower, kIceAtRim) * load(&anvils.peak[i]) *
                                 spread * clamp(mul_add(fibre, 3.0F, 1.0F), 0.3F, 1.6F)});
    const Mask has_anvil = spread > 0.0F;
    const Float height_m = load(&anvils.height_m[i]);
    const Float clear_m = (-smooth - 0.025F) * 0.5F * min(height_m, load(&anvils.radius_m[i]));
    const Float step_m =
        mul_add(height_m, 1 / 110.0F, max(clear_m, max(-depth, depth * 0.5F) * height_m * 0.4F));
    store(select(has_anvil, both.inside, tower.inside), &values.inside[i]);
    store(select(has_anvil, both.peak, tower.peak), &values.peak[i]);
    store(min(load(&values.step_m[i]), select(has_anvil, step_m, kFarM)), &values.step_m[i]);
    store(min(load(&values.majorant_m[i]), select(has_anvil, clear_m * 0.4F, kFarM)),
          &values.majorant_m[i]);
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
