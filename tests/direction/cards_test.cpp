#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "support/files.h"
#include "support/scenes.h"
#include "support/test.h"
#include "welkin/welkin.h"

namespace welkin::test {
namespace {

/// An even ball of optical diameter 6, far from the origin.
constexpr const char* kCardBall = R"({"quality": "draft", "image": {"width": 48, "height": 48},
  "camera": {"type": "orthographic", "elevation_deg": 0},
  "clouds": [{"type": "volumetric", "genus": "shapes", "detail": 0, "extinction_per_m": 0.01,
              "phase": {"type": "hg", "g": 0.5},
              "shapes": [{"center_m": [7000, -3000, 2000], "radii_m": [300, 300, 300]}]}]})";

constexpr const char* kOneCloud =
    R"({"sky": {"type": "transparent"}, "clouds": [{"type": "cloud"}]})";

Frame render_card(const Scene& scene, const RenderOptions& options = {}) {
  static Renderer renderer;
  return renderer.render(scene, options);
}

/// Round the pixels that are not quite clear.
PixelRect extent_in(const Pixels<float>& alpha) {
  std::vector<int> columns, rows;
  for (int i = 0; i < alpha.width * alpha.height; ++i) {
    if (alpha.samples[i] < 0.002F) continue;
    columns.push_back(i % alpha.width);
    rows.push_back(i / alpha.width);
  }
  REQUIRE(!rows.empty());
  const auto [left, right] = std::ranges::minmax(columns);
  return {left, rows.front(), right + 1 - left, rows.back() + 1 - rows.front()};
}

/// Of one channel times the opacity, over a rectangle.
double mean_seen(const Pixels<float>& map, int channel, const Pixels<float>& alpha,
                 PixelRect part) {
  double sum = 0;
  for (int i = 0; i < map.width * map.height; ++i)
    sum += part.holds(i % map.width, i / map.width)
               ? map.samples[3 * i + channel] * alpha.samples[i]
               : 0;
  return sum / (part.width * part.height);
}

TEST_CASE("an orthographic camera sees a ball's chords, from any side") {
  const double elevation_deg = GENERATE(0.0, 35.0, 90.0, -90.0);
  CAPTURE(elevation_deg);
  const Frame frame = render_card(
      Scene::parse(kCardBall,
                   {"camera.azimuth_deg=50", fmt::format("camera.elevation_deg={}", elevation_deg),
                    "camera.width_m=960", "camera.center_m=[7000, -3000, 2000]"}),
      {.passes = {"optical_depth"}});
  const Pixels<float> depths = frame.pass("optical_depth");
  for (int x = 0; x < 48; ++x) {
    const double chord_m = 2 * safe_sqrt(square(300) - square(20 * (x - 23.5)) - square(10));
    CHECK(depths.samples[24 * 48 + x] == within(0.01 * chord_m, 0.08));
    CHECK(frame.alpha()[24 * 48 + x] == within(1 - std::exp(-0.01 * chord_m), 0.02));
  }
}

TEST_CASE("the report says how a card was framed") {
  const auto card = nlohmann::json::parse(
      render_card(Scene::parse(kCardBall, {"image.width=96", "camera.margin=0.125"}))
          .report())["card"];
  CHECK(card["height_m"] == near(800, 0.02));
  CHECK(card["width_m"] == near(1600, 0.02));
  CHECK(card["center_m"][0] == within(7000, 4));
  CHECK(card["center_m"][2] == within(2000, 4));
}

TEST_CASE("one cloud under a transparent sky is a bright card that is framed to fit") {
  const auto [genus, seed] =
      GENERATE(std::pair{"cumulus", 11}, std::pair{"congestus", 12}, std::pair{"cumulonimbus", 13});
  CAPTURE(genus);
  const Frame frame =
      render_card(Scene::parse(kOneCloud, {"quality=draft", "image.width=64", "image.height=64",
                                           fmt::format("seed={}", seed),
                                           fmt::format("clouds.0.genus={}", genus)}),
                  {.passes = {"opacity"}});
  const PixelRect cloud = extent_in(frame.pass("opacity"));
  CHECK(std::min({cloud.left, cloud.top, 64 - cloud.left - cloud.width,
                  64 - cloud.top - cloud.height}) >= 1);
  CHECK(std::max(cloud.width, cloud.height) >= 55);
  const Pixels<uint8_t> codes = frame.codes();
  std::vector<int> solid;
  int darkest_anywhere = 255;
  for (size_t i = 0; i < codes.samples.size(); i += 4) {
    if (codes.samples[i + 3] == 255) solid.push_back(codes.samples[i + 1]);
    darkest_anywhere = std::min<int>(darkest_anywhere, codes.samples[i + 1]);
  }
  std::ranges::sort(solid);
  const int white = solid[solid.size() * 95 / 100];
  CHECK(white == within(240, 12));
  CHECK(white - solid[solid.size() * 5 / 100] > 30);
  CHECK(darkest_anywhere > 90);  // So a texture filter draws no dark fringe.
}

