#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

TEST_CASE("cumulus is as bright from orbit as from an aircraft") {
  const auto brightness = [](double altitude_m) {
    constexpr double kHalfWidthM = 6e3;
    // The angle is set between the clouds' tops and their bases.
    const double fov_deg = 2 * degrees(std::atan(kHalfWidthM / (altitude_m - 1500)));
    return mean_color(
               render_again(R"({"image": {"width": 96, "height": 96}, "ground": {"type": "black"},
          "sky": {"air_density": 0, "ozone_du": 0, "aerosol": {"optical_depth": 0}},
          "clouds": [{"type": "volumetric", "cover": 0.5}]})",
                            {fmt::format(R"(camera={{"elevation_deg": -90, "altitude_m": {},
                                "fov_deg": {}}})",
                                         altitude_m, fov_deg)})
                   .image)
        .g;
  };
  CHECK(brightness(400e3) == near(brightness(30e3), 0.05));
}

TEST_CASE("the haze before a near cloud has no line at eye level") {
  const Image image = render(R"({"image": {"width": 8, "height": 200}, "quality": "draft",
      "camera": {"altitude_m": 1500, "elevation_deg": 0, "fov_deg": 0.2},
      "clouds": [{"type": "volumetric", "genus": "shapes", "detail": 0, "albedo": 0,
                  "shapes": [{"center_m": [0, 2500, 1500], "radii_m": [900, 300, 900]}]}]})")
                          .image;
  for (int y = 10; y < image.height(); ++y)
    CHECK(image.at(4, y).g == near(image.at(4, y - 10).g, 0.05));
}

}  // namespace
}  // namespace welkin::test
