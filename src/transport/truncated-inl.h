// Evaluates and samples a truncated phase function.
#if defined(WELKIN_TRANSPORT_TRUNCATED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_TRANSPORT_TRUNCATED_INL_H
#undef WELKIN_TRANSPORT_TRUNCATED_INL_H
#else
#define WELKIN_TRANSPORT_TRUNCATED_INL_H
#endif

#include "media/phase-inl.h"
#include "transport/similarity.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// `share` runs from 0 to 1 through the table.
HWY_INLINE Float entry_at(const std::array<float, TruncatedPhase::kEntries>& table, Float share) {
  const Cell cell = locate(share * (TruncatedPhase::kEntries - 1.0F), TruncatedPhase::kEntries);
  return lerp(gather(table.data(), cell.index), gather(&table[1], cell.index), cell.fraction);
}

HWY_INLINE Float phase_value(const TruncatedPhase& phase, Float cosine) {
  return entry_at(phase.by_chord, safe_sqrt(mul_add(cosine, -0.5F, 0.5F)));
}

HWY_INLINE Float sample_cosine(const TruncatedPhase& phase, Float u) {
  return entry_at(phase.cosines, u);
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
