#include <fmt/format.h>

#include "render/shader.h"
#include "support/scenes.h"
#include "support/test.h"
#include "transport/paths.h"

namespace welkin::test {
namespace {

TEST_CASE("no path through the air carries a blotch of blue") {
  const World world = world_of(settings_of(R"({
    "sun": {"elevation_deg": 45}, "sky": {"air_density": 2, "aerosol": {"optical_depth": 0}},
    "ground": {"albedo": 1}, "clouds": [{"type": "volumetric", "genus": "cirrus"}]})"));
  const TransportScene scene = lighting_job(world, world.lights[0]).make_scene();
  std::vector<LightPath> paths(100000);
  for (uint32_t i = 0; i < paths.size(); ++i)
    paths[i] = {.origin_m = {0, 0, 2000}, .direction = {0, 1, 0}, .key = i};
  trace_paths(scene, Clouds::kRemoved, 1, paths);
  double mean = 0;
  float most = 0;
  for (const LightPath& path : paths) {
    mean += path.by_others.b / static_cast<double>(paths.size());
    most = std::max(most, path.by_others.b);
  }
  CHECK(most / mean < 80);
}

TEST_CASE("a draft paints no false streaks of colour on rain") {
  const int seed = GENERATE(1, 2, 3, 4);
  const Image image =
      render("rain-shafts", {"quality=draft", R"(image={"width": 320, "height": 180})",
                             fmt::format("seed={}", seed)})
          .image;
  const auto hue = [&](int x) {
    const Rgb color = mean_color(image, x, 135, x + 2, 150);
    return std::log(color.b / color.r);
  };
  double sharpest = 0;
  for (int x = 100; x < 220; ++x)
    sharpest = std::max(sharpest, std::abs(hue(x) - (hue(x - 4) + hue(x + 4)) / 2.0));
  CAPTURE(seed);
  CHECK(sharpest < 0.1);
}

TEST_CASE("a draft casts no green or violet on a storm") {
  const int seed = GENERATE(2, 7);
  const auto storm = [&](const std::string& quality) {
    return render_again("storm", {"quality=" + quality, R"(image={"width": 480, "height": 270})",
                                  fmt::format("seed={}", seed)})
        .image;
  };
  const Image draft = storm("draft");
  const Image standard = storm("standard");
  double squares = 0;
  for (int y = 0; y < 270; y += 6) {
    for (int x = 0; x < 480; x += 6) {
      const auto green = [&](const Image& image) {
        const Rgb color = mean_color(image, x, y, x + 6, y + 6);
        return color.g / std::sqrt(color.r * color.b);
      };
      squares += square(std::log(green(draft) / green(standard)));
    }
  }
  CAPTURE(seed);
  CHECK(std::sqrt(squares / (80 * 45)) < 0.018);
}

}  // namespace
}  // namespace welkin::test
