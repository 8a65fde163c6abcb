// Blends the looks of `AirLight` for a ray, written once for double and Float.
#if defined(WELKIN_TRANSPORT_LOOKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_TRANSPORT_LOOKS_INL_H
#undef WELKIN_TRANSPORT_LOOKS_INL_H
#else
#define WELKIN_TRANSPORT_LOOKS_INL_H
#endif

#include "core/simd-inl.h"
#include "transport/air_light.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// From the ray's cosines to the zenith, to the sun's bearing and to the sun. They sum to 1.
template <class Real>
HWY_INLINE std::array<Real, AirLight::kLooks> look_shares(Real rise, Real ahead, Real to_sun) {
  const auto squared = [](Real x) __attribute__((always_inline)) { return max(x, Real(0.0F)) * x; };
  const Real sunward = squared(to_sun) * squared(to_sun);  // Half at 33 degrees.
  const Real rest = 1.0F - sunward;
  return {squared(rise) * rest,
          squared(-rise) * rest,
          squared(ahead) * rest,
          squared(-ahead) * rest,
          (1.0F - rise * rise - ahead * ahead) * rest,
          sunward};
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
