#include "core/parallel.h"
#include "grids/support.h"

namespace welkin::test {
namespace {

/// A unit of sunlight in a vacuum over a black ground.
constexpr const char* kVacuum = R"({
  "output": {"nits_per_unit": 1}, "ground": {"albedo": 0}, "sun": {"illuminance_lux": 1, "disc": false},
  "sky": {"air_density": 0, "ozone_du": 0, "aerosol": {"optical_depth": 0}}})";

/// A block of 800x400x200 m, whose optical depth is 16 from south to north.
std::string block_layer(const std::string& keys) {
  return grid_layer(grid_fixture("smoke"),
                    R"(, "width_m": 800, "extinction_per_m": 0.08, "base_m": 1000)" + keys);
}

TEST_CASE("a lone grid that is small in the picture is lit as the reference lights it") {
  const int azimuth_deg = GENERATE(25, 120);
  CAPTURE(azimuth_deg);
  std::vector<std::string> view{
      "clouds=[" +
          block_layer(R"(, "at": {"azimuth_deg": 10, "distance_m": 4000}, "turn_deg": 30)") + "]",
      R"(image={"width": 64, "height": 32})", R"(camera={"elevation_deg": 15, "fov_deg": 50})",
      fmt::format("sun.azimuth_deg={}", azimuth_deg), "image.samples=16"};
  const RenderedFrame ours = render(kVacuum, view);
  view.insert(view.end(), {"quality=reference", "image.samples=6400"});
  const RenderedFrame truth = render(kVacuum, view);
  for (const auto& [left, right] : {std::pair{0, 44}, std::pair{44, 64}}) {
    CHECK(luminance(mean_color(ours.image, left, 0, right, 32)) ==
          near(luminance(mean_color(truth.image, left, 0, right, 32)), 0.05));
  }
}

TEST_CASE("a grid shades the ground and other layers, with the same bytes on any threads") {
  const std::string block = block_layer(R"(, "at": {"distance_m": 0}, "detail": 1)");
  const std::string deck =
      R"({"type": "volumetric", "genus": "uniform", "base_m": 800, "thickness_m": 20, "extinction_per_m": 0.2})";
  const auto below = [](const std::string& layers, int altitude_m) {
    return render(kVacuum,
                  {"clouds=[" + layers + "]", "quality=draft", "sun.elevation_deg=90",
                   R"(image={"width": 8, "height": 8})", "ground.albedo=0.2",
                   fmt::format(R"(camera={{"elevation_deg": -90, "fov_deg": 8, "altitude_m": {}}})",
                               altitude_m)});
  };
  const auto brightness = [](const RenderedFrame& frame) {
    return luminance(mean_color(frame.image));
  };
  CHECK(brightness(below(block, 100)) < 0.4 * 0.2 / kPi);
  std::vector<RenderedFrame> shaded;
  for (const int threads : {1, 3})
    with_threads(threads,
                 [&] { shaded.push_back(below(fmt::format("{}, {}", block, deck), 900)); });
  CHECK(brightness(shaded[0]) < 0.8 * brightness(below(deck, 900)));
  CHECK(std::ranges::equal(std::as_bytes(shaded[0].image.pixels()),
                           std::as_bytes(shaded[1].image.pixels())));
}

}  // namespace
}  // namespace welkin::test
