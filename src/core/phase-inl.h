// Phase functions, per steradian. A cosine of 1 is forward.
#if defined(WELKIN_CORE_PHASE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_CORE_PHASE_INL_H
#undef WELKIN_CORE_PHASE_INL_H
#else
#define WELKIN_CORE_PHASE_INL_H
#endif

#include <type_traits>

#include "core/math.h"
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// Henyey and Greenstein 1941; |g| < 1.
template <class Real, class Asymmetry>
HWY_INLINE Real henyey_greenstein(Real cosine, Asymmetry g) {
  // 1 + g^2 - 2 g cosine, in a form that keeps its digits at the forward peak.
  const Real d = (1.0F - g) * (1.0F - g) + 2.0F * g * (1.0F - cosine);
  return (1.0F - g * g) /
         std::conditional_t<std::is_same_v<Asymmetry, double>, double, float>(4 * kPi) /
         (d * sqrt(d));
}

/// Cornette and Shanks's function over Henyey and Greenstein's.
template <class Real, class Asymmetry>
HWY_INLINE Real shanks_factor(Real cosine, Asymmetry g) {
  return (1.0F + cosine * cosine) * (1.5F / (2.0F + g * g));
}

/// Cornette and Shanks 1992. With g = 0 it is Rayleigh's.
template <class Real>
HWY_INLINE Real cornette_shanks(Real cosine, float g) {
  return henyey_greenstein(cosine, g) * shanks_factor(cosine, g);
}

/// Of air with this share of aerosol, whose asymmetry is `g`.
HWY_INLINE double haze_phase(double cosine, float g, double aerosol_share) {
  return std::lerp(cornette_shanks(cosine, 0), cornette_shanks(cosine, g), aerosol_share);
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
