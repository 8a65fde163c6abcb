#include "context/key_frames.h"

#include "context/film.h"
#include "scene/tracks.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

SceneSettings film_with(const std::string& track) {
  return settings_of("cumulus", {R"(image={"width": 96, "height": 54})", "quality=draft",
                                 R"(animation={"frames": 48})", "animation.tracks." + track});
}

double mean_difference(const Image& a, const Image& b) {
  double sum = 0;
  for (size_t i = 0; i < a.pixels().size(); ++i) sum += std::abs(a.pixels()[i].g - b.pixels()[i].g);
  return sum / static_cast<double>(a.pixels().size()) / mean_color(a).g;
}

TEST_CASE("key frames lie as far apart as the scene's changes allow") {
  const auto [track, before, after] = GENERATE(table<std::string, int, int>({
      {"camera.position_m=[[0, [0, 0]], [2, [0, 400]]]", 16, 32},
      {"output.exposure_ev=[[0, 0], [2, 5]]", 16, 32},
      {"camera.azimuth_deg=[[0, 0], [2, 90]]", 20, 24},
      {"sun.elevation_deg=[[0, 4], [2, -4]]", 21, 21},
      {"clouds.0.cover=[[0, 0.2], [1.1, 0.2], [1.15, 0.6], [1.2, 0.2]]", 16, 24},
      {"seed=[[0, 1000], [2, 1048]]", 21, 21},
  }));
  CAPTURE(track);
  const KeyFrames keys = keys_round(film_with(track), 21);
  CHECK(keys.before == before);
  CHECK(keys.after == after);
}

TEST_CASE("a frame between keys has the light of its still, without the flicker") {
  const SceneSettings scene = film_with("camera.position_m=[[0, [0, 0]], [2, [0, 5]]]");
  RenderContext context;
  Film film(scene, context);
  std::vector<Image> frames, stills;
  for (const int frame : {0, 7, 8}) {
    frames.push_back(film.render({.frame = frame, .is_exposed = false}).image);
    stills.push_back(context.render(scene_at(scene, frame)).image);
  }
  CHECK(std::ranges::equal(frames[0].pixels(), stills[0].pixels()));
  CHECK(mean_color(frames[1]).g == near(mean_color(stills[1]).g, 0.04));
  CHECK(mean_difference(frames[1], frames[2]) < 0.5 * mean_difference(stills[1], stills[2]));
}

TEST_CASE("a frame whose keys have other layers fits its own light") {
  const SceneSettings scene = film_with("camera.azimuth_deg=[[0, 0], [2, 1]]");
  RenderContext context;
  const auto key = context.fit_key(scene, {});
  SceneSettings more = scene;
  more.clouds.emplace_back(Volumetric::of(Genus::kStratus));
  CHECK(std::ranges::equal(context.render(more, {}, {}, {}, {key, key, 0.5F}).image.pixels(),
                           context.render(more).image.pixels()));
}

}  // namespace
}  // namespace welkin::test
