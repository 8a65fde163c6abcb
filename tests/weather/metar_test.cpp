#include "weather/metar.h"

#include <sstream>

#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"
#include "support/test.h"
#include "welkin/weather.h"

namespace welkin::test {
namespace {

Metar metar_with(const std::string& groups) { return parse_metar("EHAM 211055Z " + groups); }

SceneSettings metar_settings(const std::string& groups, const MetarPlace& place = {}) {
  return settings_of(scene_from_metar("EHAM 211055Z " + groups, place).text);
}

TEST_CASE("a METAR's visibility is read in metres and in miles") {
  const auto [groups, metres] = GENERATE(table<const char*, double>({{"0800", 800},
                                                                     {"4000 1500SW", 4000},
                                                                     {"2 1/2SM", 4023.4},
                                                                     {"11/2SM", 2414},
                                                                     {"M1/4SM", 402.3},
                                                                     {"3/16SM", 301.8},
                                                                     {"9SM", 14484},
                                                                     {"10SM", -1},
                                                                     {"P6SM", -1},
                                                                     {"9999 4000N", -1},
                                                                     {"CAVOK", -1},
                                                                     {"////", -1}}));
  const Metar metar = metar_with(std::string("24012KT ") + groups + " R08/1200 12/M01 Q1016");
  CHECK(metar.visibility_m.value_or(-1) == within(metres, 0.5));
  CHECK(metar.warnings.empty());
}

TEST_CASE("a METAR's wind is read in every unit") {
  const auto [group, speed, from_deg] =
      GENERATE(table<const char*, double, double>({{"24012KT", 6.173, 240},
                                                   {"08005G12MPS", 5, 80},
                                                   {"360105G130KT", 54.02, 360},
                                                   {"10036KMH", 10, 100},
                                                   {"VRB02MPS", 2, 270}}));
  const Wind wind = metar_with(group).wind.value_or(Wind{-1, -1});
  CHECK(wind.speed_m_per_s == within(speed, 0.01));
  CHECK(wind.from_azimuth_deg == from_deg);
}

TEST_CASE("trends and remarks add no clouds or weather") {
  const Metar metar = metar_with(std::string("9999 FEW020 RERA ") +
                                 GENERATE("TEMPO", "BECMG", "RMK", "NOSIG") + " +TSRA OVC005CB");
  CHECK(metar.layers.size() == 1);
  CHECK(metar.weather.empty());
}

TEST_CASE("a METAR is read as people paste it") {
  const Metar metar = parse_metar(
      "\xEF\xBB\xBF"
      "2026/06/21 10:55\r\nmetar eham 211055z\xC2\xA0"
      "9999\r\n  bkn020=\r\n");
  REQUIRE(metar.layers.size() == 1);
  CHECK(metar.layers[0].base_m == 20 * 30.48);
  CHECK(metar.warnings.empty());
}

TEST_CASE(
    "an unknown group is a warning, and text that is no METAR an error that names the group") {
  const Run odd = run_welkin({"weather", "--metar", "EHAM 211055Z 9999 XYZZY NSC"});
  CHECK(odd.status == 0);
  CHECK_THAT(odd.err, contains("warning: METAR: left out the unknown group \"XYZZY\""));
  const auto [text, named] =
      GENERATE(table<const char*, const char*>({{"hello world", "HELLO"},
                                                {"EHAM 321055Z 9999", "321055Z"},
                                                {"CYSY NIL=", "NIL"},
                                                {"EHAM 211055Z nice day", "NICE"},
                                                {"EHAM 211055Z 2112/2218 9999", "2112/2218"},
                                                {"", "station"}}));
  const Run run = run_welkin({"weather", "--metar", text});
  CHECK(run.status == 2);
  CHECK(run.out.empty());
  CHECK_THAT(run.err, contains(named));
}

TEST_CASE("a METAR's scene has its time, rain, storms and fog") {
  const SceneSettings rainy = metar_settings("24012KT 4000 RA OVC008", {52.3, 4.8, "2026-06"});
  const auto& deck = std::get<Volumetric>(rainy.clouds.at(0));
  CHECK(deck.genus == Genus::kNimbostratus);
  CHECK(deck.base_m == 244);
  CHECK(deck.rain.mm_per_h == 5);
  CHECK(rainy.sun.latitude_deg == 52.3);
  CHECK_THAT(scene_from_metar("EHAM 211055Z CAVOK", {52.3, 4.8, "2026-06"}).text,
             contains("2026-06-21T10:55:00Z"));
  CHECK_THROWS_WITH(scene_from_metar("EHAM 311055Z CAVOK", {52.3, 4.8, "2026-06"}),
                    contains("day 31"));
  CHECK(std::get<PlacedCloud>(metar_settings("TS OVC020CB").clouds.at(0)).genus ==
        HeapGenus::kCumulonimbus);
  CHECK(std::get<Air>(metar_settings("0200 FG VV001").sky).fog.value_or(Fog{0, 0}).visibility_m ==
        200);
  const Aerosol mist = std::get<Air>(metar_settings("3000 BR NSC").sky).aerosol;
  CHECK(3 * mist.scale_height_m / mist.optical_depth == near(3000, 0.02));
}

TEST_CASE("a METAR's scene hides as many oktas as it reports") {
  const auto [groups, least, most] =
      GENERATE(table<const char*, double, double>({{"SCT030", 3, 4}, {"FEW020 BKN250", 5, 7}}));
  const std::string scene = scene_from_metar(std::string("EHAM 211055Z ") + groups).text;
  const double oktas = 8 * render(scene, {"quality=draft", "image.width=8", "image.height=8"})
                               .light.value_or(MeasuredLight())
                               .cloud_cover;
  CHECK(oktas >= least);
  CHECK(oktas <= most);
}

TEST_CASE("real METARs are read without a warning") {
  const auto file = reference_file("weather/metar.txt");
  if (!file) return;
  std::istringstream lines(read_file(*file));
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    CAPTURE(line);
    if (line.ends_with("NIL=")) {
      CHECK_THROWS(parse_metar(line));
    } else {
      CHECK(parse_metar(line).warnings.empty());
    }
  }
  CHECK(count == 38);
}

}  // namespace
}  // namespace welkin::test
