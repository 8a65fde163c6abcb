// Noises that repeat over the unit square or cube. They are slow, and meant for filling textures.
#if defined(WELKIN_NOISE_TILING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_NOISE_TILING_INL_H
#undef WELKIN_NOISE_TILING_INL_H
#else
#define WELKIN_NOISE_TILING_INL_H
#endif

#include "core/random.h"
#include "noise/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// A cheap stand-in for a sine, from -1 to 1.
HWY_INLINE Float parabolic_wave(Float turns) {
  const Float t = turns - floor(turns) - 0.5F;
  return t * mul_add(abs(t), -16.0F, 8.0F);
}

/// What a lattice of `count` cells adds to the key of a corner along one axis.
HWY_INLINE UInt tiling_key(Float index, double count, uint32_t stride) {
  return to_uint(index - floor((index + 0.5F) * splat(1 / count)) * splat(count)) * stride;
}

HWY_INLINE UInt tiling_hash(UInt key, uint32_t seed) { return corner_hash(key + seed, seed); }

/// As `bozo`: its deviation is about 0.27.
template <Domain kDomain>
HWY_NOINLINE Float tiling_noise(Float3 unit, Vec3 cells, uint32_t seed) {
  const Float3 p = unit * splat(cells);
  const Float3 cell{floor(p.x), floor(p.y), floor(p.z)};
  const Float3 f = p - cell;
  const UInt west = tiling_key(cell.x, cells.x, kStrideX);
  const UInt east = tiling_key(cell.x + 1.0F, cells.x, kStrideX);
  const UInt south = tiling_key(cell.y, cells.y, kStrideY);
  const UInt north = tiling_key(cell.y + 1.0F, cells.y, kStrideY);
  const auto edge = [&](UInt key, Float y, Float z) __attribute__((always_inline)) {
    return lerp(bozo_corner<kDomain>(tiling_hash(west + key, seed), {f.x, y, z}),
                bozo_corner<kDomain>(tiling_hash(east + key, seed), {f.x - 1.0F, y, z}), ease(f.x));
  };
  const auto face = [&](float z) __attribute__((always_inline)) {
    const UInt key = tiling_key(cell.z + z, cells.z, kStrideZ);
    return lerp(edge(south + key, f.y, f.z - z), edge(north + key, f.y - 1.0F, f.z - z), ease(f.y));
  };
  return (kDomain == Domain::kPlane ? face(0) : lerp(face(0), face(1), ease(f.z))) * kPerDraw;
}

/// Squared distances, in cells, to the two nearest of some scattered points (Worley 1996).
struct Nearest {
  Float first;
  Float second;
  Float trait;  ///< Of the first point: uniform from -1 to 1.
};

/// Each point's distances are raised by up to `handicap`, which makes its cell smaller.
template <Domain kDomain>
HWY_NOINLINE Nearest tiling_cells(Float3 unit, Vec3 cells, float handicap, uint32_t seed) {
  constexpr int kLayers = kDomain == Domain::kPlane ? 0 : 1;
  const Float3 p = unit * splat(cells);
  const Float3 cell{floor(p.x), floor(p.y), floor(p.z)};
  const Float3 f = p - cell - splat(Vec3{0.5, 0.5, 0.5});
  Nearest nearest{9.0F, 9.0F, 0.0F};
  const std::array columns{tiling_key(cell.x - 1.0F, cells.x, kStrideX),
                           tiling_key(cell.x, cells.x, kStrideX),
                           tiling_key(cell.x + 1.0F, cells.x, kStrideX)};
  for (int z = -kLayers; z <= kLayers; ++z) {
    const UInt layer = tiling_key(cell.z + splat(z), cells.z, kStrideZ);
    for (int y = -1; y <= 1; ++y) {
      const UInt row = layer + tiling_key(cell.y + splat(y), cells.y, kStrideY);
#pragma GCC unroll 3
      for (int x = -1; x <= 1; ++x) {
        const Float3 step = splat(Vec3{1.0 * x, 1.0 * y, 1.0 * z});
        const UInt hash = tiling_hash(row + columns[x + 1], seed);
        Float3 apart =
            mul_add({draw<1>(hash), draw<2>(hash), draw<3>(hash)}, 0.47F * kPerDraw, step - f);
        if (kLayers == 0) apart.z = 0.0F;
        const Float trait = draw<0>(hash) * kPerDraw;
        const Float squared = mul_add(1.0F - trait, handicap / 2, dot(apart, apart));
        nearest = {min(nearest.first, squared), clamp(squared, nearest.first, nearest.second),
                   select(squared < nearest.first, trait, nearest.trait)};
      }
    }
  }
  return nearest;
}

/// Shears along each axis in turn. Like a real flow it keeps volumes, so it draws blobs out into
/// threads. `amount` is in cells.
template <Domain kDomain>
HWY_INLINE Float3 tiling_stir(Float3 unit, double cells, double amount, uint32_t seed) {
  const auto shear = [&](Float a, Float b, uint32_t axis) {
    return tiling_noise<Domain::kPlane>({a, b, 0.0F}, {cells, cells, 1}, derive_seed(seed, axis)) *
           splat(amount / cells);
  };
  // On the plane a shear would run right across it, so each also varies along its own axis.
  constexpr bool kFlat = kDomain == Domain::kPlane;
  unit.x += shear(unit.y, kFlat ? unit.x : unit.z, 0);
  unit.y += shear(kFlat ? unit.y : unit.z, unit.x, 1);
  if (!kFlat) unit.z += shear(unit.x, unit.y, 2);
  return unit;
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
