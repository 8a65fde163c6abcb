#include "noise/texture.h"

#include <cmath>

#include "core/random.h"
#include "core/simd_targets.h"
#include "noise/volume/embedded.h"
#include "support/test.h"

namespace welkin::test {
namespace {

double trilinear(const std::array<float, 3>& point, unsigned channel) {
  constexpr int kSide = NoiseVolume::kSide;
  double sum = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    int index = 0;
    double weight = 1;
    for (const unsigned axis : {2U, 1U, 0U}) {
      const double node = std::floor(point[axis]) + static_cast<float>(corner >> axis & 1U);
      weight *= 1 - std::abs(point[axis] - node);
      index = index * (kSide + 1) + (static_cast<int>(node) % kSide + kSide) % kSide;
    }
    sum += weight * (unsigned{embedded_noise_texels()[index]} >> 8 * channel & 255U) / 255;
  }
  return sum;
}

TEST_CASE("the noise volume blends its texels, across its seams too, on every SIMD target") {
  RandomSequence random(1, 0);
  std::array<FloatBatch, 3> axes;
  for (FloatBatch& axis : axes) {
    for (float& place : axis)
      place = static_cast<float>(random.next() < 0.3 ? -random.next() : random.between(-300, 300));
  }
  for_each_simd_target([&] {
    TexelBatch texels;
    NoiseVolume().look(axes[0].data(), axes[1].data(), axes[2].data(), kBatchSize, texels);
    for (int i = 0; i < kBatchSize; ++i) {
      CHECK(texels.first[i] == within(trilinear({axes[0][i], axes[1][i], axes[2][i]}, 0), 1e-4));
      CHECK(texels.second[i] == within(trilinear({axes[0][i], axes[1][i], axes[2][i]}, 1), 1e-4));
    }
  });
}

}  // namespace
}  // namespace welkin::test
