#include "core/interrupt.h"
#include "core/parallel.h"
#include "render/refine.h"
#include "render/tiles.h"
#include "support/test.h"

namespace welkin::test {
namespace {

constexpr int kManySamples = 1 << 20;

/// Every pixel differs from its neighbours.
Image checkerboard(int side) {
  Image image(side, side);
  for (int i = 0; i < side * side; ++i)
    image.pixels()[i] = (i + i / side) % 2 == 0 ? Rgb{1, 1, 1} : Rgb{2, 2, 2};
  return image;
}

TEST_CASE("a million samples a pixel neither overflow nor delay an interrupt") {
  const Camera camera(Perspective(), 64, 64);
  int batches = 0;
  const ShadeFunction shade = [&](const RayBatch& /*rays*/, RgbBatch& color,
                                  MatteBatch* /*matte*/) {
    color = {};
    interrupted = true;
    if (++batches > 1) throw std::runtime_error("went on after an interrupt");
  };
  const bool refines = GENERATE(true, false);
  const auto render = [&] {
    if (!refines) return void(render_tiles(shade, camera, {kManySamples}, {}));
    Image image = checkerboard(64);  // 2^32 rays in one block.
    refine_edges(shade, camera, std::vector<Vec2>(kManySamples), image, nullptr, {});
  };
  CHECK_THROWS_AS(with_threads(1, render), Interrupted);
  interrupted = false;
}

TEST_CASE("the last of a million samples count as much as the first") {
  // The second half of each pixel's samples is 1% brighter.
  int64_t rays = 0;
  const auto shade_by_halves = [&](int rays_a_batch) {
    return [&rays, rays_a_batch](const RayBatch& /*rays*/, RgbBatch& color, MatteBatch* /*matte*/) {
      color = {};
      color.r.fill(rays % kManySamples < kManySamples / 2 ? 1.0F : 1.01F);
      rays += rays_a_batch;
    };
  };
  const Camera camera(Plane(), 2, 2);
  CHECK(render_tiles(shade_by_halves(1), camera, {kManySamples}, {}).at(0, 0).r ==
        near(1.005, 1e-4));
  Image image = checkerboard(2);
  with_threads(1, [&] {
    refine_edges(shade_by_halves(kBatchSize), Camera(Perspective(), 2, 2),
                 std::vector<Vec2>(kManySamples), image, nullptr, {});
  });
  CHECK(image.at(1, 1).r == near(1.005, 1e-4));
}

}  // namespace
}  // namespace welkin::test
