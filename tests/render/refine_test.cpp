#include "render/refine.h"

#include <atomic>

#include "support/test.h"

namespace welkin::test {
namespace {

constexpr int kSparseSide = 128;

/// Gentle waves, and a sharp slanting edge.
float waves_and_edge(Vec3 direction) {
  const double waves = 1 + 0.3 * std::sin(9 * direction.x) * std::cos(7 * direction.z);
  return static_cast<float>(direction.x > 0.37 * direction.z ? waves : 3 * waves);
}

Image shade_waves(float tolerance, std::atomic<int>& rays_shaded) {
  const ShadeFunction shade = [&](const RayBatch& rays, RgbBatch& color, MatteBatch* /*matte*/) {
    for (int i = 0; i < kBatchSize; ++i)
      color.r[i] = color.g[i] = color.b[i] = waves_and_edge(rays.at(i));
    rays_shaded += kBatchSize;
  };
  return shade_sparsely(shade, Camera(Perspective(), kSparseSide, kSparseSide), 1, tolerance,
                        nullptr, {});
}

TEST_CASE("smooth parts of a picture take few rays, and its edges stay where they are") {
  std::atomic<int> all_rays = 0;
  std::atomic<int> few_rays = 0;
  const Image whole = shade_waves(0, all_rays);
  const Image sparse = shade_waves(0.006F, few_rays);
  CHECK(all_rays >= kSparseSide * kSparseSide);
  CHECK(few_rays < 0.45 * all_rays);
  float worst = 0;
  for (size_t i = 0; i < whole.pixels().size(); ++i)
    worst = std::max(worst, std::abs(sparse.pixels()[i].g / whole.pixels()[i].g - 1));
  CHECK(worst < 0.002);
}

}  // namespace
}  // namespace welkin::test
