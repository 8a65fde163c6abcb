// How a path sees a cloud between two events.
#if defined(WELKIN_TRANSPORT_FLIGHT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_TRANSPORT_FLIGHT_INL_H
#undef WELKIN_TRANSPORT_FLIGHT_INL_H
#else
#define WELKIN_TRANSPORT_FLIGHT_INL_H
#endif

#include "core/simd-inl.h"
#include "media/march.h"
#include "transport/transport_scene.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// Up to this bounce a path turns as the truncated phase function does.
inline float exact_bounces(const ScaledMedium& layer) {
  return layer.fidelity == Fidelity::kClose ? 6 : 8;
}

/// A path that has scattered often has lost its direction, so more of the peak can count as
/// unscattered (Iwabuchi 2006). That takes fewer collisions, and finds the sun with less noise.
struct Blunted {
  Float asymmetry;
  Float extinction_scale;
  Float albedo;
};

HWY_INLINE Blunted blunted(const ScaledMedium& layer, Float bounces) {
  constexpr float kFadingBounces = 20;  // After the exact ones, g falls to 0 over so many.
  // At close fidelity 1 - g first grows by this share of itself at each bounce, down to this g. Any
  // faster made a cloud before the sun over 2% too bright.
  constexpr float kBlunting = 0.35F;
  constexpr float kBluntest = 0.4F;
  constexpr float kCloseBounces = 16;  // From here to twice this, g falls to 0.
  const auto sharpest = static_cast<float>(layer.similar.truncated.mean_cosine);
  const Float later = max(bounces - exact_bounces(layer), 0.0F);
  const bool is_close = layer.fidelity == Fidelity::kClose;
  Float turn = 1 - sharpest;
  if (is_close && sharpest > kBluntest)
    turn = min(mul_add(later, kBlunting, 1.0F) * turn, 1 - kBluntest);
  turn = lerp(
      turn, 1.0F,
      saturate(is_close ? bounces * (1 / kCloseBounces) - 1.0F : later * (1 / kFadingBounces)));
  const Float scattered = (layer.similar.albedo * (1 - sharpest)) / turn;
  const Float stopped = scattered + (1 - layer.similar.albedo);
  return {1.0F - turn, stopped, scattered / stopped};
}

inline StepControl flight_stepping(const ScaledMedium& layer) {
  constexpr float kBlurPerM = 0.25F;
  // Paths wander through memory, where fine noise costs them most. But without it a deck lets too
  // little through: twice this coarseness is 1.5% darker toward the sun, and a draft's up to 6%.
  const float coarseness = layer.haste > 1 ? 2.5F : 0.6F;
  return layer.blurring(kBlurPerM, layer.fidelity == Fidelity::kClose ? 1 : coarseness);
}

/// What is known of one layer where each flight starts.
struct Standing {
  Footholds field;
  FloatBatch layer{};

  void copy(const Standing& from, int i, int to) {
    field.inside[to] = from.field.inside[i];
    field.peak[to] = from.field.peak[i];
    field.step_m[to] = from.field.step_m[i];
    layer[to] = from.layer[i];
  }

  [[nodiscard]] Footholds in_layer(uint32_t index) const {
    Footholds own = field;
    for (int i = 0; i < kBatchSize; i += kLanes) {
      store(select(abs(load(&layer[i]) - splat(index)) > 0.0F, 0.0F, load(&own.step_m[i])),
            &own.step_m[i]);
    }
    return own;
  }
};

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
