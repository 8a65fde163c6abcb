// A scene does what it says, or a warning tells why not.
#include <fmt/format.h>

#include "atmosphere/iso_time.h"
#include "scene/scene_file.h"
#include "scene/schema.h"
#include "scene/tracks.h"
#include "support/program.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

using Lines = std::vector<std::string>;

Lines warnings_of(const std::string& text, const Lines& overrides = {}) {
  return load_scene({text, "s.json", {}}, overrides).warnings;
}

TEST_CASE("a key from the command line replaces the tracks of its rival") {
  const SceneSettings dated = settings_of("timelapse", {"sun.time=2026-06-21T18:30:00+02:00"});
  CHECK(scene_at(dated, 100).sun.time == "2026-06-21T18:30:00+02:00");
  const auto layer_of = [](const std::string& track, const std::string& change) {
    const std::string scene = fmt::format(
        R"({{"clouds": [{{"type": "layered"}}], "animation": {{"tracks": {{"{}": [[0, 0.1]]}}}}}})",
        track);
    return std::get<Layered>(scene_at(settings_of(scene, {change}), 0).clouds.at(0));
  };
  CHECK(layer_of("clouds.0.threshold", "clouds.0.cover=0.7").cover == 0.7);
  CHECK_FALSE(layer_of("clouds.0.cover", "clouds.0.threshold=0.7").cover);
}

TEST_CASE("a key that a track replaces gives a warning") {
  const std::string film = R"({"sun": {"time": "2026-06-21T12:00Z"},
    "animation": {"tracks": {"sun.elevation_deg": [[0, 10]]}}})";
  const Lines warning{
      "s.json:1: sun.time: has no effect: the track on sun.elevation_deg replaces it"};
  CHECK(warnings_of(film) == warning);
  CHECK(scene_at(settings_of(film), 0).sun.elevation_deg == 10);
  CHECK(warnings_of(film, {"animation.tracks.sun.azimuth_deg=[[0, 5]]"}) == warning);
  CHECK(
      warnings_of(R"({"clouds": [{"type": "layered", "cover": 0.5}]})",
                  {"animation.tracks.clouds.0.threshold=[[0, 0.3]]"}) ==
      Lines{
          "s.json:1: clouds.0.cover: has no effect: the track on clouds.0.threshold replaces it"});
}

TEST_CASE("an object without a type has that of its default") {
  const auto phase_of = [](const std::string& change) {
    return std::get<Volumetric>(settings_of("cumulus", {change}).clouds.at(0)).phase;
  };
  CHECK(std::get<MiePhase>(phase_of("clouds.0.phase.droplet_diameter_um=20")).droplet_diameter_um ==
        20);
  const SceneSettings flat =
      settings_of(R"({"camera": {"type": "plane"}})", {"sky.stops=[[0, [1, 0, 0]]]"});
  CHECK(std::get<GradientSky>(flat.sky).stops.size() == 1);
  // Stored scenes rely on these.
  CHECK(std::get<HgPhase>(phase_of("clouds.0.phase.g=0.5")).g == 0.5);
  CHECK(std::holds_alternative<HgPhase>(phase_of("clouds.0.phase={}")));
}

