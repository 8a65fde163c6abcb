// Noise that is too costly to compute along a ray, in tiling textures of two 8-bit channels.
#pragma once

#include <cstdint>

#include "core/batch.h"
#include "core/buffer.h"

namespace welkin {

/// Both run from 0 to 1.
struct TexelBatch {
  FloatBatch first;
  FloatBatch second;
};

/// The first channel is billows on billows: low on their crowns, and high in their creases. The
/// second is wisps, drawn out along x. Each has three octaves or more, and a mean near 1/2.
class NoiseVolume {
 public:
  static constexpr int kSide = 128;
  static constexpr int kCellTexels = 16;  ///< Of the coarsest octave.

  NoiseVolume();

  /// Points are in texels.
  void look(const float* x, const float* y, const float* z, int count, TexelBatch& texels) const;

 private:
  // Each word has a texel and its neighbour in y, so that a lookup is two loads and not four. The
  // other axes repeat their first texel after their last.
  Buffer<uint32_t> pairs_;
};

class NoiseMap {
 public:
  /// `side` is a power of two.
  explicit NoiseMap(int side);

  /// Rows may be set on any threads.
  void set_row(int y, const float* first, const float* second);

  /// Points are in texels.
  void look(const FloatBatch& x, const FloatBatch& y, int count, TexelBatch& texels) const;

 private:
  int side_;
  Buffer<uint8_t> codes_;  // Each axis repeats its first texel after its last.
};

}  // namespace welkin
