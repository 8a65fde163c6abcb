#include <fmt/format.h>

#include "media/rain.h"
#include "support/clouds.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

/// From far away toward `azimuth_deg`, over a rectangle that is twice the cloud's size.
Raster<float> side_view(const Medium& medium, Vec3 foot_m, double azimuth_deg, Vec2 size_m,
                        int side) {
  const Frame3 view = look_toward(radians(azimuth_deg), 0);
  return depths_along(medium, side, side, 3, [&](int x, int y) -> Line {
    return {foot_m + view.right * ((2 * (x + 0.5) / side - 1) * size_m.x) +
                view.up * ((2 * (y + 0.5) / side - 0.5) * size_m.y) - view.forward * size_m.x,
            view.forward};
  });
}

TEST_CASE("a placed cloud has the place, the width and the height that were asked for") {
  const auto [genus, width_m, height_m] =
      GENERATE(table<std::string, double, double>({{"cumulus", 1800, 800},
                                                   {"cumulus", 300, 250},
                                                   {"cumulus", 3000, 500},
                                                   {"congestus", 3000, 4000},
                                                   {"congestus", 6000, 3000},
                                                   {"cumulonimbus", 22000, 10000},
                                                   {"cumulonimbus", 9000, 11000}}));
  const int seed = GENERATE(range(40, 44));
  const double azimuth_deg = 47.0 * seed;
  const double distance_m = 3 * width_m;
  const Medium cloud = scene_media(fmt::format(
      R"({{"type": "cloud", "genus": "{}", "seed": {}, "width_m": {}, "height_m": {},
           "base_m": 1500, "at": {{"azimuth_deg": {}, "distance_m": {}}}}})",
      genus, seed, width_m, height_m, std::fmod(azimuth_deg, 360), distance_m))[0];
  constexpr int kSide = 96;
  const Vec3 foot_m = direction_from_angles(radians(azimuth_deg), 0) * distance_m +
                      Vec3{0, 0, 1500 - square(distance_m) / (2 * kEarthRadiusM)};
  const Raster<float> depths = side_view(cloud, foot_m, azimuth_deg, {width_m, height_m}, kSide);
  int left = kSide, right = 0, low = kSide, high = 0;
  for (int i = 0; i < kSide * kSide; ++i) {
    if (depths.pixels()[i] < 0.69F) continue;
    left = std::min(left, i % kSide);
    right = std::max(right, i % kSide + 1);
    low = std::min(low, i / kSide);
    high = std::max(high, i / kSide + 1);
  }
  CAPTURE(genus, width_m, height_m, seed);
  CHECK(2.0 * (right - left) / kSide == within(1, 0.15));
  CHECK(2.0 * (high - low) / kSide == within(1, 0.15));
  CHECK(2.0 * low / kSide == within(0.5, 0.08));
  CHECK(degrees((1.0 * (left + right) / kSide - 1) * width_m / distance_m) == within(0, 1));
}

TEST_CASE("placed clouds share a medium, and each is as it would be alone") {
  const auto cloud = [](int i) {
    return fmt::format(R"({{"type": "cloud", "seed": {}, "width_m": 900, "height_m": 500,
                           "position_m": [{}, {}], "extinction_per_m": {}}})",
                       i, 1500 * (i % 5), 1500 * (i / 5), 0.02 + 0.005 * i);
  };
  std::string many = cloud(0);
  for (int i = 1; i < 20; ++i) many += "," + cloud(i);
  const std::vector<Medium> together = scene_media(many);
  REQUIRE(together.size() == 1);
  const Raster<float> alone = depth_map(scene_media(cloud(0))[0], 20, 64, 5);
  CHECK(std::ranges::max(alone.pixels()) > 3);
  CHECK(opacity_change(alone, depth_map(together[0], 20, 64, 5)) < 0.005);
}