TEST_CASE("keys without effect give a warning each and leave the picture as it was") {
  struct Case {
    std::string scene;
    Lines changes;
  };
  const auto in_sky = [](const std::string& layer) {
    return fmt::format(R"({{"sky": {{"type": "color"}}, "clouds": [{{"type": {}}}]}})", layer);
  };
  const auto in_plane = [](const std::string& layer) {
    return fmt::format(R"({{"camera": {{"type": "plane"}}, "clouds": [{{"type": {}}}]}})", layer);
  };
  const std::vector<Case> cases{
      {in_sky(R"("volumetric", "genus": "uniform", "extinction_per_m": 0.002)"),
       {"clouds.0.cover=0.2", "clouds.0.detail=0", "clouds.0.scale_m=99", "clouds.0.shapes=[{}]"}},
      {in_sky(R"("volumetric", "genus": "shapes")"),
       {"clouds.0.cover=0.2", "clouds.0.base_m=5", "clouds.0.thickness_m=5"}},
      {in_sky(R"("layered", "color_map": [[0, [1, 0, 0]]], "mask_map": [[0, 1], [1, 0]])"),
       {"clouds.0.edge=1", "clouds.0.softness=1", "clouds.0.cover=0.1",
        "clouds.0.bright_color=#000000", "clouds.0.shade_color=#000000",
        "clouds.0.scattering=single", "clouds.0.optical_diameter=1", "moon.brightness=9"}},
      {in_plane(R"("layered")"),
       {"clouds.0.altitude_m=5", "planet.radius_m=999", "ground.type=sea"}},
      {in_plane(R"("particles", "look": "two_color")"),
       {"clouds.0.shade_color=#000000", "clouds.0.density=9", "clouds.0.grain=1"}},
      {in_plane(R"("silhouette", "single": true)"),
       {"clouds.0.count=2", "clouds.0.parallax=0", "clouds.0.near_base=1", "clouds.0.far_base=2"}},
      {"{}", {"sun.longitude_deg=99", "moon.brightness=9", "moon.disc=false"}}};
  for (const Case& c : cases) {
    INFO(c.scene);
    CHECK(warnings_of(c.scene).empty());
    CHECK(warnings_of(scene_to_json(settings_of(c.scene))).empty());
    CHECK(warnings_of(c.scene, c.changes).size() == c.changes.size());
    Lines small{"quality=draft", "image.width=24", "image.height=16"};
    const Image before = render(c.scene, small).image;
    small.insert(small.end(), c.changes.begin(), c.changes.end());
    CHECK(std::ranges::equal(render(c.scene, small).image.pixels(), before.pixels()));
  }
}

TEST_CASE("check names a key or a track without effect and passes the scene") {
  RunOptions options;
  options.input = R"({"clouds": [{"type": "volumetric",
    "shapes": [{}]}, {"type": "volumetric", "genus": "uniform"}],
    "animation": {"tracks": {"clouds.1.cover": [[0, 0], [1, 1]]}}})";
  const Run run = run_welkin({"check", "-"}, options);
  CHECK(run.status == 0);
  CHECK_THAT(run.err,
             contains(R"(:2: clouds.0.shapes: has no effect unless the genus is "shapes")"));
  CHECK_THAT(run.err, contains(":3: animation.tracks.clouds.1.cover: has no effect with the"));
}

TEST_CASE("every form of ISO 8601 gives the same instant") {
  // Noon on 1 January 2000 is Julian date 2451545. That Saturday was in week 52 of 1999.
  for (const char* noon :
       {"2000-01-01T12:00:00Z", "20000101T120000Z", "20000101T1400+0200", "20000101T12Z",
        "2000-01-01 14:00:00 +02:00", "2000-01-01 12:00:00 UTC", "1999-12-31T24:00-12:00",
        "1999-12-31T24:00:00.000-12", "2000-001T12:00Z", "2000001T1200Z", "1999-W52-6T12:00Z",
        "1999W526T12Z", "2000-01-01T17.5+05:30", "2000-01-01T07:00\u221205:00",
        "2000-01-01t12:00:00,000000000000z", "2000-01-01T11:59:60Z"}) {
    INFO(noon);
    CHECK(julian_date(noon) == 2451545);
  }
  CHECK(julian_date("2000-01-01T12:00.5Z") == julian_date("2000-01-01T12:00:30Z"));
  CHECK(julian_date("2020-W53-7T00Z") == julian_date("2021-01-03T00Z"));
  for (const char* time : {"2000-01-01T24:01Z", "2000-01-01T25:00Z", "2001-02-29T12:00Z",
                           "2001-366T12Z", "2021-W53-1T12Z", "2000-01-01T12:60Z"})
    CHECK_THROWS_WITH(julian_date(time), contains("that exist"));
  for (const char* time : {"", "2000-01-01", "2000-1-1T12:00Z", "2000-01-01T12:00:00.Z",
                           "2000-01-01T12:00Z+", "2000-01-01T12:00 CET"})
    CHECK_THROWS_WITH(julian_date(time), contains("ISO 8601"));
  CHECK_THROWS_WITH(julian_date("20000101T1200"), contains("UTC offset"));
}

TEST_CASE("the key reference gives true defaults and each table once") {
  const std::string page = schema_to_markdown(scene_schema());
  CHECK_THAT(page, contains(R"("ice" | `"mie"` |)"));
  CHECK_THAT(page, contains("| `shapes` | a list of up to 256 objects |"));
  CHECK_THAT(page, contains("| `wind` | an object like `wind` |"));
  CHECK(page.find("| `speed_m_per_s`") == page.rfind("| `speed_m_per_s`"));
}

}  // namespace
}  // namespace welkin::test
