#include "noise/texture.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise/texture.cpp"
#include <hwy/foreach_target.h>

#include "core/byte_lerp-inl.h"
#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

constexpr uint32_t kVolumeRowBytes = 2 * (NoiseVolume::kSide + 1);
constexpr uint32_t kVolumeSliceBytes = kVolumeRowBytes * (NoiseVolume::kSide + 1);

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

using Words = std::array<uint32_t, kBatchSize>;

/// A plain loop overlaps misses of the cache better than the processor's own gather does.
HWY_INLINE void fetch_pairs(const uint8_t* codes, const Words& offsets, int count,
                            uint32_t row_bytes, Words& near, Words& far) {
  for (int i = 0; i < divide_up(count, kLanes) * kLanes; ++i) {
    const uint8_t* texel = codes + offsets[i];
    std::memcpy(&near[i], texel, sizeof(uint32_t));
    std::memcpy(&far[i], texel + row_bytes, sizeof(uint32_t));
  }
}

/// Each word holds both channels of two texels.
template <int kChannel>
HWY_INLINE Float bilinear(UInt near, UInt far, const ByteLerp& x, Float y) {
  return lerp(x(shift_right<8 * kChannel>(near)), x(shift_right<8 * kChannel>(far)), y);
}

constexpr float kPerCode = 1 / (255 * ByteLerp::kGain);

void look_up_volume(const uint8_t* codes, const float* xs, const float* ys, const float* zs,
                    int count, TexelBatch& texels) {
  constexpr uint32_t kWrap = NoiseVolume::kSide - 1;
  alignas(64) std::array<Words, 5> words;
  for (int i = 0; i < count; i += kLanes) {
    const auto index = [&](const float* axis) { return to_uint(floor(load(axis + i))) & kWrap; };
    store(index(zs) * kVolumeSliceBytes + index(ys) * kVolumeRowBytes + shift_left<1>(index(xs)),
          &words[4][i]);
  }
  fetch_pairs(codes, words[4], count, kVolumeRowBytes, words[0], words[1]);
  fetch_pairs(codes + kVolumeSliceBytes, words[4], count, kVolumeRowBytes, words[2], words[3]);
  for (int i = 0; i < count; i += kLanes) {
    const auto fraction = [&](const float* axis) { return load(axis + i) - floor(load(axis + i)); };
    const ByteLerp x(fraction(xs));
    const Float y = fraction(ys);
    const Float z = fraction(zs);
    const std::array w{load(&words[0][i]), load(&words[1][i]), load(&words[2][i]),
                       load(&words[3][i])};
    store(lerp(bilinear<0>(w[0], w[1], x, y), bilinear<0>(w[2], w[3], x, y), z) * kPerCode,
          &texels.first[i]);
    store(lerp(bilinear<1>(w[0], w[1], x, y), bilinear<1>(w[2], w[3], x, y), z) * kPerCode,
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
  fetch_pairs(codes, words[2], count, row_bytes, words[0], words[1]);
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
HWY_EXPORT(look_up_volume);
HWY_EXPORT(look_up_map);

void NoiseVolume::look(const float* x, const float* y, const float* z, int count,
                       TexelBatch& texels) const {
  HWY_DYNAMIC_DISPATCH(look_up_volume)(&codes_[0], x, y, z, count, texels);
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
