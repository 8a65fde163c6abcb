#include <fmt/format.h>

#include "render/sunlight.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

/// A sphere of radius 300 m, 2 km to the east and 2 km up, with the sun beyond it.
constexpr const char* kBall = R"({"quality": "draft", "image": {"width": 33, "height": 33},
  "camera": {"azimuth_deg": 90, "elevation_deg": 45, "fov_deg": 30, "altitude_m": 0},
  "sun": {"azimuth_deg": 90, "elevation_deg": 45, "refraction": false, "disc": false},
  "clouds": [{"type": "volumetric", "genus": "shapes", "detail": 0, "extinction_per_m": 0.002,
              "shapes": [{"center_m": [2000, 0, 2000], "radii_m": [300, 300, 300]}]}]})";

TEST_CASE("the shadow map under the camera is the reported transmittance") {
  const std::string layer = GENERATE(R"({"type": "layered", "cover": 0.5})",
                                     R"({"type": "volumetric", "genus": "altocumulus"})",
                                     R"({"type": "volumetric", "genus": "cirrus"})");
  int partly_shaded = 0;
  for (int seed = 0; seed < 24; ++seed) {
    CAPTURE(layer, seed);
    // `reference` leaves the volumes unlit, which is all that is needed here.
    SceneSettings scene = settings_of(fmt::format(
        R"({{"seed": {}, "clouds": [{}], "camera": {{"altitude_m": 150}}}})", seed / 6, layer));
    scene.time_s = 600 * (seed % 6);  // The wind brings other clouds, at no cost.
    scene.quality = Quality::kReference;
    const World world = world_of(scene);
    const int size = 8 + seed % 2;
    const double reported = disc_transmittance(world, world.heavens->sun.shape);
    CHECK(map_shadows(world, {size, 8000, {}}, {}).at(4, 4) == within(reported, 0.02));
    partly_shaded += reported > 0.05 && reported < 0.95 ? 1 : 0;
  }
  CHECK(partly_shaded >= 2);
}

TEST_CASE("the reported transmittance is what the clouds take from the reported sun") {
  const MeasuredLight cloudy = render(kBall).light.value_or(MeasuredLight());
  const MeasuredLight clear = render(kBall, {"clouds=[]"}).light.value_or(MeasuredLight());
  CHECK(cloudy.sun_transmittance == near(std::exp(-0.002 * 600), 0.01));
  CHECK(luminance(cloudy.sun_lux) / luminance(clear.sun_lux) ==
        near(cloudy.sun_transmittance, 0.002));
  CHECK(clear.sun_transmittance == 1);
}

TEST_CASE("a shadow falls away from the sun, on a map with north at the top") {
  const SceneSettings scene =
      settings_of(kBall, {R"(sun={"azimuth_deg": 180, "elevation_deg": 45})",
                          R"(output.shadow_map={"size": 64, "width_m": 6400})"});
  const Raster<float> map = render_scene(scene, {}, {Pass::kShadow}).shadow;
  Vec3 sum;
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) sum = sum + Vec3{x + 0.5, y + 0.5, 1} * (1 - map.at(x, y));
  }
  const Vec3 center_m = shadow_map_center_m(scene.output.shadow_map, 0);
  CHECK(center_m.x + (sum.x / sum.z - 32) * 100 == within(2000, 15));
  CHECK(center_m.y - (sum.y / sum.z - 32) * 100 == within(2000, 15));
}

TEST_CASE("there is no sunlight on the shadow map after sunset") {
  const SceneSettings scene =
      settings_of(kBall, {"sun.elevation_deg=-5", "output.shadow_map.size=1"});
  CHECK(render_scene(scene, {}, {Pass::kShadow}).shadow.at(0, 0) == 0);
}

TEST_CASE("the distance pass meets an opaque cloud at its surface, at reference quality too") {
  const std::string quality = GENERATE("quality=draft", "quality=reference");
  const SceneSettings scene = settings_of(
      kBall, {quality, "image.samples=1", "clouds.0.extinction_per_m=0.5", "clouds.0.albedo=0.5"});
  const Raster<Matte> cover = render_scene(scene, {}, {Pass::kDistance}).matte;
  CHECK(cover.at(16, 16).opacity == 1);
  CHECK(cover.at(16, 16).distance_m() == within(2000 * std::sqrt(2) - 300, 10));
  CHECK(cover.at(0, 0).opacity == 0);
  CHECK(cover.at(0, 0).distance_m() == 0);
}