TEST_CASE("the orthographic camera's light is the path tracer's") {
  const std::vector<std::string> on_black{"sky.type=color", "sky.color=[0, 0, 0]", "image.width=16",
                                          "image.height=16", "image.samples=64"};
  SceneSettings scene = settings_of(kCardBall, on_black);
  // One draft's light has 3% of noise.
  constexpr uint32_t kSeeds = 12;
  Image fast(16, 16);
  std::ranges::fill(fast.pixels(), Rgb());
  for (scene.seed = 0; scene.seed < kSeeds; ++scene.seed) {
    std::ranges::transform(render_scene(scene).image.pixels(), fast.pixels(), fast.pixels().begin(),
                           [](Rgb more, Rgb sum) { return sum + more * (1.0F / kSeeds); });
  }
  scene.quality = Quality::kReference;
  scene.image.samples = 8192;
  const Image traced = render_scene(scene).image;
  for (const int left : {0, 8}) {
    for (const int top : {0, 8})
      CHECK(mean_color(fast, left, top, left + 8, top + 8).g ==
            near(mean_color(traced, left, top, left + 8, top + 8).g, 0.045));
  }
}

TEST_CASE("six-way maps hold the light from right, top and back, then left, bottom and front") {
  const Frame frame = render_card(Scene::parse(kCardBall, {"camera.azimuth_deg=90"}),
                                  {.passes = {"six_way_positive", "six_way_negative", "opacity"}});
  const Pixels<float> alpha = frame.pass("opacity");
  const Pixels<float> positive = frame.pass("six_way_positive");
  const Pixels<float> negative = frame.pass("six_way_negative");
  constexpr PixelRect kRight{24, 0, 24, 48}, kLeft{0, 0, 24, 48}, kTop{0, 0, 48, 24},
      kBottom{0, 24, 48, 24}, kAll{0, 0, 48, 48};
  // A ball is the same under each light from the side, that from under the ground included.
  const double lit = mean_seen(positive, 0, alpha, kRight);
  CHECK(lit > 1.5 * mean_seen(positive, 0, alpha, kLeft));
  CHECK(mean_seen(positive, 1, alpha, kTop) == near(lit, 0.05));
  CHECK(mean_seen(negative, 0, alpha, kLeft) == near(lit, 0.05));
  CHECK(mean_seen(negative, 1, alpha, kBottom) == near(lit, 0.05));

  // The path tracer's sun must be up, so for the front it looks down, and for the back up.
  const auto traced = [](int camera_deg) {
    constexpr double kPaintedIrradiance = 2.2;
    return kPi / kPaintedIrradiance *
           mean_color(render(kCardBall, {"sky.type=color", "sky.color=[0, 0, 0]",
                                         "quality=reference", "image.width=8", "image.height=8",
                                         "image.samples=512", "sun.elevation_deg=90",
                                         fmt::format("camera.elevation_deg={}", camera_deg)})
                          .image)
               .g;
  };
  CHECK(mean_seen(positive, 2, alpha, kAll) == near(traced(90), 0.06));
  CHECK(mean_seen(negative, 2, alpha, kAll) == near(traced(-90), 0.06));

  const ScratchFolder folder;
  frame.save_pass("six_way_positive", folder / "p.exr");
  CHECK(open_exr_channel(folder / "p.exr", "A")[24 * 48 + 3] ==
        within(alpha.samples[24 * 48 + 3], 1e-3));
  frame.save_pass("six_way_negative", folder / "n.png");
  CHECK(linear_from_srgb(open_png(folder / "n.png").at(24, 24)[2] / 255.0) ==
        near(negative.samples[3 * (24 * 48 + 24) + 2], 0.03));
}

