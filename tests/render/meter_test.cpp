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

}  // namespace
}  // namespace welkin::test
