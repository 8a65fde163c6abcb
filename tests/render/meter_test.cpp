#include "render/meter.h"

#include "support/test.h"

namespace welkin::test {
namespace {

TEST_CASE("a panorama is metered for its brighter half") {
  const auto typical = [](float above, float below) {
    Image image(128, 64);
    for (int y = 0; y < 64; ++y) {
      for (int x = 0; x < 128; ++x) image.at(x, y) = Rgb{1, 1, 1} * (y < 32 ? above : below);
    }
    return meter(image, Camera(Equirectangular(), 128, 64)).typical;
  };
  CHECK(typical(9, 1) > 7);
  CHECK(typical(1, 9) == near(3, 0.001));
}

TEST_CASE("a small bright cloud is kept from burning out, but the glow round the sun is not") {
  Image image(96, 64);
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 96; ++x)
      image.at(x, y) = Rgb{1, 1, 1} * (x / 8 == 6 && y / 8 == 4 ? 7.0F : 1.0F);
  }
  const Camera camera(Perspective(), 96, 64);
  CHECK(meter(image, camera, std::array{Vec3{0, -1, 0}}).highlight == near(7, 1e-5));
  CHECK(meter(image, camera, std::array{camera.direction({50, 30})}).highlight == near(1, 1e-5));
}

}  // namespace
}  // namespace welkin::test
