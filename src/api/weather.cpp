#include "welkin/weather.h"

#include <fmt/format.h>

#include <chrono>

#include "core/parallel.h"
#include "weather/epw_sky.h"
#include "weather/metar_sky.h"
#include "welkin/error.h"

namespace welkin {
namespace {

std::string time_of(const Metar& metar, const std::string& month) {
  const bool has_form = month.size() == 7 && month.find_first_not_of("0123456789") == 4 &&
                        month[4] == '-' && month.find_last_not_of("0123456789") == 4;
  const auto parsed = std::chrono::year(has_form ? std::stoi(month) : 0) /
                      (has_form ? std::stoi(month.substr(5)) : 0);
  if (!parsed.ok())
    throw Error(
        fmt::format(R"(month: expected YYYY-MM, such as 2026-06, got "{}")", printable(month)));
  if (!(parsed / metar.day).ok())
    throw Error(
        fmt::format("month: expected one with the report's day {}, got {}", metar.day, month));
  return fmt::format("{}-{:02}T{:02}:{:02}:00Z", month, metar.day, metar.hour, metar.minute);
}

void check_angle(const char* name, std::optional<double> angle_deg, double most_deg) {
  if (angle_deg && !(std::abs(*angle_deg) <= most_deg))
    throw Error(
        fmt::format("{}: expected {} to {}, got {}", name, -most_deg, most_deg, *angle_deg));
}

}  // namespace

WeatherScene scene_from_metar(const std::string& report, const MetarPlace& place, int threads) {
  Metar metar = parse_metar(report);
  check_angle("latitude", place.latitude_deg, 90);
  check_angle("longitude", place.longitude_deg, 360);
  if (place.latitude_deg.has_value() != place.longitude_deg.has_value())
    throw Error("place: expected a latitude and a longitude, got only one");
  const std::string time = place.month ? time_of(metar, *place.month) : "";
  SkyDraft sky;
  with_threads(threads, [&] { sky = sky_of(metar); });
  sky.latitude_deg = place.latitude_deg;
  sky.longitude_deg = place.longitude_deg;
  if (place.latitude_deg && place.month) {
    sky.time = time;
  } else {
    const std::string lack =
        "The sun is the default: the report's own needs a latitude, a longitude and a month.";
    sky.notes.push_back(lack);
    if (place.latitude_deg || place.month) metar.warnings.push_back(lack);
  }
  return {sky.text(), metar.warnings};
}

WeatherScene scene_from_epw(const std::filesystem::path& file, const std::string& time,
                            int threads) {
  EpwHour hour = read_epw_hour(file, time);
  std::string text;
  with_threads(threads, [&] { text = sky_of(hour).text(); });
  return {text, hour.warnings};
}

}  // namespace welkin
