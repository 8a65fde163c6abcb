#include "weather/epw.h"

#include <fmt/format.h>

#include <charconv>
#include <chrono>
#include <fstream>

#include "weather/sky_draft.h"
#include "welkin/error.h"

namespace welkin {
namespace {

constexpr size_t kMostEpwLineBytes = 1U << 16U;
constexpr int kMostEpwLines = 1000000;  // A year of minutes has half as many.

class EpwLine {
 public:
  EpwLine(std::string_view text, std::string where) : place(std::move(where)) {
    bool is_quoted = false;
    for (const char c : text) {
      if (c == '"') {
        is_quoted = !is_quoted;
      } else if (c == ',' && !is_quoted) {
        fields.emplace_back();
      } else if (c != '\r' && (c != ' ' || !fields.back().empty())) {
        fields.back() += c;
      }
    }
    for (std::string& field : fields) field.erase(field.find_last_not_of(" \t") + 1);
  }

  /// Empty if it is none.
  [[nodiscard]] std::optional<double> number(size_t field) const {
    if (field >= fields.size()) return {};
    std::string_view text = fields[field];
    if (text.starts_with('+')) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || !std::isfinite(value)) return {};
    return value + 0.0;  // Files hold -0.00.
  }

  [[nodiscard]] std::string problem(size_t field, std::string_view name, double least,
                                    double most) const {
    return fmt::format(R"({}: {}: expected {} to {}, got "{}")", place, name, least, most,
                       field < fields.size() ? printable(fields[field]) : "");
  }

  [[nodiscard]] double required(size_t field, std::string_view name, double least,
                                double most) const {
    const std::optional<double> value = number(field);
    if (!value || *value < least || *value > most) throw Error(problem(field, name, least, most));
    return *value;
  }

  std::string place;
  std::vector<std::string> fields{""};
};

struct EpwStamp {
  int month, day, hour;
};

EpwStamp parse_stamp(const std::string& time) {
  const auto two_digits = [&](size_t at) {
    const std::string digits = time.substr(at, 2);
    return digits.find_first_not_of("0123456789") == std::string::npos ? std::stoi(digits) : 99;
  };
  if (time.size() == 11 && time[2] == '-' && (time[5] == 'T' || time[5] == ' ') && time[8] == ':') {
    const EpwStamp stamp{two_digits(0), two_digits(3), two_digits(6)};
    if ((std::chrono::month(stamp.month) / stamp.day).ok() && stamp.hour < 24 && two_digits(9) < 60)
      return stamp;
  }
  throw Error(
      fmt::format(R"(time: expected MM-DDTHH:MM, such as 06-21T14:30, got "{}")", printable(time)));
}

std::string middle_of_hour(const EpwLine& row, EpwStamp stamp, double zone_h) {
  constexpr int kLeapYear = 2020;
  int year = static_cast<int>(std::clamp(row.number(0).value_or(0), 0.0, 9999.0));
  if (year < 1900 || year > 2100 || !(std::chrono::year(year) / stamp.month / stamp.day).ok())
    year = kLeapYear;
  const auto zone_min = static_cast<int>(std::round(std::abs(zone_h) * 60));
  return fmt::format("{}-{:02}-{:02}T{:02}:30:00{}{:02}:{:02}", year, stamp.month, stamp.day,
                     stamp.hour, zone_h < 0 ? '-' : '+', zone_min / 60, zone_min % 60);
}

void read_epw_row(const EpwLine& row, EpwHour& hour) {
  constexpr size_t kLeastFields = 22;
  if (row.fields.size() < kLeastFields)
    throw Error(fmt::format("{}: expected {} fields or more, got {}", row.place, kLeastFields,
                            row.fields.size()));
  // From `missing` up, a value is a code.
  const auto read = [&](size_t field, std::string_view name, double most, double missing,
                        double unit = 1) -> std::optional<double> {
    if (field >= row.fields.size() || row.fields[field].empty()) return {};
    const std::optional<double> value = row.number(field);
    if (value && *value >= missing) return {};
    if (value && *value >= 0 && *value <= most) return *value * unit;
    hour.warnings.push_back(row.problem(field, name, 0, most) + "; taken as missing");
    return {};
  };
  hour.source = row.place;
  hour.radiation = {read(13, "global radiation", 1600, 9999),
                    read(14, "direct radiation", 1420, 9999),
                    read(15, "diffuse radiation", 1600, 9999)};
  hour.illuminance = {read(16, "global illuminance", 2e5, 999900),
                      read(17, "direct illuminance", 1.4e5, 999900),
                      read(18, "diffuse illuminance", 2e5, 999900)};
  const auto from_deg = read(20, "wind direction", 360, 999);
  if (const auto speed = read(21, "wind speed", 90, 999))
    hour.wind = Wind{*speed, from_deg.value_or(Wind().from_azimuth_deg)};
  hour.total_cover = read(22, "total cover", 10, 99, 0.1);
  hour.opaque_cover = read(23, "opaque cover", 10, 99, 0.1);
  hour.visibility_m = read(24, "visibility in km", 200, 777, 1000);  // 777.7 is unlimited.
  hour.ceiling_m = read(25, "ceiling", 20000, 77777);
  hour.aerosol_depth = read(29, "aerosol optical depth", 5, 999);
  // Files without these measurements often hold zeros.
  if (hour.aerosol_depth == 0.999 || hour.aerosol_depth == 0) hour.aerosol_depth.reset();
  if (hour.visibility_m == 0) hour.visibility_m.reset();
  hour.has_snow = read(30, "snow depth", 900, 999).value_or(0) > 0;
  if (hour.total_cover && hour.opaque_cover > hour.total_cover) {
    hour.warnings.push_back(row.place +
                            ": the opaque cover exceeds the total; took the total for both");
    hour.opaque_cover = hour.total_cover;
  }
}

}  // namespace