TEST_CASE("a placed cloud follows each of its numbers without a jump") {
  const auto [key, from, to] = GENERATE(table<std::string, double, double>(
      {{"age", 0, 0.999}, {"height_m", 500, 2400}, {"width_m", 900, 2400}, {"turn_deg", 0, 60}}));
  constexpr int kSteps = 40;
  std::vector<double> changes;
  Raster<float> before;
  for (int step = 0; step <= kSteps; ++step) {
    const Medium cloud = scene_media(
        R"({"type": "cloud", "seed": 8, "position_m": [0, 0]})",
        {fmt::format("clouds.0.{}={}", key, std::lerp(from, to, 1.0 * step / kSteps))})[0];
    Raster<float> now = side_view(cloud, {0, 0, 1000}, 30, {1400, 1700}, 48);
    if (step > 0) changes.push_back(opacity_change(before, now));
    before = std::move(now);
  }
  CAPTURE(key, changes);
  // The whole cloud covers about 0.12 of this view.
  CHECK(std::ranges::max(changes) < 0.025);
  CHECK(std::ranges::max(changes) > 0.001);
  if (key == "age") CHECK(std::ranges::max(before.pixels()) < 0.01F);
}

TEST_CASE("an anvil spreads downwind of its tower") {
  const Medium storm =
      scene_media(R"({"type": "cloud", "genus": "cumulonimbus", "position_m": [0, 0]})",
                  {"wind.from_azimuth_deg=180"})[0];
  const Raster<float> depths = side_view(storm, {0, 0, 1000}, 270, {22000, 10000}, 64);
  const auto north_end = [&](int row) {
    int end = 0;
    for (int x = 0; x < 64; ++x) end = depths.at(x, row) > 0.69F ? x : end;
    return end;
  };
  CHECK(north_end(43) > north_end(24) + 6);
}

TEST_CASE("rain has the extinction of its rate") {
  const double mm_per_h = GENERATE(0.5, 25.0);
  const std::vector<Medium> media = scene_media(fmt::format(
      R"({{"type": "volumetric", "genus": "uniform", "rain_mm_per_h": {}}})", mm_per_h));
  REQUIRE(media.size() == 2);
  const Raster<float> depths = depths_along(media[1], 64, 1, 1e3F, [](int x, int /*y*/) -> Line {
    return {{-15e3 + 470 * x, 977.0 * (x % 13), 0}, {0, 0, 1}};
  });
  double mean = 0;
  for (const float depth : depths.pixels()) mean += depth / 64;
  // A kilometre of it under the deck, and 200 m within, over which it fades.
  CHECK(mean == near(1.1 * 0.365 * std::pow(mm_per_h, 0.63), 0.1));
}

TEST_CASE("a shaft stands in a skirt of light rain") {
  const Medium rain = scene_media(R"({"type": "cloud", "genus": "congestus", "base_m": 2000,
                                      "width_m": 5000, "position_m": [0, 0], "rain_mm_per_h": 10})",
                                  {"wind.speed_m_per_s=0"})[1];
  const Raster<float> depths = depths_along(rain, 128, 128, 1e3F, [](int x, int y) -> Line {
    return {{60.0 * (x - 64), 60.0 * (y - 64), 0}, {0, 0, 1}};
  });
  const float most = std::ranges::max(depths.pixels());
  const auto area = [&](float share) {
    return std::ranges::count_if(depths.pixels(),
                                 [&](float depth) { return depth > share * most; });
  };
  CHECK(static_cast<double>(area(0.01F)) / static_cast<double>(area(0.3F)) > 2);
}

TEST_CASE("rain falls under its cloud, slants with the wind, and can evaporate") {
  const auto middle_at = [](double altitude_m, const std::vector<std::string>& overrides) {
    const Medium rain = scene_media(R"({"type": "cloud", "genus": "congestus", "base_m": 2000,
                                     "position_m": [5000, 0], "rain_mm_per_h": 10})",
                                    overrides)[1];
    const Raster<float> depths = depths_along(rain, 200, 1, 1e3F, [&](int x, int /*y*/) -> Line {
      return {{50.0 * x, -9000, altitude_m}, {0, 1, 0}};
    });
    double sum = 0;
    double moment_m = 0;
    for (int x = 0; x < 200; ++x) {
      sum += depths.at(x, 0);
      moment_m += depths.at(x, 0) * 50.0 * x;
    }
    return sum > 0 ? moment_m / sum : 0;
  };
  const double calm_m = middle_at(100, {"wind.speed_m_per_s=0"});
  CHECK(calm_m == within(5000, 900));
  CHECK(middle_at(100, {"wind.speed_m_per_s=15"}) > calm_m + 400);
  CHECK(middle_at(1700, {"clouds.0.rain_fall_m=900"}) > 0);
  CHECK(middle_at(900, {"clouds.0.rain_fall_m=900"}) == 0);
}

}  // namespace
}  // namespace welkin::test
