#include "render/traced.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

TEST_CASE("shaded haze under a setting sun has the reference's hue") {
  const std::string scene = R"({
    "camera": {"azimuth_deg": 293, "elevation_deg": 1.1, "fov_deg": 2},
    "sun": {"azimuth_deg": 300, "disc": false},
    "sky": {"aerosol": {"optical_depth": 0.04}}, "image": {"width": 16, "height": 16},
    "clouds": [{"type": "volumetric", "genus": "cumulus", "cover": 0.3}]})";
  const std::string sun = GENERATE("sun.elevation_deg=0.3", "sun.elevation_deg=1.7");
  const Rgb fast = mean_color(render(scene, {sun, "quality=draft"}).image);
  const Rgb traced = mean_color(trace_image(
      world_of(settings_of(scene, {sun, "quality=reference", "image.samples=256"})), {}));
  CHECK(fast.b / fast.g == near(traced.b / traced.g, 0.35));
  CHECK(fast.r / fast.g == near(traced.r / traced.g, 0.25));
}

// One mean for each altitude is 44% too bright before this cloud, and 15% too dark beside it.
TEST_CASE("haze is dim before a dark cloud, and bright beside it") {
  const std::string scene = R"({
    "camera": {"elevation_deg": 17, "fov_deg": 60}, "sun": {"azimuth_deg": 0, "elevation_deg": 17, "disc": false},
    "sky": {"aerosol": {"optical_depth": 0.4}}, "image": {"width": 30, "height": 10},
    "clouds": [{"type": "volumetric", "genus": "shapes", "detail": 0, "albedo": 0,
                "shapes": [{"center_m": [0, 7000, 2140], "radii_m": [2000, 1000, 1600]}]}]})";
  const Image fast = render(scene).image;
  const Image traced =
      trace_image(world_of(settings_of(scene, {"quality=reference", "image.samples=512"})), {});
  const auto columns = [](const Image& image, int first) {
    double sum = 0;
    for (int i = 0; i < 36; ++i) sum += luminance(image.at(first + i % 6, 2 + i / 6));
    return sum;
  };
  for (const int first : {0, 12, 24})
    CHECK(columns(fast, first) == near(columns(traced, first), 0.06));
}

}  // namespace
}  // namespace welkin::test
