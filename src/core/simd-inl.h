// Vectors with operators, so that a kernel reads as its formula. Like every -inl.h file this is
// compiled once for each SIMD target; the guard below flips between targets.
#if defined(WELKIN_CORE_SIMD_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_CORE_SIMD_INL_H
#undef WELKIN_CORE_SIMD_INL_H
#else
#define WELKIN_CORE_SIMD_INL_H
#endif

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using UIntTag = hn::RebindToUnsigned<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(FloatTag()));

// Scalars convert implicitly, so that constants can stand in formulas.
struct Float {
  Float() = default;
  HWY_INLINE Float(hn::Vec<FloatTag> lanes) : v(lanes) {}
  HWY_INLINE Float(float all) : v(hn::Set(FloatTag(), all)) {}
  hn::Vec<FloatTag> v;
};

struct UInt {
  UInt() = default;
  HWY_INLINE UInt(hn::Vec<UIntTag> lanes) : v(lanes) {}
  HWY_INLINE UInt(uint32_t all) : v(hn::Set(UIntTag(), all)) {}
  hn::Vec<UIntTag> v;
};

struct Mask {
  hn::Mask<FloatTag> m;
};

HWY_INLINE Float load(const float* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE UInt load(const uint32_t* from) { return hn::LoadU(UIntTag(), from); }
HWY_INLINE void store(Float a, float* to) { hn::StoreU(a.v, FloatTag(), to); }
HWY_INLINE void store(UInt a, uint32_t* to) { hn::StoreU(a.v, UIntTag(), to); }

HWY_INLINE Float gather(const float* table, UInt index) {
  return hn::GatherIndex(FloatTag(), table, hn::BitCast(IntTag(), index.v));
}

HWY_INLINE UInt gather(const uint32_t* table, UInt index) {
  return hn::GatherIndex(UIntTag(), table, hn::BitCast(IntTag(), index.v));
}

/// The four bytes from each offset on.
HWY_INLINE UInt gather_bytes(const void* table, UInt offset) {
  return hn::GatherOffset(UIntTag(), static_cast<const uint32_t*>(table),
                          hn::BitCast(IntTag(), offset.v));
}

/// first, first + 1, ... across the lanes.
HWY_INLINE Float count_from(int first) {
  // Highway's Iota writes the lanes one by one, and reading them back stalls.
  alignas(64) static constexpr std::array<float, 16> kCounts{0, 1, 2,  3,  4,  5,  6,  7,
                                                             8, 9, 10, 11, 12, 13, 14, 15};
  return hn::Add(hn::Load(FloatTag(), kCounts.data()),
                 hn::ConvertTo(FloatTag(), hn::Set(IntTag(), first)));
}

HWY_INLINE Float operator+(Float a, Float b) { return hn::Add(a.v, b.v); }
HWY_INLINE Float operator-(Float a, Float b) { return hn::Sub(a.v, b.v); }
HWY_INLINE Float operator*(Float a, Float b) { return hn::Mul(a.v, b.v); }
HWY_INLINE Float operator/(Float a, Float b) { return hn::Div(a.v, b.v); }
HWY_INLINE Float operator-(Float a) { return hn::Neg(a.v); }
HWY_INLINE void operator+=(Float& a, Float b) { a = a + b; }
HWY_INLINE void operator*=(Float& a, Float b) { a = a * b; }

HWY_INLINE Mask operator<(Float a, Float b) { return {hn::Lt(a.v, b.v)}; }
HWY_INLINE Mask operator>(Float a, Float b) { return {hn::Gt(a.v, b.v)}; }
HWY_INLINE Mask operator<=(Float a, Float b) { return {hn::Le(a.v, b.v)}; }
HWY_INLINE Mask operator>=(Float a, Float b) { return {hn::Ge(a.v, b.v)}; }
HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.m, b.m)}; }
HWY_INLINE Mask operator|(Mask a, Mask b) { return {hn::Or(a.m, b.m)}; }
HWY_INLINE Mask operator!(Mask a) { return {hn::Not(a.m)}; }
HWY_INLINE bool none(Mask a) { return hn::AllFalse(FloatTag(), a.m); }
HWY_INLINE int count_true(Mask a) { return static_cast<int>(hn::CountTrue(FloatTag(), a.m)); }
HWY_INLINE int first_true(Mask a) { return static_cast<int>(hn::FindFirstTrue(FloatTag(), a.m)); }
HWY_INLINE Float select(Mask a, Float yes, Float no) { return hn::IfThenElse(a.m, yes.v, no.v); }

/// Moves the chosen lanes to the front, in order. The other lanes are left undefined.
HWY_INLINE Float compress(Float a, Mask chosen) {
#if HWY_TARGET == HWY_AVX2
  // Highway 1.0 has GCC copy its table to the stack on each call, which takes a hundred cycles.
  alignas(32) static constexpr auto kOrders = [] {
    std::array<std::array<int32_t, 8>, 256> orders{};
    for (size_t bits = 0; bits < orders.size(); ++bits) {
      for (int lane = 0, to = 0; lane < 8; ++lane) {
        if ((bits >> lane & 1U) != 0) orders[bits][to++] = lane;
      }
    }
    return orders;
  }();
  std::array<uint8_t, 8> bits{};
  hn::StoreMaskBits(FloatTag(), chosen.m, bits.data());
  return hn::TableLookupLanes(a.v, hn::SetTableIndices(FloatTag(), kOrders[bits[0]].data()));
#else
  return hn::Compress(a.v, chosen.m);
#endif
}