constexpr const char* kSmall = R"(image={"width": 96, "height": 54, "samples": 4})";

TEST_CASE("the opacity pass is how much of the sky the picture's clouds hide") {
  const std::string preset = GENERATE("layered", "layered-flat", "cumulus", "puffs");
  CAPTURE(preset);
  // Under a painted sky, clouds fade into it over 40 km.
  const auto under = [&](const std::string& sky, const Passes& passes) {
    return render_scene(
        settings_of(preset, {kSmall, "quality=draft", "image.samples=1", "sky=" + sky}), {},
        passes);
  };
  const RenderedFrame alone = under(R"({"type": "transparent", "ambient": [0.3, 0.3, 0.3]})", {});
  const RenderedFrame whole =
      under(R"({"type": "color", "color": [0.3, 0.3, 0.3]})", {Pass::kOpacity, Pass::kDistance});
  double worst = 0;
  int cloudy = 0;
  for (size_t i = 0; i < whole.image.pixels().size(); ++i) {
    const Matte cover = whole.matte.pixels()[i];
    if (cover.distance_m() > 8000) continue;
    const double seen = std::exp(-cover.distance_m() / 40e3);
    const double expected = alone.image.pixels()[i].g * seen + 0.3 * (1 - cover.opacity * seen);
    worst = std::max(worst, std::abs(whole.image.pixels()[i].g - expected));
    cloudy += cover.opacity > 0.5 ? 1 : 0;
  }
  CHECK(worst < 0.02);
  CHECK(cloudy > 100);
}

TEST_CASE("colour and alpha come from the same rays") {
  // In a furnace every cloud is as bright as the light round it, so its colour is its alpha.
  const RenderedFrame rendering =
      render(kBall, {"image.samples=8", "sun.illuminance_lux=0", "clouds.0.extinction_per_m=0.1",
                     R"(sky={"type": "transparent", "ambient": [1, 1, 1]})"});
  int edges = 0;
  double worst = 0;
  for (size_t i = 0; i < rendering.image.pixels().size(); ++i) {
    const float alpha = rendering.matte.pixels()[i].opacity;
    worst = std::max<double>(worst, std::abs(rendering.image.pixels()[i].g - alpha));
    edges += alpha > 0.2 && alpha < 0.8 ? 1 : 0;
  }
  CHECK(worst < 0.05);
  CHECK(edges > 10);
}

TEST_CASE("mattes and the cloud cover are the same bytes under any sun") {
  const std::string layer = GENERATE(R"({"type": "volumetric"})", R"({"type": "layered"})");
  const std::string sky = GENERATE("sky.type=physical", "sky.type=transparent");
  CAPTURE(layer, sky);
  const auto under = [&](const char* sun) {
    return render_scene(settings_of(R"({"camera": {"type": "fisheye"}, "quality": "draft"})",
                                    {R"(image={"width": 48, "height": 48, "samples": 4})",
                                     "clouds=[" + layer + "]", sky, sun}),
                        {}, {Pass::kOpacity});
  };
  const RenderedFrame high = under(R"(sun={"azimuth_deg": 120, "elevation_deg": 45})");
  const RenderedFrame low = under(R"(sun={"azimuth_deg": 300, "elevation_deg": 2})");
  CHECK(std::ranges::max(high.matte.pixels(), {}, &Matte::opacity).opacity > 0.9);
  for (float Matte::*part : {&Matte::opacity, &Matte::moment_m})
    CHECK(std::ranges::equal(high.matte.pixels(), low.matte.pixels(), {}, part, part));
  if (high.light) CHECK(high.light->cloud_cover == low.light->cloud_cover);
}