EpwHour read_epw_hour(const std::filesystem::path& path, const std::string& time) {
  const EpwStamp stamp = parse_stamp(time);
  std::ifstream file(path, std::ios::binary);
  std::vector<char> buffer(kMostEpwLineBytes);
  int number = 0;
  const auto next_line = [&]() -> std::optional<EpwLine> {
    const std::string place = fmt::format("{}:{}", path.string(), ++number);
    if (!file.is_open() || file.getline(buffer.data(), std::ssize(buffer)).bad())
      throw Error(fmt::format("{}: cannot read: {}", path.string(),
                              std::generic_category().message(errno)));
    if (file.fail() && file.eof()) return {};
    if (file.fail() || number > kMostEpwLines)
      throw Error(fmt::format("{}: expected an EPW file of at most {} lines of {} bytes", place,
                              kMostEpwLines, kMostEpwLineBytes));
    std::string_view text = buffer.data();
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    return EpwLine(text, place);
  };
  const std::optional<EpwLine> location = next_line();
  if (!location || location->fields[0] != "LOCATION" || location->fields.size() < 10) {
    throw Error(fmt::format(
        R"({}:1: expected LOCATION and nine fields after commas, in UTF-8 or Latin-1, got "{}")",
        path.string(), printable(buffer.data())));
  }
  // Counted from the end, since a city's name may hold commas. Spreadsheets add empty fields.
  size_t end = location->fields.size();
  while (end > 10 && location->fields[end - 1].empty()) --end;
  EpwHour hour{.source = {},
               .city = printable(location->fields[1]),
               .latitude_deg = location->required(end - 4, "latitude", -90, 90),
               .longitude_deg = location->required(end - 3, "longitude", -180, 180),
               .elevation_m = location->required(end - 1, "elevation", -1000, 9999)};
  const double zone_h = location->required(end - 2, "time zone", -12, 14);
  std::vector<EpwLine> rows;
  while (const std::optional<EpwLine> row = next_line()) {
    if (row->number(1) == stamp.month && row->number(2) == stamp.day &&
        row->number(3) == stamp.hour + 1) {
      if (rows.size() < 60) rows.push_back(*row);
    } else if (!rows.empty()) {
      break;
    }
  }
  if (rows.empty()) {
    throw Error(fmt::format("{}: expected a row for month {}, day {} and hour {}, found none",
                            path.string(), stamp.month, stamp.day, stamp.hour + 1));
  }
  const EpwLine& row = rows[(rows.size() - 1) / 2];
  if (rows.size() > 1)
    hour.warnings.push_back(
        fmt::format("{}: took the middle one of the hour's {} rows", row.place, rows.size()));
  hour.time = middle_of_hour(row, stamp, zone_h);
  read_epw_row(row, hour);
  return hour;
}

}  // namespace welkin