TEST_CASE("an atlas holds each card and its passes, row by row") {
  const Scene scene = Scene::parse(kCardBall, {"image.width=32", "image.height=24"});
  const CardAtlas atlas{{"clouds.0.extinction_per_m", {"0.001", "0.002", "0.004"}}};
  const Frame all = scene.render({.passes = {"optical_depth"}, .layout = atlas});
  const Frame third =
      scene.with({"image.width=16", "image.height=12", "clouds.0.extinction_per_m=0.004"})
          .render({.passes = {"optical_depth"}});
  REQUIRE(all.width() == 32);
  REQUIRE(all.height() == 24);
  const std::vector<float> alpha = all.alpha();
  for (int y = 0; y < 12; ++y) {
    const int row = (12 + y) * 32;
    CHECK(
        std::ranges::equal(all.pixels().subspan(3 * row, 48), third.pixels().subspan(48 * y, 48)));
    CHECK(all.pass("optical_depth").samples[row + 8] ==
          third.pass("optical_depth").samples[16 * y + 8]);
    CHECK(std::accumulate(&alpha[row + 16], &alpha[row + 31], 0.0) == 0);
  }
  CHECK(nlohmann::json::parse(all.report())["cells"][2]["region"] == nlohmann::json{0, 12, 16, 12});
}

TEST_CASE("a tiled layer has no seam, from above or below") {
  const int elevation_deg = GENERATE(-90, 90);
  CAPTURE(elevation_deg);
  constexpr int kSide = 96;
  // The step from each line of pixels to the next, round the edge too. A seam adds up over seeds,
  // and cloud that happens to be busy there does not.
  std::array<double, kSide> steps{};
  for (const int seed : {5, 6, 7}) {
    const RenderedFrame frame = render_again(
        R"({"quality": "draft", "image": {"width": 96, "height": 96}, "camera": {"type": "orthographic"},
        "clouds": [{"type": "volumetric", "genus": "stratocumulus", "cover": 0.8, "tile_m": 6000}]})",
        {fmt::format("camera.elevation_deg={}", elevation_deg), fmt::format("seed={}", seed)});
    for (int line = 0; line < kSide; ++line) {
      for (int i = 0; i < kSide; ++i) {
        const int next = (line + 1) % kSide;
        steps[line] += std::abs(frame.image.at(line, i).g - frame.image.at(next, i).g) +
                       std::abs(frame.image.at(i, line).g - frame.image.at(i, next).g);
      }
    }
  }
  CHECK(steps.back() > 0);
  CHECK(steps.back() < *std::max_element(steps.begin(), steps.end() - 1));
}

TEST_CASE("what an orthographic camera cannot show is refused") {
  CHECK_THROWS_WITH(Scene::parse(kCardBall, {"sky.type=physical"}),
                    contains(R"(sky.type: expected "transparent", "color" or "gradient")"));
  CHECK_THROWS_WITH(Scene::load("layered", {}, {.camera = "orthographic"}),
                    contains("clouds.0.type: expected clouds with a volume"));
  CHECK_THROWS_WITH(Scene::parse(kCardBall).render({.passes = {"shadow"}}),
                    contains(R"(got "orthographic")"));
  CHECK_THROWS_WITH(Scene::load("clear").render({.passes = {"six_way_positive"}}),
                    contains("expected the orthographic camera"));
  CHECK_THROWS_WITH(
      Scene::parse(kCardBall, {"clouds.0.genus=uniform"}).render({.passes = {"six_way_positive"}}),
      contains("expected single clouds"));
}

TEST_CASE("a camera that is given is kept, and --camera orthographic drops a photograph's") {
  const auto settings = [](const Scene& scene) { return nlohmann::json::parse(scene.to_json()); };
  CHECK(settings(Scene::parse(kOneCloud))["image"]["height"] == 1024);
  CHECK(settings(Scene::parse(
            R"({"camera": {}, "sky": {"type": "transparent"}, "clouds": [{"type": "cloud"}]})"))
            ["camera"]["type"] == "perspective");
  CHECK(settings(Scene::parse(kOneCloud, {"camera.azimuth_deg=30"}))["camera"]["type"] ==
        "orthographic");
  CHECK(settings(Scene::parse(kOneCloud, {"camera.fov_deg=30"}))["camera"]["type"] ==
        "perspective");
  const auto card =
      settings(Scene::load("cumulus", {"camera.roll_deg=5"}, {.camera = "orthographic"}));
  CHECK(card["sky"]["type"] == "transparent");
  CHECK(card["camera"]["roll_deg"] == 5);
  CHECK(!card["camera"].contains("elevation_deg"));
}

}  // namespace
}  // namespace welkin::test