TEST_CASE("opacity is the true extinction, which the sun's disc meets too") {
  const std::string quality = GENERATE("quality=draft", "quality=reference");
  const RenderedFrame ball =
      render_scene(settings_of(kBall, {quality, "image.samples=1"}), {}, {Pass::kOpacity});
  const Matte middle = ball.matte.at(16, 16);
  CHECK(middle.opacity == within(1 - std::exp(-0.002 * 600), 0.003));
  CHECK(1 - middle.opacity == within(ball.light->sun_transmittance, 0.003));
  // The mean of a free path that ends within the ball.
  CHECK(middle.distance_m() == within(2000 * std::sqrt(2) - 300 + 500 - 600 / std::expm1(1.2), 15));
}

TEST_CASE("the cloud cover of a thin deck is its mean opacity") {
  const RenderedFrame deck =
      render(kBall, {R"(clouds=[{"type": "volumetric", "genus": "uniform", "base_m": 100,
                          "thickness_m": 100, "extinction_per_m": 0.005}])"});
  CHECK(deck.light->cloud_cover == within(1 - 0.32664, 0.003));  // E2(0.5).
}

TEST_CASE("thin cloud under a transparent sky has the colour of its true alpha") {
  const RenderedFrame ball = render(
      kBall, {"sun.illuminance_lux=0", R"(sky={"type": "transparent", "ambient": [1, 1, 1]})"});
  CHECK(ball.matte.at(16, 16).opacity == within(1 - std::exp(-0.002 * 600), 0.003));
  CHECK(ball.image.at(16, 16).g == near(ball.matte.at(16, 16).opacity, 0.02));
}

TEST_CASE("the shadow map of a scaled planet is Earth's, shrunk") {
  const auto map = [](double scale) {
    const SceneSettings scene = settings_of(
        kBall, {fmt::format(R"(planet={{"sky": "scaled", "radius_m": {}}})", 6360e3 / scale),
                R"(sun={"azimuth_deg": 180, "elevation_deg": 45})"});
    return map_shadows(world_of(scene), {32, 6400 / scale, 500 / scale}, {});
  };
  const Raster<float> earth = map(1);
  CHECK(std::ranges::min(earth.pixels()) < 0.5);
  CHECK(std::ranges::equal(earth.pixels(), map(64).pixels()));
}

TEST_CASE("the shadow map of a bent planet looks along the ray that the camera does") {
  const World world = world_of(settings_of(
      kBall, {"planet.radius_m=3000", "camera.altitude_m=400", "sun.elevation_deg=35"}));
  const double reported = disc_transmittance(world, world.heavens->sun.shape);
  CHECK(reported < 0.9);
  CHECK(map_shadows(world, {1, 100, {}}, {}).at(0, 0) == within(reported, 0.02));
}

TEST_CASE("a large shadow map spares rays and keeps its penumbras") {
  const World world =
      world_of(settings_of(kBall, {R"(sun={"azimuth_deg": 90, "elevation_deg": 45})",
                                   "clouds.0.extinction_per_m=0.05"}));
  // The small map gives every texel the whole disc, and each is also a texel of the large one.
  const Raster<float> whole = map_shadows(world, {64, 1024, {}}, {});
  const bool is_draft = GENERATE(false, true);
  const Raster<float> large = map_shadows(world, {512, 1024, {}}, {}, is_draft);
  double worst = 0;
  int in_penumbra = 0;
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) {
      worst = std::max<double>(worst, std::abs(whole.at(x, y) - large.at(8 * x, 8 * y)));
      in_penumbra += whole.at(x, y) > 0.2 && whole.at(x, y) < 0.8 ? 1 : 0;
    }
  }
  CHECK(in_penumbra > 50);
  CHECK(worst < (is_draft ? 0.25 : 0.03));
}

TEST_CASE("passes leave the picture alone, and the clear pass is the scene without clouds") {
  const SceneSettings scene =
      settings_of("cumulus", {kSmall, "quality=draft", "output.shadow_map.size=4"});
  const RenderedFrame rendering =
      render_scene(scene, {}, {Pass::kOpacity, Pass::kClear, Pass::kShadow});
  CHECK(std::ranges::equal(rendering.image.pixels(), render_scene(scene).image.pixels()));
  CHECK(
      std::ranges::equal(rendering.clear->image.pixels(),
                         render("cumulus", {kSmall, "quality=draft", "clouds=[]"}).image.pixels()));
}

}  // namespace
}  // namespace welkin::test
