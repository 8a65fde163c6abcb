#include <fmt/format.h>

#include "core/parallel.h"
#include "core/simd_targets.h"
#include "support/files.h"
#include "support/scenes.h"
#include "support/sphere_table.h"
#include "support/test.h"

namespace welkin::test {
namespace {

/// A unit of sunlight from overhead, in a vacuum over a black ground.
constexpr const char* kBare = R"({
  "image": {"width": 48, "height": 48}, "output": {"nits_per_unit": 1}, "ground": {"albedo": 0},
  "sun": {"illuminance_lux": 1, "elevation_deg": 90, "disc": false},
  "sky": {"air_density": 0, "ozone_du": 0, "aerosol": {"optical_depth": 0}}})";
constexpr const char* kSmall = R"(image={"width": 96, "height": 54})";

std::string deck(double depth, const std::string& phase) {
  return fmt::format(
      R"(clouds=[{{"type": "volumetric", "genus": "uniform", "thickness_m": 500, "extinction_per_m": {}, "phase": {}}}])",
      depth / 500, phase);
}

TEST_CASE("a lone sphere is within 4% of the sphere table") {
  for (const SphereCell& cell : kSphereCells) {
    if (cell.optical_diameter < 4 || cell.angle_deg < 15 || cell.albedo < 1 || cell.g == 0)
      continue;
    CAPTURE(cell.optical_diameter, cell.angle_deg);
    // The sphere is level with the camera and due north, and the sun swings round through east.
    const RenderedFrame view = render_again(
        kBare,
        {R"(camera={"elevation_deg": 0, "fov_deg": 6, "altitude_m": 3000})", "sun.elevation_deg=0",
         fmt::format("sun.azimuth_deg={}", cell.angle_deg),
         fmt::format(
             R"(clouds=[{{"type": "volumetric", "genus": "shapes", "detail": 0, "extinction_per_m": {}, "phase": {{"type": "hg", "g": 0.85}},
          "shapes": [{{"center_m": [0, 4000, 3000], "radii_m": [200, 200, 200]}}]}}])",
             cell.optical_diameter / 400)});
    const double disc_share = kPi * square(std::tan(std::asin(0.05)) / (2 * std::tan(radians(3))));
    CHECK(luminance(mean_color(view.image)) / disc_share == near(cell.radiance, 0.04));
  }
}

TEST_CASE("a deck matches van de Hulst's slabs in radiance and illuminance") {
  struct Case {
    double depth, top, base, diffuse_flux;
  };
  // Table 37, for a beam of pi, seen at 60 degrees from the vertical.
  const Case c =
      GENERATE(Case{1, 0.101204, 0.266627, 1.73849}, Case{8, 0.519705, 0.422354, 1.54958});
  const std::string clouds = deck(c.depth, R"({"type": "hg", "g": 0.75})");
  const RenderedFrame below =
      render(kBare, {clouds, R"(camera={"elevation_deg": 30, "fov_deg": 4})"});
  const RenderedFrame above =
      render(kBare, {clouds, R"(camera={"elevation_deg": -30, "fov_deg": 4, "altitude_m": 2000})"});
  CHECK(luminance(mean_color(below.image)) == near(c.base / kPi, 0.04));
  CHECK(luminance(mean_color(above.image)) == near(c.top / kPi, 0.04));
  CHECK(below.light->sky_lux == near(c.diffuse_flux / kPi, 0.04));
  CHECK(luminance(below.light->sun_lux) == near(std::exp(-c.depth), 0.01));
}

TEST_CASE("decks of droplets match the reference") {
  const int depth = GENERATE(1, 4, 16, 64);
  const std::string clouds = deck(depth, R"({"type": "mie"})");
  const std::vector<std::string> view{clouds, R"(camera={"elevation_deg": 60, "fov_deg": 30})",
                                      "sun.elevation_deg=40"};
  std::vector<std::string> traced = view;
  traced.insert(traced.end(), {"quality=reference", "image.samples=48"});
  const RenderedFrame ours = render(kBare, view);
  const RenderedFrame truth = render(kBare, traced);
  CAPTURE(clouds);
  CHECK(luminance(mean_color(ours.image)) == near(luminance(mean_color(truth.image)), 0.05));
  if (depth < 64) {
    CHECK(ours.light->sky_lux == near(truth.light->sky_lux, 0.05));
    return;
  }
  // Few of the reference's paths for the report get through this. The law for thick layers holds.
  const double rise = std::sin(radians(40));
  const double g = world_of(ours.scene).bodies[0].medium.phase->mean_cosine;
  CHECK(ours.light->sky_lux ==
        near(rise * 4 * (1 + 2 * rise) / 7 / ((1 - g) * depth + 1.428), 0.04));
}

