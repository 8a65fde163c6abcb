#include <fmt/format.h>

#include "support/clouds.h"
#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

std::string layer_of(const std::string& genus, double cover, const std::string& more = "") {
  return fmt::format(R"({{"type": "volumetric", "genus": "{}", "cover": {}{}{}}})", genus, cover,
                     more.empty() ? "" : ",", more);
}

/// Over the columns from `left` up to `right`.
double covered_share(const Raster<float>& depths, int left, int right, float seen_depth = 0.69F) {
  int covered = 0;
  for (int y = 0; y < depths.height(); ++y) {
    for (int x = left; x < right; ++x) covered += depths.at(x, y) > seen_depth ? 1 : 0;
  }
  return 1.0 * covered / (depths.height() * (right - left));
}

TEST_CASE("a region of cover 0 toward the sun leaves it unshaded") {
  constexpr std::array kGenera{"cumulus", "stratocumulus", "congestus", "altocumulus", "cirrus"};
  const int seed = GENERATE(range(0, 20));
  const std::string layers = layer_of(kGenera[seed % kGenera.size()], 0.7,
                                      R"("regions": [{"toward": "sun", "cover": 0}])");
  const World world = world_of(settings_of(
      R"({"quality": "reference", "clouds": [)" + layers + "]}",
      {fmt::format("seed={}", seed), fmt::format("sun.elevation_deg={}", 0.5 + 0.22 * seed * seed),
       fmt::format("sun.azimuth_deg={}", 35 * seed)}));
  const Frame3 sun = look_toward(world.lights[0].direction);
  const Raster<float> depths = depths_along(world.bodies[0].medium, 3, 3, 9, [&](int x, int y) {
    return Line{world.eye_m(),
                normalize(sun.forward + (sun.right * (x - 1) + sun.up * (y - 1)) * radians(0.27))};
  });
  CAPTURE(seed);
  CHECK(std::ranges::max(depths.pixels()) == 0);
}

TEST_CASE("a region has its own cover, and leaves the clouds outside it as they were") {
  const auto [genus, cover, own] =
      GENERATE(table<std::string, double, double>({{"cumulus", 0.6, 0.25},
                                                   {"cumulus", 0, 0.5},
                                                   {"altocumulus", 0.2, 0.8},
                                                   {"stratus", 1, 0.4}}));
  const Medium directed = scene_media(
      layer_of(genus, cover,
               fmt::format(R"("regions": [{{"center_m": [0, 0], "radius_m": 200000, "cover": {}}},
                                 {{"center_m": [0, 0], "radius_m": 200000, "cover": {}}}])",
                           0.9, own)))[0];
  CAPTURE(genus, cover);
  CHECK(covered_share(depth_map(directed, 500, 96, 1), 0, 96) == within(own, 0.07));
  if (cover == 0) return;

  const Raster<float> plain = depth_map(scene_media(layer_of(genus, cover))[0], 100, 96, 5);
  const Raster<float> holed =
      depth_map(scene_media(layer_of(genus, cover,
                                     R"("regions": [{"center_m": [0, 0], "radius_m": 2500}])"))[0],
                100, 96, 5);
  double outside = 0;
  for (int i = 0; i < 96 * 96; ++i) {
    const int row = i / 96;
    const double from_middle_m = 100 * std::hypot(i % 96 - 48, row - 48);
    if (from_middle_m < 1200) CHECK(holed.pixels()[i] == 0);
    if (from_middle_m > 2500)
      outside += std::abs(std::exp(-holed.pixels()[i]) - std::exp(-plain.pixels()[i]));
  }
  CHECK(outside / (96 * 96) < 1e-3);
}

TEST_CASE("a march that leaps a clearing misses no cloud beyond it") {
  const std::string genus = GENERATE("cumulus", "stratocumulus");
  const auto mean_opacity = [&](double cover) {
    const std::string regions = fmt::format(
        R"("regions": [{{"center_m": [0, 0], "radius_m": 9000, "cover": {}}},
                       {{"center_m": [2000, 0], "radius_m": 1500, "cover": 1}}])",
        cover);
    const Raster<float> depths = depths_along(
        scene_media(layer_of(genus, 0.3, regions))[0], 500, 1, 9, [](int x, int /*y*/) {
          return Line{{0, 0, 1350}, direction_from_angles(radians(0.72 * x), 0.02)};
        });
    double sum = 0;
    for (const float depth : depths.pixels()) sum -= std::expm1(-depth);
    return sum / 500;
  };
  const double stepped = mean_opacity(1e-9);
  CHECK(stepped > 0.2);
  CHECK(mean_opacity(0) == near(stepped, 0.01));
}

