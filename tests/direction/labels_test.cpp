#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/files.h"
#include "support/scenes.h"
#include "support/test.h"
#include "welkin/welkin.h"

namespace welkin::test {
namespace {

Frame render_labelled(const Scene& scene, const RenderOptions& options = {}) {
  static Renderer renderer;
  return renderer.render(scene, options);
}

nlohmann::json report_for(const std::vector<std::string>& overrides) {
  return nlohmann::json::parse(
      render_labelled(
          Scene::parse(R"({"quality": "draft", "image": {"width": 8, "height": 8}})", overrides))
          .report());
}

/// A ball straight overhead, under a thin deck. The middle layer is empty.
constexpr const char* kBallUnderDeck = R"({"quality": "draft", "image": {"width": 33, "height": 33},
  "camera": {"type": "fisheye", "fov_deg": 120}, "clouds": [
  {"type": "volumetric", "genus": "uniform", "base_m": 3000, "thickness_m": 100, "extinction_per_m": 0.005},
  {"type": "volumetric", "cover": 0},
  {"type": "volumetric", "genus": "shapes", "detail": 0, "extinction_per_m": 0.05,
   "shapes": [{"center_m": [0, 0, 1002], "radii_m": [500, 500, 500]}]}]})";

TEST_CASE("labels say which layer a pixel shows, and how deep the cloud is") {
  const Frame frame =
      render_labelled(Scene::parse(kBallUnderDeck), {.passes = {"layer", "optical_depth"}});
  const auto at = [&](const char* pass, int x, int y) {
    return frame.pass(pass).samples[33 * y + x];
  };
  CHECK(at("layer", 16, 16) == 3);
  CHECK(at("optical_depth", 16, 16) == near(50.5, 0.01));
  CHECK(at("layer", 28, 16) == 1);
  CHECK(at("optical_depth", 28, 16) == near(0.5 / std::cos(radians(12 * 120.0 / 33)), 0.01));
  CHECK(at("layer", 0, 0) == 0);
  CHECK(at("optical_depth", 0, 0) == 0);

  const auto report = nlohmann::json::parse(frame.report());
  REQUIRE(report["clouds"].size() == 3);
  CHECK(report["clouds"][0]["cover"] == within(1 - 0.32664, 0.005));  // E2(0.5).
  CHECK(report["clouds"][1]["cover"] == 0);
  CHECK(report["clouds"][2]["cover"] == within(1 - std::cos(radians(30)), 0.005));

  const ScratchFolder folder;
  frame.save_pass("layer", folder / "layer.png");
  CHECK(open_png(folder / "layer.png").at(16, 16)[0] == 3);
  CHECK_THROWS_WITH(frame.save_pass("optical_depth", folder / "a.png"), contains("ends in .exr"));
  Scene::parse(kBallUnderDeck).write({{folder / "a.exr"}, {{"optical_depth", folder / "a.exr"}}});
  CHECK(open_exr_channel(folder / "a.exr", "optical_depth.Y") ==
        frame.pass("optical_depth").samples);
}

TEST_CASE("a thin layer in front does not take the label, and sheets have one too") {
  const auto label = [](const std::vector<std::string>& overrides) {
    return render_labelled(Scene::parse(kBallUnderDeck, overrides),
                           {.passes = {"layer"}, .pixels_only = true})
        .pass("layer")
        .samples[33 * 16 + 16];
  };
  CHECK(label({"clouds.2.extinction_per_m=0.0001"}) == 1);
  CHECK(label({"clouds.2.extinction_per_m=0.00001", "clouds.0.extinction_per_m=0.0001"}) == 0);
  CHECK(label({R"(clouds.1={"type": "layered", "cover": 1, "altitude_m": 200})"}) == 2);
}