TEST_CASE("thinning a cloud converges on the clear sky, with no dark outline") {
  const std::string sky = "camera.elevation_deg=25";
  const Image clear = render("cumulus", {kSmall, sky, "clouds=[]"}).image;
  for (const auto& [per_m, tolerance] : {std::pair{1e-5, 0.1}, {1e-7, 0.005}}) {
    const Image thin =
        render("cumulus", {kSmall, sky, fmt::format("clouds.0.extinction_per_m={}", per_m)}).image;
    double worst = 0;
    for (size_t i = 0; i < clear.pixels().size(); ++i) {
      worst = std::max(worst,
                       std::abs(luminance(thin.pixels()[i]) / luminance(clear.pixels()[i]) - 1.0));
    }
    CHECK(worst < tolerance);
  }
}

// Pieces that end with a step of the march bend this row by 2%, where they jump to the next step.
TEST_CASE("sunlit rain has no seams") {
  const Image row = render(R"({
    "camera": {"elevation_deg": 6, "fov_deg": 30}, "sun": {"azimuth_deg": 330, "elevation_deg": 30},
    "image": {"width": 1500, "height": 1, "samples": 1},
    "clouds": [{"type": "volumetric", "genus": "shapes", "detail": 0, "rain_mm_per_h": 10,
                "shapes": [{"center_m": [0, 5000, 2400], "radii_m": [2500, 2000, 500]}]}]})")
                        .image;
  float sharpest = 0;
  for (int x = 1; x + 1 < row.width(); ++x) {
    const float sides = luminance(row.at(x - 1, 0) + row.at(x + 1, 0));
    sharpest = std::max(sharpest, std::abs(sides / luminance(row.at(x, 0)) - 2));
  }
  CHECK(sharpest < 0.012);
}

// A sharp shadow steps this row by 12% from one pixel to the next.
TEST_CASE("a shadow on top of a deck is soft below it") {
  const Image row = render(R"({
    "camera": {"elevation_deg": 90, "fov_deg": 70}, "sun": {"azimuth_deg": 0, "elevation_deg": 60},
    "image": {"width": 600, "height": 1, "samples": 1},
    "clouds": [{"type": "volumetric", "genus": "uniform", "base_m": 1000, "thickness_m": 600},
               {"type": "volumetric", "genus": "shapes", "detail": 0,
                "shapes": [{"center_m": [-1500, 1150, 3000], "radii_m": [1500, 1500, 500]}]}]})")
                        .image;
  float steepest = 0;
  for (int x = 1; x < row.width(); ++x)
    steepest =
        std::max(steepest, std::abs(luminance(row.at(x, 0)) / luminance(row.at(x - 1, 0)) - 1));
  CHECK(luminance(row.at(599, 0)) > 2 * luminance(row.at(0, 0)));
  CHECK(steepest < 0.05);
}

TEST_CASE("cloud gives the same bytes on any number of threads") {
  const std::string preset = GENERATE(as<std::string>(), "cumulus", "puffs");
  const std::string quality = GENERATE(as<std::string>(), "quality=draft", "quality=reference");
  std::vector<RenderedFrame> results;
  for (const int threads : {1, 7}) {
    with_threads(threads, [&] {
      results.push_back(render(preset, {kSmall, quality, "image.samples=2"}));
    });
  }
  CHECK(std::ranges::equal(results[0].image.pixels(), results[1].image.pixels()));
  CHECK(results[0].light->sky_lux == results[1].light->sky_lux);
}

TEST_CASE("every SIMD target shows the same clouds") {
  std::vector<float> means;
  for_each_simd_target([&] {
    means.push_back(luminance(mean_color(render("cumulus", {kSmall, "quality=draft"}).image)));
  });
  for (const float mean : means) CHECK(mean == near(means[0], 0.02));
}

TEST_CASE("overcast greys the horizon and dims the ground") {
  // Away from the sun, where a clear horizon is blue.
  const std::string level = R"(camera={"azimuth_deg": 330, "elevation_deg": 0, "fov_deg": 50})";
  const Image cloudy = render("overcast", {kSmall, level, "quality=draft"}).image;
  const Image clear = render("overcast", {kSmall, level, "clouds=[]"}).image;
  const auto blueness = [](const Image& image) {
    const Rgb band = mean_color(image, 0, 20, 96, 25);
    return band.b / band.r;
  };
  CHECK(blueness(cloudy) < 0.85 * blueness(clear));
  CHECK(luminance(mean_color(cloudy, 0, 30)) < 0.6 * luminance(mean_color(clear, 0, 30)));
}

TEST_CASE("the camera may be below, inside or above a layer, by day or night") {
  const double altitude_m = GENERATE(0.0, 1300.0, 9000.0, 400e3);
  const double sun_deg = GENERATE(90.0, -1.0, -18.0);
  CAPTURE(altitude_m, sun_deg);
  const RenderedFrame rendering = render_again(
      "cumulus",
      {R"(image={"width": 48, "height": 24})", "quality=draft", "clouds.0.cover=0.9",
       fmt::format("sun.elevation_deg={}", sun_deg),
       fmt::format(R"(camera={{"type": "equirectangular", "altitude_m": {}}})", altitude_m)});
  CHECK(is_finite_and_not_negative(rendering.image));
  CHECK(std::isfinite(rendering.light->sky_lux));
}

}  // namespace
}  // namespace welkin::test
