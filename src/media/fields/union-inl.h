// Two clouds in one place.
#if defined(WELKIN_MEDIA_FIELDS_UNION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_MEDIA_FIELDS_UNION_INL_H
#undef WELKIN_MEDIA_FIELDS_UNION_INL_H
#else
#define WELKIN_MEDIA_FIELDS_UNION_INL_H
#endif

#include "core/vector-inl.h"
#include "media/medium.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// See `FieldValues`.
template <class Real>
struct Density {
  Real inside;
  Real peak;
};

HWY_INLINE float select(bool chosen, float yes, float no) { return chosen ? yes : no; }

/// The denser of the two. `inside` stays continuous, as a march needs.
template <class Real>
HWY_INLINE Density<Real> unite(Density<Real> a, Density<Real> b) {
  const auto filled = [](Real inside) { return min(max(inside, Real(1e-9F)), Real(1.0F)); };
  const Real inside = max(a.inside, b.inside);
  return {inside, select(inside > 1e-6F,
                         max(filled(a.inside) * a.peak, filled(b.inside) * b.peak) / filled(inside),
                         select(a.inside > b.inside, a.peak, b.peak))};
}

HWY_INLINE void unite_at(float inside, float peak, int i, FieldValues& values) {
  const Density both = unite<float>({values.inside[i], values.peak[i]}, {inside, peak});
  values.inside[i] = both.inside;
  values.peak[i] = both.peak;
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
