// Single octaves of noise on the integer lattice.
#if defined(WELKIN_NOISE_LATTICE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_NOISE_LATTICE_INL_H
#undef WELKIN_NOISE_LATTICE_INL_H
#else
#define WELKIN_NOISE_LATTICE_INL_H
#endif

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// Points known to have z = 0 need only four of a cell's corners, and give the same values.
enum class Domain : uint8_t { kSpace, kPlane };

/// Multiplying carries low bits up and shifting carries high bits down.
HWY_INLINE UInt stir(UInt bits) { return (bits ^ shift_right<15>(bits)) * 0x2c9277b5U; }

/// One of four uniform numbers in [-2^31, 2^31) from a hash. Their leading 8 bits are independent.
template <int kByte>
HWY_INLINE Float draw(UInt hash) {
  return to_float(shift_left<8 * kByte>(hash));
}

inline constexpr float kPerDraw = 0x1p-31F;

inline constexpr uint32_t kStrideX = 0x8da6b343U;
inline constexpr uint32_t kStrideY = 0xd8163841U;
inline constexpr uint32_t kStrideZ = 0xcb1ab31fU;

HWY_INLINE UInt corner_hash(UInt key, uint32_t seed) {
  const UInt hash = stir(stir(key) ^ seed);
  return hash ^ shift_right<16>(hash);
}

/// Three hashes from one.
HWY_INLINE std::array<UInt, 3> vector_hashes(UInt hash) {
  const UInt second = hash * 0x9e3779b1U;
  const UInt third = hash * 0x85ebca6bU;
  return {hash, second ^ shift_right<16>(second), third ^ shift_right<16>(third)};
}

/// Blends `corner(hash, offset from the corner)` over the cell round `p`, with eased weights.
template <Domain kDomain, class Corner>
HWY_INLINE auto blend_corners(Float3 p, uint32_t seed, Corner corner) {
  const Float3 cell{floor(p.x), floor(p.y), floor(p.z)};
  const Float3 f = p - cell;
  const UInt key = to_uint(cell.x) * kStrideX + to_uint(cell.y) * kStrideY + seed;
  const Float wx = ease(f.x);
  const Float wy = ease(f.y);
  const auto at = [&](UInt k, Float x, Float y, Float z) __attribute__((always_inline)) {
    return corner(corner_hash(k, seed), Float3{x, y, z});
  };
  const auto face = [&](UInt k, Float z) __attribute__((always_inline)) {
    const Float x1 = f.x - 1.0F;
    const Float y1 = f.y - 1.0F;
    return lerp(lerp(at(k, f.x, f.y, z), at(k + kStrideX, x1, f.y, z), wx),
                lerp(at(k + kStrideY, f.x, y1, z), at(k + (kStrideX + kStrideY), x1, y1, z), wx),
                wy);
  };
  if constexpr (kDomain == Domain::kPlane) {
    return face(key, 0.0F);
  } else {
    const UInt base = key + to_uint(cell.z) * kStrideZ;
    return lerp(face(base, f.z), face(base + kStrideZ, f.z - 1.0F), ease(f.z));
  }
}

/// A value in [-0.5, 0.5] plus a gradient with components in [-1, 1], in units of `kPerDraw`.
template <Domain kDomain>
HWY_INLINE Float bozo_corner(UInt hash, Float3 offset) {
  const Float planar =
      mul_add(draw<1>(hash), offset.x, mul_add(draw<2>(hash), offset.y, draw<0>(hash) * 0.5F));
  return kDomain == Domain::kPlane ? planar : mul_add(draw<3>(hash), offset.z, planar);
}

/// Value-plus-gradient noise with mean 0. Unlike Perlin's it is not zero at lattice points.
template <Domain kDomain = Domain::kSpace>
HWY_INLINE Float bozo(Float3 p, uint32_t seed) {
  const auto corner = [](UInt hash, Float3 offset) __attribute__((always_inline)) {
    return bozo_corner<kDomain>(hash, offset);
  };
  return blend_corners<kDomain>(p, seed, corner) * kPerDraw;
}

/// Three independent bozo noises on one lattice.
template <Domain kDomain = Domain::kSpace>
HWY_INLINE Float3 bozo_vector(Float3 p, uint32_t seed) {
  const auto corner = [](UInt hash, Float3 offset) __attribute__((always_inline)) {
    const std::array own = vector_hashes(hash);
    return Float3{bozo_corner<kDomain>(own[0], offset), bozo_corner<kDomain>(own[1], offset),
                  bozo_corner<kDomain>(own[2], offset)};
  };
  return blend_corners<kDomain>(p, seed, corner) * kPerDraw;
}

/// Perlin 1985, with random unit gradients.
template <Domain kDomain = Domain::kSpace>
HWY_INLINE Float perlin(Float3 p, uint32_t seed) {
  const auto corner = [](UInt hash, Float3 offset) __attribute__((always_inline)) {
    const Float3 gradient{draw<0>(hash), draw<1>(hash), draw<2>(hash)};
    return dot(gradient, offset) / sqrt(dot(gradient, gradient) + 1.0F);
  };
  return blend_corners<kDomain>(p, seed, corner);
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
