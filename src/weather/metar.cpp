#include "weather/metar.h"

#include <fmt/format.h>

#include <sstream>

#include "weather/sky_draft.h"
#include "welkin/error.h"

namespace welkin {
namespace {

constexpr size_t kMostMetarBytes = 4096;
constexpr size_t kMostMetarLayers = 7;  // Each may need two of a scene's.
constexpr double kHundredFeetM = 30.48;
constexpr double kMileM = 1609.344;

/// Whether the text has one of the forms, which are parted by |. In a form, 9 is a digit, @ a
/// letter, # a digit or a slash, and * all the rest.
bool has_form(std::string_view text, std::string_view forms) {
  const std::string_view form = forms.substr(0, forms.find('|'));
  size_t i = 0;
  for (; i < std::min(text.size(), form.size()); ++i) {
    const char c = text[i];
    const bool is_digit = c >= '0' && c <= '9';
    const bool fits = form[i] == '9'   ? is_digit
                      : form[i] == '#' ? is_digit || c == '/'
                      : form[i] == '@' ? c >= 'A' && c <= 'Z'
                                       : c == form[i];
    if (!fits) break;
  }
  if (i < form.size() ? form[i] == '*' : i == text.size()) return true;
  return form.size() < forms.size() && has_form(text, forms.substr(form.size() + 1));
}

/// What the text starts with, of at most five digits.
std::optional<int> leading_number(std::string_view text) {
  const std::string digits(
      text.substr(0, std::min<size_t>(text.find_first_not_of("0123456789"), 5)));
  return digits.empty() ? std::nullopt : std::optional(std::stoi(digits));
}

std::vector<std::string> groups_of(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  // Text from web pages has spaces that do not break.
  for (size_t at = 0; (at = text.find("\xC2\xA0", at)) != std::string::npos;)
    text.replace(at, 2, " ");
  for (char& c : text) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  std::istringstream stream(text.substr(0, text.find('=')));
  std::vector<std::string> groups;
  for (std::string group; stream >> group;) groups.push_back(group);
  return groups;
}

bool read_wind(const std::string& group, Metar& metar) {
  const size_t unit_at = group.find_first_of("KM");
  if (unit_at == std::string::npos || !has_form(group, "#####*|VRB##*|999P99*")) return false;
  const std::string unit = group.substr(unit_at);
  if (!has_form(unit, "KT|MPS|KMH")) return false;
  const auto speed = leading_number(group.substr(group[3] == 'P' ? 4 : 3));
  const double from_deg = leading_number(group.substr(0, 3)).value_or(Wind().from_azimuth_deg);
  if (from_deg > 360 || speed.value_or(0) > 250) return false;
  const double unit_m_per_s = unit == "KT" ? 1852.0 / 3600 : unit == "KMH" ? 1 / 3.6 : 1;
  if (speed) metar.wind = Wind{*speed * unit_m_per_s, from_deg};
  return true;
}

/// `whole_miles` is the group before, in 2 1/2SM. Returns the metres, or infinity for "or more".
std::optional<double> visibility_of(const std::string& group, int whole_miles) {
  constexpr double kOrMore = std::numeric_limits<double>::infinity();
  if (group == "CAVOK" || group.starts_with("9999")) return kOrMore;
  if (has_form(group, "9999|9999NDV")) return std::stoi(group);
  if (has_form(group, "9KM|99KM")) return 1000.0 * std::stoi(group);
  if (has_form(group, "P9SM|P99SM|99SM|999SM")) return kOrMore;
  if (has_form(group, "9SM")) return kMileM * std::stoi(group);
  std::string fraction = group.substr(group[0] == 'M' ? 1 : 0);
  if (has_form(fraction, "99/9SM")) {  // The space is often left out.
    whole_miles = fraction[0] - '0';
    fraction.erase(0, 1);
  }
  if (!has_form(fraction, "9/9SM|9/99SM") || std::stoi(fraction.substr(2)) == 0) return {};
  return kMileM * (whole_miles + 1.0 * std::stoi(fraction) / std::stoi(fraction.substr(2)));
}

bool read_weather(const std::string& group, Metar& metar) {
  MetarWeather weather{group, group[0] == '-' ? -1 : group[0] == '+' ? 1 : 0};
  size_t at = std::abs(weather.strength);
  weather.is_nearby = group.substr(at, 2) == "VC";
  for (at += weather.is_nearby ? 2 : 0; at < group.size(); at += 2) {
    if (!has_form(weather.codes.emplace_back(group.substr(at, 2)),
                  "MI|PR|BC|DR|BL|SH|TS|FZ|DZ|RA|SN|SG|IC|PL|GR|GS|UP|"
                  "BR|FG|FU|VA|DU|SA|HZ|PY|PO|SQ|FC|SS|DS"))
      return false;
  }
  if (!weather.codes.empty()) metar.weather.push_back(weather);
  return !weather.codes.empty();
}

bool read_sky(const std::string& group, Metar& metar) {
  if (has_form(group, "CLR|SKC|NCD|NSC")) return metar.states_sky = true;
  MetarLayer layer{group};
  size_t height_at = 3;
  if (has_form(group, "VV###")) {
    layer = {group, MetarLayer::kOvercast, {}, "VV"};
    height_at = 2;
  } else if (has_form(group, "///CB|///TCU")) {
    layer.kind = group.substr(3);
  } else {
    if (!has_form(group, "FEW###*|SCT###*|BKN###*|OVC###*|///###*") ||
        !has_form(group.substr(6), "|CB|TCU|///"))
      return false;
    const size_t amount = std::string_view("FEWSCTBKNOVC").find(group.substr(0, 3));
    if (amount != std::string::npos) layer.amount = static_cast<MetarLayer::Amount>(amount / 3);
    if (!group.ends_with('/')) layer.kind = group.substr(6);
  }
  if (const auto hundreds = leading_number(group.substr(height_at))) {
    if (*hundreds * kHundredFeetM > 20e3) return false;
    layer.base_m = *hundreds * kHundredFeetM;
  }
  // Some stations cannot tell a layer from none, but still give the group.
  if (!layer.amount && !layer.base_m && layer.kind.empty()) return true;
  if (metar.layers.size() == kMostMetarLayers)
    throw Error(fmt::format("METAR: expected at most {} cloud groups, got also {}",
                            kMostMetarLayers, group));
  metar.layers.push_back(layer);
  return metar.states_sky = true;
}

/// Groups that are known and do not change the sky: temperature, pressure, the wind's range and
/// shear, visibility by direction and runway, the state of runways and the sea, colour states.
bool is_beside_the_sky(std::string_view group) {
  return group.find_first_not_of('/') == std::string::npos ||
         has_form(group,
                  "AUTO|COR|CC@|RTD|$|NSW|####NDV|####SM|999V999|9999@|9999@@|R99*|R/*|RE@@*|RE//|"
                  "##/*|M99/*|Q####|A####|QFE*|QNH*|W##/*|WM99/*|WS|ALL|RWY*|########|SNOCLO|"
                  "BLU*|WHT*|GRN*|YLO*|AMB*|RED|BLACK*");
}

/// Reads up to the time, and returns how many groups that took.
size_t read_heading(const std::vector<std::string>& groups, Metar& metar) {
  size_t next = 0;
  const auto expect = [&](bool is_there, std::string_view what) {
    if (is_there) return;
    throw Error(
        fmt::format("METAR: expected {}, got {}", what,
                    next < groups.size() ? '"' + printable(groups[next]) + '"' : "no more"));
  };
  const auto is_next = [&](std::string_view forms) {
    return next < groups.size() && has_form(groups[next], forms);
  };
  // NOAA's files put the date and time on a line before.
  while (is_next("METAR|SPECI|COR|9999/99/99|99:99")) ++next;
  expect(is_next("@@@@|@@@9|@@99|@999|@9@9|@99@|@@9@"), "a station such as EHAM");
  ++next;
  expect(is_next("999999Z|999999"),
         is_next("NIL") ? "a report with weather" : "a time such as 211050Z");
  const int stamp = std::stoi(groups[next]);
  metar.day = stamp / 10000;
  metar.hour = stamp / 100 % 100;
  metar.minute = stamp % 100;
  expect(metar.day >= 1 && metar.day <= 31 && metar.hour < 24 && metar.minute < 60,
         "a day, hour and minute such as 211050Z");
  ++next;
  while (is_next("AUTO|COR")) ++next;
  expect(next < groups.size() && !is_next("NIL"), "a report with weather");
  expect(!is_next("9999/9999"), "a report, and not a forecast's period");
  return next;
}

}  // namespace

bool MetarWeather::has(const std::string& code) const {
  return std::ranges::count(codes, code) > 0;
}

Metar parse_metar(const std::string& text) {
  if (text.size() > kMostMetarBytes)
    throw Error(
        fmt::format("METAR: expected at most {} bytes, got {}", kMostMetarBytes, text.size()));
  std::vector<std::string> groups = groups_of(text);
  Metar metar;
  const size_t first = read_heading(groups, metar);
  size_t end = first;
  std::optional<double> visibility_m;
  int known = 0;
  for (int whole_miles = 0; end < groups.size(); ++end) {
    const std::string& group = groups[end];
    if (has_form(group, "RMK*|TEMPO|BECMG|NOSIG|INTER|PROB99|FM9999*")) break;
    if (has_form(group, "METAR|SPECI|999999Z"))
      throw Error(fmt::format("METAR: expected one report, got the start of another at {}", group));
    ++known;
    if (has_form(group, "9") && end + 1 < groups.size() && has_form(groups[end + 1], "9/9*")) {
      whole_miles = std::stoi(group);
    } else if (read_wind(group, metar) || read_sky(group, metar) || read_weather(group, metar)) {
      continue;
    } else if (const auto seen_m = visibility_of(group, whole_miles)) {
      visibility_m = visibility_m.value_or(*seen_m);  // The first is the one that prevails.
      metar.states_sky |= group == "CAVOK";
    } else if (!is_beside_the_sky(group)) {
      --known;
      metar.warnings.push_back(
          fmt::format("METAR: left out the unknown group \"{}\"", printable(group)));
    }
  }
  if (known == 0)
    throw Error(fmt::format("METAR: expected wind, visibility or clouds, got \"{}\"",
                            printable(groups[first])));
  if (visibility_m && std::isfinite(*visibility_m)) metar.visibility_m = visibility_m;
  if (const size_t stop = text.find('=');
      stop != std::string::npos && !groups_of(text.substr(stop + 1)).empty())
    metar.warnings.emplace_back("METAR: left out what follows the first report's =");
  groups.resize(end);
  metar.body = printable(fmt::format("{}", fmt::join(groups, " ")), 200);
  return metar;
}

}  // namespace welkin
