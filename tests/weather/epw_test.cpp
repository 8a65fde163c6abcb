#include "weather/epw.h"

#include <fmt/format.h>

#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"
#include "support/test.h"
#include "welkin/weather.h"

namespace welkin::test {
namespace {

constexpr const char* kEpwPlace = "LOCATION,Pune,MH,IND,made up,1,18.5,73.9,5.5,560\n";

/// `light` is fields 13 to 18, and `sky` 22 to 25.
std::string epw_row(int hour, const std::string& light, const std::string& sky = "3,2,20,77777") {
  return fmt::format(
      "1999,3,21,{},60,?,25,10,40,95000,900,1370,350,{},9999,200,4,{},9,999999999,20,0.999,0,88\n",
      hour, light, sky);
}

TEST_CASE("an EPW row covers the hour that ends at its stamp, and codes are missing values") {
  const ScratchFolder folder;
  write_file(folder / "a.epw",
             kEpwPlace + epw_row(1, "-0.00,0,0,0,0,0") +
                 epw_row(11, "700,9999,150,999999,999900,999999", "99,99,9999,99999") +
                 epw_row(24, "5,0,5,0,0,0"));
  const EpwHour hour = read_epw_hour(folder / "a.epw", GENERATE("03-21T10:00", "03-21T10:59"));
  CHECK(hour.time == "1999-03-21T10:30:00+05:30");
  CHECK(hour.longitude_deg == 73.9);
  CHECK(hour.radiation.global_horizontal == 700);
  for (const auto& value : {hour.radiation.direct_normal, hour.illuminance.global_horizontal,
                            hour.illuminance.direct_normal, hour.total_cover, hour.opaque_cover,
                            hour.visibility_m, hour.ceiling_m, hour.aerosol_depth})
    CHECK_FALSE(value.has_value());
  CHECK(hour.warnings.empty());
  CHECK(read_epw_hour(folder / "a.epw", "03-21T00:10").radiation.global_horizontal == 0);
  CHECK(read_epw_hour(folder / "a.epw", "03-21T23:59").radiation.global_horizontal == 5);
}

TEST_CASE("an EPW file is read as people save it") {
  const ScratchFolder folder;
  std::string row = epw_row(11, " 700 ,600,150,0,0,0", "4,7,16100,900");
  row.insert(row.size() - 1, "\r");
  const std::string city = GENERATE("\"S\xE3o Paulo, centre\"", "Pune, airport");
  write_file(folder / "a b.EPW",
             "\xEF\xBB\xBFLOCATION," + city + ",-,-,-,1,-23.5,-46.6,-3.0,760,,,\r\n\r\n" + row);
  const EpwHour hour = read_epw_hour(folder / "a b.EPW", "03-21T10:30");
  CHECK(hour.latitude_deg == -23.5);
  CHECK(hour.time.ends_with("-03:00"));
  CHECK(hour.radiation.global_horizontal == 700);
  CHECK(hour.opaque_cover == hour.total_cover);
  CHECK_FALSE(hour.visibility_m.has_value());
}

TEST_CASE("a bad EPW file or time is refused with its place") {
  const ScratchFolder folder;
  const std::string good = kEpwPlace + epw_row(11, "700,600,150,0,0,0");
  const auto [text, time, message] = GENERATE_COPY(table<std::string, std::string, std::string>(
      {{good, "02-30T10:30", "time: expected MM-DDTHH:MM"},
       {good, "03-22T10:30", "a.epw: expected a row for month 3, day 22 and hour 11"},
       {"{}", "03-21T10:30", "a.epw:1: expected LOCATION"},
       {"LOCATION,a,b,c,d,e,95,0,0,0\n", "03-21T10:30",
        "a.epw:1: latitude: expected -90 to 90, got \"95\""},
       {std::string(kEpwPlace) + "1999,3,21,11,0\n", "03-21T10:30",
        "a.epw:2: expected 22 fields"}}));
  write_file(folder / "a.epw", text);
  const Run run = run_welkin({"weather", "--epw", "a.epw", "--time", time}, {folder.path()});
  CHECK(run.status == 2);
  CHECK_THAT(run.err, contains(message));
}

TEST_CASE("an EPW row's scene has its light, and trusts the global value") {
  const ScratchFolder folder;
  const auto [light, sky, global, diffuse, warnings] =
      GENERATE(table<const char*, const char*, double, double, size_t>(
          {{"600,400,280,65000,42000,31500", "6,3,20,77777", 65000, 31500, 0},
           {"200,0,200,22000,60000,22000", "10,10,8,500", 22000, 22000, 1}}));
  write_file(folder / "a.epw", kEpwPlace + epw_row(11, light, sky));
  const WeatherScene scene = scene_from_epw(folder / "a.epw", "03-21T10:30");
  CHECK(scene.warnings.size() == warnings);
  const RenderedFrame frame =
      render(scene.text, {"quality=standard", "image.width=16", "image.height=9"});
  const MeasuredLight measured = frame.light.value_or(MeasuredLight());
  CHECK(measured.sky_lux == near(diffuse, 0.1));
  CHECK(measured.sky_lux + luminance(measured.sun_lux) * frame.sun_direction.z ==
        near(global, 0.1));
}

}  // namespace
}  // namespace welkin::test