TEST_CASE("the report's sun pixel is where the disc is drawn") {
  const std::string camera = GENERATE(
      R"({"azimuth_deg": 100, "elevation_deg": 25, "roll_deg": 30})",
      R"({"type": "fisheye", "azimuth_deg": 180, "roll_deg": -70})",
      R"({"type": "equirectangular", "azimuth_deg": -40})",
      R"({"type": "cubemap", "layout": "cross"})", R"({"type": "cubemap", "layout": "faces"})");
  CAPTURE(camera);
  const Frame frame = Scene::parse(R"({"quality": "draft", "image": {"width": 96, "height": 96}})",
                                   {"camera=" + camera})
                          .render();
  const auto pixel = nlohmann::json::parse(frame.report())["sun"]["pixel"];
  const auto brightest =
      static_cast<int>(std::ranges::max_element(frame.pixels()) - frame.pixels().begin()) / 3;
  const int row = brightest / frame.width();
  CHECK(pixel[0] == within(brightest % frame.width() + 0.5, 0.7));
  CHECK(pixel[1] == within(row + 0.5, 0.7));
}

TEST_CASE("a sun outside the picture has no pixel") {
  CHECK(
      report_for({"camera.azimuth_deg=300", "camera.elevation_deg=-35"})["sun"]["pixel"].is_null());
  CHECK(report_for({"camera.azimuth_deg=60"})["sun"]["pixel"].is_null());
  CHECK(report_for({"camera.type=fisheye", "sun.elevation_deg=-3"})["sun"]["pixel"].is_null());
}

TEST_CASE("a camera that rolls clockwise dips its right side") {
  const Camera camera(Perspective{.elevation_deg = 0, .fov_deg = 90, .roll_deg = 90}, 100, 100);
  CHECK(camera.direction({100, 50}).z == near(-std::sqrt(0.5), 1e-6));
  CHECK(camera.direction({50, 0}).x == near(std::sqrt(0.5), 1e-6));
}

struct BirdIrradiance {
  double direct_normal;
  double diffuse;
  double global;
};

/// Bird and Hulstrom 1981 (SERI/TR-642-761), with their constants for a rural aerosol, 1.42 cm of
/// water and 0.3 cm of ozone, at sea level.
BirdIrradiance bird_model(double elevation_deg, double depth_550, double ground_albedo) {
  constexpr double kSolarConstant = 1361;
  constexpr double kForwardShare = 0.84;
  const double cosine = std::sin(radians(elevation_deg));
  const double mass = 1 / (cosine + 0.15 * std::pow(3.885 + elevation_deg, -1.253));
  const double ozone = 0.3 * mass;
  const double water = 1.42 * mass;
  const double depth =
      depth_550 * (0.2758 * std::pow(380 / 550.0, -1.3) + 0.35 * std::pow(500 / 550.0, -1.3));
  const double by_air =
      std::exp(-0.0903 * std::pow(mass, 0.84) * (1 + mass - std::pow(mass, 1.01)));
  const double by_gases =
      std::exp(-0.0127 * std::pow(mass, 0.26)) *
      (1 - 0.1611 * ozone * std::pow(1 + 139.48 * ozone, -0.3035) -
       0.002715 * ozone / (1 + 0.044 * ozone + 0.0003 * ozone * ozone)) *
      (1 - 2.4959 * water / (std::pow(1 + 79.034 * water, 0.6828) + 6.385 * water));
  const double by_aerosol = std::exp(
      -std::pow(depth, 0.873) * (1 + depth - std::pow(depth, 0.7088)) * std::pow(mass, 0.9108));
  const double unabsorbed = 1 - 0.1 * (1 - mass + std::pow(mass, 1.06)) * (1 - by_aerosol);
  const double scattered = 1 - by_aerosol / unabsorbed;
  const double direct = 0.9662 * kSolarConstant * by_air * by_gases * by_aerosol;
  const double sky = 0.79 * kSolarConstant * cosine * by_gases * unabsorbed *
                     (0.5 * (1 - by_air) + kForwardShare * scattered) /
                     (1 - mass + std::pow(mass, 1.02));
  const double global =
      (direct * cosine + sky) / (1 - ground_albedo * (0.0685 + (1 - kForwardShare) * scattered));
  return {direct, global - direct * cosine, global};
}

