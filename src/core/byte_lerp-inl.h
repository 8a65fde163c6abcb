// The first step of filtering a texture of bytes.
#if defined(WELKIN_CORE_BYTE_LERP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_CORE_BYTE_LERP_INL_H
#undef WELKIN_CORE_BYTE_LERP_INL_H
#else
#define WELKIN_CORE_BYTE_LERP_INL_H
#endif

#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// Blends bytes 0 and 2 of a word in one multiplication, in steps of 1/16384.
class ByteLerp {
 public:
  static constexpr float kGain = 16384;  ///< Of the result.

  HWY_INLINE explicit ByteLerp(Float t) {
    const UInt second = to_uint(t * kGain);
    weights_ = shift_left<16>(second) + hn::Sub(to_uint(kGain).v, second.v);
  }

  HWY_INLINE Float operator()(UInt word) const {
#if HWY_TARGET == HWY_SCALAR
    return to_float((word & 255U) * (weights_ & 0xffffU) +
                    (shift_right<16>(word) & 255U) * shift_right<16>(weights_));
#else
    const hn::Repartition<int16_t, IntTag> halves;
    auto odd = hn::Zero(IntTag());
    const auto even =
        hn::ReorderWidenMulAccumulate(IntTag(), hn::BitCast(halves, (word & 0xff00ffU).v),
                                      hn::BitCast(halves, weights_.v), hn::Zero(IntTag()), odd);
    return hn::ConvertTo(FloatTag(), hn::RearrangeToOddPlusEven(even, odd));
#endif
  }

 private:
  UInt weights_;
};

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