HWY_INLINE UInt operator+(UInt a, UInt b) { return hn::Add(a.v, b.v); }
HWY_INLINE UInt operator*(UInt a, UInt b) { return hn::Mul(a.v, b.v); }
HWY_INLINE UInt operator^(UInt a, UInt b) { return hn::Xor(a.v, b.v); }
HWY_INLINE UInt operator&(UInt a, UInt b) { return hn::And(a.v, b.v); }

template <int kBits>
HWY_INLINE UInt shift_left(UInt a) {
  return hn::ShiftLeft<kBits>(a.v);
}

template <int kBits>
HWY_INLINE UInt shift_right(UInt a) {
  return hn::ShiftRight<kBits>(a.v);
}

/// Rounds toward zero; negative numbers wrap.
HWY_INLINE UInt to_uint(Float a) { return hn::BitCast(UIntTag(), hn::ConvertTo(IntTag(), a.v)); }

/// Reads the bits as a signed integer.
HWY_INLINE Float to_float(UInt a) { return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), a.v)); }

/// a * b + c. The only place where a multiplication and an addition fuse.
HWY_INLINE Float mul_add(Float a, Float b, Float c) { return hn::MulAdd(a.v, b.v, c.v); }
HWY_INLINE Float min(Float a, Float b) { return hn::Min(a.v, b.v); }
HWY_INLINE Float max(Float a, Float b) { return hn::Max(a.v, b.v); }
HWY_INLINE Float abs(Float a) { return hn::Abs(a.v); }
HWY_INLINE Float floor(Float a) { return hn::Floor(a.v); }
HWY_INLINE Float sqrt(Float a) { return hn::Sqrt(a.v); }
HWY_INLINE Float copysign(Float a, Float sign) { return hn::CopySign(a.v, sign.v); }
HWY_INLINE Float exp(Float a) { return hn::Exp(FloatTag(), a.v); }
HWY_INLINE Float log(Float a) { return hn::Log(FloatTag(), a.v); }
HWY_INLINE Float expm1(Float a) { return hn::Expm1(FloatTag(), a.v); }
HWY_INLINE Float log1p(Float a) { return hn::Log1p(FloatTag(), a.v); }
HWY_INLINE Float sin(Float a) { return hn::Sin(FloatTag(), a.v); }
HWY_INLINE Float cos(Float a) { return hn::Cos(FloatTag(), a.v); }
HWY_INLINE Float acos(Float a) { return hn::Acos(FloatTag(), a.v); }

/// The natural logarithm of a positive, normal number, within 2e-7 (1 + |log|). It has no division.
HWY_INLINE Float quick_log(Float a) {
  // Splits off the power of two that leaves 1 + m between sqrt(1/2) and sqrt(2).
  const auto bits = hn::BitCast(IntTag(), a.v);
  const auto power = hn::ShiftRight<23>(hn::Sub(bits, hn::Set(IntTag(), 0x3f3504f3)));
  const Float m = Float(hn::BitCast(FloatTag(), hn::Sub(bits, hn::ShiftLeft<23>(power)))) - 1.0F;
  const Float m2 = m * m;
  const Float low =
      mul_add(mul_add(m, -0.2495777F, 0.3333569F), m2, mul_add(m, -0.50000697F, 0.99999985F));
  const Float high =
      mul_add(mul_add(m, -0.099139297F, 0.16338957F), m2, mul_add(m, -0.17363231F, 0.19885313F));
  return mul_add(mul_add(high, m2 * m2, low), m,
                 Float(hn::ConvertTo(FloatTag(), power)) * 0.69314718F);
}

// The same names on plain numbers, for formulas that are written once for both.
using std::abs, std::copysign, std::cos, std::exp, std::max, std::min, std::sin, std::sqrt;

/// For a positive base.
HWY_INLINE Float pow(Float base, Float exponent) { return exp(log(base) * exponent); }
HWY_INLINE Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
HWY_INLINE Float saturate(Float a) { return clamp(a, 0.0F, 1.0F); }
HWY_INLINE Float lerp(Float a, Float b, Float t) { return mul_add(b - a, t, a); }
HWY_INLINE Float safe_sqrt(Float a) { return sqrt(max(a, 0.0F)); }

/// 3t^2 - 2t^3: from 0 to 1, level at both ends.
HWY_INLINE Float ease(Float t) { return t * t * mul_add(t, -2.0F, 3.0F); }

/// A place between entries `index` and `index + 1` of a table.
struct Cell {
  UInt index;
  Float fraction;
};

/// Clamps `position` to a table of `count` entries, at least two.
HWY_INLINE Cell locate(Float position, int count) {
  const Float inside = clamp(position, 0.0F, static_cast<float>(count - 1));
  const Float index = min(floor(inside), static_cast<float>(count - 2));
  return {to_uint(index), inside - index};
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
