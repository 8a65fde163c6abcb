// Writes the noise volume's bytes to a file. The build runs it, since it costs a sixth of a draft.
#include <algorithm>
#include <fstream>

#include "noise/texture.h"
#include "noise/tiling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

using Row = Floats<NoiseVolume::kSide>;

// The weights of the octaves were tuned by eye: billows against congestus, wisps against humilis.
void fill_noise_row(int y, int z, Row& billows, Row& wisps) {
  constexpr double kCells = 1.0 * NoiseVolume::kSide / NoiseVolume::kCellTexels;
  for (int x = 0; x < NoiseVolume::kSide; x += kLanes) {
    const Float3 unit = Float3{count_from(x), splat(y), splat(z)} * (1.0F / NoiseVolume::kSide);
    const Float3 bent = tiling_stir<Domain::kSpace>(unit, 7, 0.2, 1);
    const auto bulges = [&](double cells, uint32_t seed) {
      // Round caps that meet in creases. The plain distance would look pitted, not swollen.
      return min(tiling_cells<Domain::kSpace>(bent, {cells, cells, cells}, 0.2F, seed).first,
                 0.75F) -
             0.31F;
    };
    store(mul_add(bulges(kCells, 11), 0.42F,
                  mul_add(bulges(17, 12), 0.45F, mul_add(bulges(35, 13), 0.32F, 0.5F))),
          &billows[x]);
    const Float3 stirred =
        tiling_stir<Domain::kSpace>(tiling_stir<Domain::kSpace>(unit, 19, 0.28, 2), 8, 0.4, 3);
    const auto threads = [&](Vec3 cells, uint32_t seed) {
      return tiling_noise<Domain::kSpace>(stirred, cells, seed);
    };
    store(mul_add(threads({3, 6, 11}, 21), 0.33F,
                  mul_add(threads({8, 13, 21}, 22), 0.4F,
                          mul_add(threads({17, 31, 33}, 23), 0.36F,
                                  mul_add(threads({1, 3, 6}, 24), 0.14F, 0.5F)))),
          &wisps[x]);
  }
}

void write_volume(std::ostream& out) {
  constexpr int kSide = NoiseVolume::kSide;
  Row billows, wisps;
  for (int z = 0; z <= kSide; ++z) {
    for (int y = 0; y <= kSide; ++y) {
      fill_noise_row(y % kSide, z % kSide, billows, wisps);
      for (int x = 0; x <= kSide; ++x) {
        for (const float value : {billows[x % kSide], wisps[x % kSide]})
          out.put(static_cast<char>(std::lround(255 * std::clamp(value, 0.0F, 1.0F))));
      }
    }
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ofstream out(argv[1], std::ios::binary);
  welkin::HWY_NAMESPACE::write_volume(out);
  return out.flush() ? 0 : 1;
}
