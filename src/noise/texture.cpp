#include "noise/texture.h"

#include <cstring>

#include "noise/volume/embedded.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/texture.cpp"
#include <hwy/foreach_target.h>

#include "core/byte_lerp-inl.h"
#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Writes `side + 1` texels.
void encode_row(const float* first, const float* second, int side, uint8_t* codes) {
  const hn::Rebind<uint8_t, UIntTag> bytes;
  for (int x = 0; x < side; x += kLanes) {
    const auto code = [&](const float* values) {
      return hn::DemoteTo(bytes,
                          hn::ConvertTo(IntTag(), mul_add(load(values + x), 255.0F, 0.5F).v));
    };
    hn::StoreInterleaved2(code(first), code(second), bytes, codes + 2 * x);
  }
  std::copy_n(codes, 2, codes + 2 * side);
}

/// Puts each texel of the volume in a word with its neighbour in y.
void pair_rows(const uint16_t* texels, uint32_t* pairs) {
  constexpr size_t kRow = NoiseVolume::kSide + 1;
  for (size_t z = 0; z < kRow; ++z) {
    const uint16_t* from = texels + z * kRow * kRow;
    uint32_t* to = pairs + z * kRow * NoiseVolume::kSide;
    for (size_t i = 0; i < kRow * NoiseVolume::kSide; ++i)
      to[i] = from[i] | uint32_t{from[i + kRow]} << 16U;
  }
}

using Words = std::array<uint32_t, kBatchSize>;

/// Each word holds both channels of two texels.
template <int kChannel>
HWY_INLINE Float bilinear(UInt near, UInt far, const ByteLerp& within, Float between) {
  return lerp(within(shift_right<8 * kChannel>(near)), within(shift_right<8 * kChannel>(far)),
              between);
}

constexpr float kPerCode = 1 / (255 * ByteLerp::kGain);

void look_up_volume(const uint32_t* pairs, const float* xs, const float* ys, const float* zs,
                    int count, TexelBatch& texels) {
  constexpr uint32_t kWrap = NoiseVolume::kSide - 1;
  constexpr uint32_t kRow = NoiseVolume::kSide + 1;
  constexpr uint32_t kSlice = kRow * NoiseVolume::kSide;
  alignas(64) Words offsets;
  for (int i = 0; i < count; i += kLanes) {
    const auto index = [&](const float* axis) { return to_uint(floor(load(axis + i))) & kWrap; };
    store(index(zs) * kSlice + index(ys) * kRow + index(xs), &offsets[i]);
  }
  // A plain loop overlaps misses of the cache better than the processor's own gather does.
  alignas(64) std::array<uint32_t, size_t{2} * kBatchSize> lower, upper;
  for (ptrdiff_t i = 0, end = ptrdiff_t{divide_up(count, kLanes)} * kLanes; i < end; ++i) {
    std::memcpy(&lower[2 * i], pairs + offsets[i], 2 * sizeof(uint32_t));
    std::memcpy(&upper[2 * i], pairs + offsets[i] + kSlice, 2 * sizeof(uint32_t));
  }
  for (ptrdiff_t i = 0; i < count; i += kLanes) {
    const auto fraction = [&](const float* axis) { return load(axis + i) - floor(load(axis + i)); };
    const Float x = fraction(xs);
    const ByteLerp y(fraction(ys));
    const Float z = fraction(zs);
    std::array<UInt, 4> w;
    hn::LoadInterleaved2(UIntTag(), &lower[2 * i], w[0].v, w[1].v);
    hn::LoadInterleaved2(UIntTag(), &upper[2 * i], w[2].v, w[3].v);
    store(lerp(bilinear<0>(w[0], w[1], y, x), bilinear<0>(w[2], w[3], y, x), z) * kPerCode,
          &texels.first[i]);
    store(lerp(bilinear<1>(w[0], w[1], y, x), bilinear<1>(w[2], w[3], y, x), z) * kPerCode,
          &texels.second[i]);
  }
}

void look_up_map(const uint8_t* codes, uint32_t side, const FloatBatch& xs, const FloatBatch& ys,
                 int count, TexelBatch& texels) {
  const uint32_t row_bytes = 2 * (side + 1);
  alignas(64) std::array<Words, 3> words;
  for (int i = 0; i < count; i += kLanes) {
    const auto index = [&](const FloatBatch& axis) {
      return to_uint(floor(load(&axis[i]))) & (side - 1);
    };
    store(index(ys) * row_bytes + shift_left<1>(index(xs)), &words[2][i]);
  }
  for (int i = 0; i < divide_up(count, kLanes) * kLanes; ++i) {
    std::memcpy(&words[0][i], codes + words[2][i], sizeof(uint32_t));
    std::memcpy(&words[1][i], codes + words[2][i] + row_bytes, sizeof(uint32_t));
  }
  for (int i = 0; i < count; i += kLanes) {
    const ByteLerp x(load(&xs[i]) - floor(load(&xs[i])));
    const Float y = load(&ys[i]) - floor(load(&ys[i]));
    store(bilinear<0>(load(&words[0][i]), load(&words[1][i]), x, y) * kPerCode, &texels.first[i]);
    store(bilinear<1>(load(&words[0][i]), load(&words[1][i]), x, y) * kPerCode, &texels.second[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(encode_row);
HWY_EXPORT(pair_rows);
HWY_EXPORT(look_up_volume);
HWY_EXPORT(look_up_map);

NoiseVolume::NoiseVolume() : pairs_(size_t{kSide + 1} * kSide * (kSide + 1)) {
  HWY_DYNAMIC_DISPATCH(pair_rows)(embedded_noise_texels(), &pairs_[0]);
}

void NoiseVolume::look(const float* x, const float* y, const float* z, int count,
                       TexelBatch& texels) const {
  HWY_DYNAMIC_DISPATCH(look_up_volume)(&pairs_[0], x, y, z, count, texels);
}

NoiseMap::NoiseMap(int side) : side_(side), codes_(size_t{2} * (side + 1) * (side + 1)) {}

void NoiseMap::set_row(int y, const float* first, const float* second) {
  for (int row = y; row <= side_; row += side_)
    HWY_DYNAMIC_DISPATCH(encode_row)(first, second, side_, &codes_[size_t{2} * row * (side_ + 1)]);
}

void NoiseMap::look(const FloatBatch& x, const FloatBatch& y, int count, TexelBatch& texels) const {
  HWY_DYNAMIC_DISPATCH(look_up_map)(&codes_[0], side_, x, y, count, texels);
}

}  // namespace welkin
#endif