TEST_CASE("a cover map gives the cover, with north up") {
  const ScratchFolder folder;
  // White at the top, and black from halfway down.
  REQUIRE(run_welkin({"render", "-", "--size", "64x64", "-o", folder / "é map.PNG"},
                     {.input = R"({"camera": {"type": "plane"}, "sky": {"type": "gradient",
                        "stops": [[0.5, "#000000"], [0.51, "#cccccc"]]}})"})
              .status == 0);
  const Medium layer = scene_media(layer_of(
      "stratocumulus", 0.3,
      fmt::format(R"("cover_map": {{"file": "{}", "width_m": 50000}})", folder / "é map.PNG")))[0];
  const Raster<float> by_northing = depths_along(layer, 96, 96, 1, [](int x, int y) -> Line {
    return {{500.0 * (y - 48), 500.0 * (x - 48), -100}, {0, 0, 1}};
  });
  CHECK(covered_share(by_northing, 0, 46) == 0);
  CHECK(covered_share(by_northing, 51, 96) == within(0.8, 0.08));

  const Run missing = run_welkin(
      {"check", "-"},
      {.input = R"({"clouds": [{"type": "volumetric", "cover_map": {"file": "none.png"}}]})"});
  CHECK(missing.status == 2);
  CHECK_THAT(missing.err, contains("clouds.0.cover_map.file"));
}

TEST_CASE("an offset slides a layer, and a camera's position moves over it") {
  const std::string layers = layer_of("altocumulus", 0.5);
  const Raster<float> home = depth_map(scene_media(layers)[0], 50, 64, 5);
  const std::string slid = "clouds.0.offset_m=[900,-400]";
  CHECK(opacity_change(home, depth_map(scene_media(layers, {slid})[0], 50, 64, 5)) > 0.1);
  CHECK(
      opacity_change(home, depth_map(scene_media(layers, {slid, "camera.position_m=[900,-400]"})[0],
                                     50, 64, 5)) < 1e-4);
}

TEST_CASE("a tiled layer repeats, and has no seam") {
  const auto [genus, cover] =
      GENERATE(table<std::string, double>({{"cumulus", 0.4}, {"stratocumulus", 1}}));
  const auto map_at = [&, layers = layer_of(genus, cover, R"("tile_m": 9000)")](const char* place) {
    return depth_map(scene_media(layers, {"wind.from_azimuth_deg=200", place})[0], 25, 128, 4);
  };
  const Raster<float> corner = map_at("camera.position_m=[4500,4500]");
  CHECK(opacity_change(corner, map_at("camera.position_m=[-4500,13500]")) < 0.002);
  const auto change_after = [&](int x) {
    double sum = 0;
    for (int y = 0; y < 128; ++y) sum += std::abs(corner.at(x, y) - corner.at(x + 1, y));
    return sum;
  };
  double most_elsewhere = 0;
  for (int x = 0; x < 127; ++x)
    most_elsewhere = std::max(most_elsewhere, x / 2 == 31 || x == 64 ? 0 : change_after(x));
  CHECK(std::max(change_after(63), change_after(64)) <= most_elsewhere);
  CHECK((cover < 1 || covered_share(corner, 0, 128) == 1));
}

TEST_CASE("cumulus follows its cover and its sizes without a jump") {
  const auto [key, from, step] = GENERATE(table<std::string, double, double>(
      {{"cover", 0.3, 0.005}, {"scale_m", 2400, 2}, {"thickness_m", 1400, 20}}));
  std::vector<double> changes;
  Raster<float> before;
  for (int i = 0; i <= (key == "cover" ? 10 : 4); ++i) {
    Raster<float> now =
        depth_map(scene_media(layer_of("cumulus", 0.3),
                              {fmt::format("clouds.0.{}={}", key, from + i * step)})[0],
                  100, 128, 6);
    if (i > 0) changes.push_back(opacity_change(before, now));
    before = std::move(now);
  }
  std::ranges::sort(changes);
  CAPTURE(key, changes);
  CHECK(changes.back() < 3 * changes[changes.size() / 2]);
  CHECK(changes.back() < 0.02);
}

}  // namespace
}  // namespace welkin::test