TEST_CASE("clear-sky irradiance is that of Bird's model") {
  const double elevation_deg = GENERATE(10.0, 20.0, 35.0, 60.0, 85.0);
  CAPTURE(elevation_deg);
  const auto ours = report_for({fmt::format("sun.elevation_deg={}", elevation_deg)})["irradiance"];
  const BirdIrradiance theirs = bird_model(elevation_deg, 0.06, 0.2);
  CHECK(ours["direct_normal_w_per_m2"] == near(theirs.direct_normal, 0.05));
  CHECK(ours["global_horizontal_w_per_m2"] == near(theirs.global, 0.05));
  CHECK(ours["diffuse_horizontal_w_per_m2"] == near(theirs.diffuse, 0.05));
}

TEST_CASE("direct and global irradiance follow Bird's model through haze") {
  const double elevation_deg = GENERATE(30.0, 70.0);
  const double depth = GENERATE(0.015, 0.14, 0.28);
  CAPTURE(elevation_deg, depth);
  const auto ours = report_for({fmt::format("sun.elevation_deg={}", elevation_deg),
                                fmt::format("sky.aerosol.optical_depth={}", depth)})["irradiance"];
  const BirdIrradiance theirs = bird_model(elevation_deg, depth, 0.2);
  CHECK(ours["direct_normal_w_per_m2"] == near(theirs.direct_normal, 0.05));
  CHECK(ours["global_horizontal_w_per_m2"] == near(theirs.global, 0.05));
}

TEST_CASE("irradiance follows the air, the clouds and the night") {
  const auto vacuum = report_for(
      {"sky.air_density=0", "sky.ozone_du=0", "sky.aerosol.optical_depth=0"})["irradiance"];
  CHECK(vacuum["direct_normal_w_per_m2"] == near(1339, 0.005));  // All of the band.
  CHECK(vacuum["diffuse_horizontal_w_per_m2"] == 0);
  const auto clear = report_for({})["irradiance"];
  const auto veiled = report_for(
      {"quality=draft",
       R"(clouds=[{"type": "volumetric", "genus": "uniform", "thickness_m": 100, "extinction_per_m": 0.01}])"})
      ["irradiance"];
  const auto ratio = [&](const char* key) {
    return veiled[key].get<double>() / clear[key].get<double>();
  };
  CHECK(ratio("direct_normal_w_per_m2") == near(std::exp(-1 / std::sin(radians(35))), 0.02));
  // A slab of depth 1 reflects about an eighth of this sun, and the ground returns some of that.
  CHECK(ratio("global_horizontal_w_per_m2") == within(0.9, 0.04));
  const auto night = report_for({"sun.elevation_deg=-20"})["irradiance"];
  CHECK(night["direct_normal_w_per_m2"] == 0);
  CHECK(night["global_horizontal_w_per_m2"] == within(5e-5, 5e-5));
}

TEST_CASE("a draft's clear sky is close to the standard one") {
  const double elevation_deg = GENERATE(40.0, 6.0, 0.5);
  const char* conditions = GENERATE("alpine", "hazy");
  CAPTURE(elevation_deg, conditions);
  const auto sky = [&](const std::string& quality) {
    return render(
               R"({"camera": {"type": "equirectangular"}, "image": {"width": 64, "height": 64, "samples": 1}, "sun": {"disc": false}})",
               {"quality=" + quality, fmt::format("sun.elevation_deg={}", elevation_deg),
                fmt::format("sky.conditions={}", conditions)})
        .image;
  };
  const Image draft = sky("draft");
  const Image standard = sky("standard");
  double squares = 0;
  for (size_t i = 0; i < draft.pixels().size(); ++i)
    squares += square(luminance(draft.pixels()[i]) / luminance(standard.pixels()[i]) - 1);
  CHECK(std::sqrt(squares / (64 * 64)) < 0.005);
}

}  // namespace
}  // namespace welkin::test
