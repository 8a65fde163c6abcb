// How a rough sea reflects, written once for double and Float. Slopes are Gaussian (Cox and Munk
// 1954), and `variance` is that of each of their two components.
#if defined(WELKIN_ATMOSPHERE_SEA_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_ATMOSPHERE_SEA_INL_H
#undef WELKIN_ATMOSPHERE_SEA_INL_H
#else
#define WELKIN_ATMOSPHERE_SEA_INL_H
#endif

#include "core/math.h"
#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// Fresnel's equations, for unpolarised light.
template <class Real>
HWY_INLINE Real water_reflectance(Real cosine) {
  constexpr float kIndex = 1.34F;
  const Real g = sqrt(cosine * cosine + (kIndex * kIndex - 1));
  const Real across = (g - cosine) / (g + cosine);
  const Real along = (cosine * (g + cosine) - 1.0F) / (cosine * (g - cosine) + 1.0F);
  return across * across * (1.0F + along * along) * 0.5F;
}

/// The area of the facets that face a direction, for each unit of sea. `facing` is that of the mean
/// facet. It is exact where that is edge-on, and a little too large elsewhere, which loses light.
template <class Real>
HWY_INLINE Real facing_area(Real facing, Real variance) {
  return (facing + sqrt(facing * facing + variance * (2 / kPiF))) * 0.5F;
}

/// The radiance of the glitter for a unit of sunlight. `miss` is the squared distance from the mean
/// slope to the one that mirrors the sun, whose normal has the upward part `normal_up`.
template <class Real>
HWY_INLINE Real glitter(Real miss, Real variance, Real normal_up, Real cos_incidence,
                        Real seen_area) {
  const Real density = exp(-min(miss / (variance + variance), Real(50.0F))) / (2 * kPiF * variance);
  const Real up_squared = normal_up * normal_up;
  return water_reflectance(cos_incidence) * density / (4.0F * up_squared * up_squared * seen_area);
}

/// The share of the facets facing a low sun that other waves do not shade.
template <class Real>
HWY_INLINE Real unshaded_share(Real sun_up, Real variance) {
  return max(sun_up, Real(0.0F)) /
         facing_area(max(sun_up, Real(0.0F)), variance * (1.0F - sun_up * sun_up));
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
