#include "cli/flags.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "welkin/error.h"

namespace welkin::cli {
namespace {

/// `invalid` if the text is not all digits, or too large.
template <class Number>
Number number_in(std::string_view text, Number invalid) {
  Number number = invalid;
  const char* const end = std::from_chars(text.begin(), text.end(), number).ptr;
  return end == text.end() && !text.starts_with('-') ? number : invalid;
}

/// At the commas that lie outside JSON's brackets and strings.
std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> parts(1);
  int depth = 0;
  bool is_quoted = false;
  bool is_escaped = false;
  for (const char c : text) {
    if (c == ',' && depth == 0 && !is_quoted) {
      parts.emplace_back();
      continue;
    }
    if (c != ' ' || !parts.back().empty()) parts.back() += c;
    if (c == '"' && !is_escaped) is_quoted = !is_quoted;
    is_escaped = is_quoted && c == '\\' && !is_escaped;
    if (!is_quoted && (c == '[' || c == '{')) ++depth;
    if (!is_quoted && (c == ']' || c == '}')) --depth;
  }
  return parts;
}

std::optional<double> finite_number_in(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return {};
  return number;
}

/// Adds the values of "A..B" or "A..B:STEP". False if the text is no range.
bool add_range(const std::string& flag, std::string_view text, std::vector<std::string>& values) {
  const size_t dots = text.find("..");
  const std::optional<double> first = finite_number_in(text.substr(0, dots));
  if (dots == std::string::npos || !first) return false;
  const std::string_view rest = text.substr(dots + 2);
  const size_t colon = rest.find(':');
  const std::optional<double> last = finite_number_in(rest.substr(0, colon));
  const double step = colon == std::string::npos
                          ? 1
                          : std::abs(finite_number_in(rest.substr(colon + 1)).value_or(0));
  constexpr double kRounding = 1e-9;
  const double steps = last && step > 0 ? std::abs(*last - *first) / step + kRounding : -1;
  const bool lacks_step = steps < 1 && last != first;
  if (!last || lacks_step || steps < 0 || steps >= Variation::kMostValues) {
    throw Error(fmt::format(
        R"({}: expected a range of 2 to {} values, such as 1..12 or 0.2..0.8:0.1, got "{}")", flag,
        Variation::kMostValues, text));
  }
  for (int i = 0; i <= steps; ++i) {
    const double value = *first + std::copysign(i * step, *last - *first);
    values.push_back(fmt::format("{:.12g}", std::abs(value) < kRounding * step ? 0 : value));
  }
  return true;
}

}  // namespace

PictureRegion parse_region(const std::string& text) {
  std::vector<int> numbers;
  for (const std::string& part : split_values(text)) numbers.push_back(number_in(part, -1));
  if (numbers.size() == 4 && std::ranges::min(numbers) >= 0)
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
  throw Error(fmt::format(
      R"(--region: expected X,Y,WIDTH,HEIGHT in pixels, such as 640,200,320,180, got "{}")", text));
}

Variation parse_variation(const std::string& flag, const std::string& text, int columns) {
  const size_t equals = text.find('=');
  const std::vector<std::string> parts =
      split_values(equals == std::string::npos ? "" : text.substr(equals + 1));
  if (std::ranges::count(parts, "") > 0) {
    throw Error(fmt::format(
        R"({}: expected PATH=VALUES, such as seed=1..12 or clouds.0.cover=0.2,0.5, got "{}")", flag,
        text));
  }
  Variation variation{text.substr(0, equals), {}, columns};
  for (const std::string& part : parts) {
    if (!add_range(flag, part, variation.values)) variation.values.push_back(part);
  }
  return variation;
}

FrameRange parse_frames(const std::string& text) {
  const size_t dash = text.find('-');
  const int first = number_in(text.substr(0, dash), -1);
  const FrameRange range{first,
                         dash == std::string::npos ? first : number_in(text.substr(dash + 1), -1)};
  if (range.is_valid()) return range;
  throw Error(
      fmt::format(R"(--frames: expected A-B with 0 <= A <= B <= {}, such as 0-47, got "{}")",
                  FrameRange::kHighest, text));
}

Shard parse_shard(const std::string& text) {
  if (const size_t slash = text.find('/'); slash != std::string::npos) {
    const Shard shard{number_in<size_t>(text.substr(0, slash), 0),
                      number_in<size_t>(text.substr(slash + 1), 0)};
    if (shard.is_valid()) return shard;
  }
  throw Error(
      fmt::format(R"(--shard: expected I/N with I from 1 to N, such as 1/4, got "{}")", text));
}

PassOutput parse_pass(const std::string& text) {
  const size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  const auto& names = PassOutput::kNames;
  if (equals != std::string::npos && equals + 1 < text.size() &&
      std::ranges::count(names, name) > 0)
    return {name, text.substr(equals + 1)};
  throw Error(fmt::format(R"(--pass: expected NAME=FILE with a NAME of "{}" or "{}", got "{}")",
                          fmt::join(names.begin(), names.end() - 1, R"(", ")"), names.back(),
                          text));
}

std::vector<std::string> parse_size(const std::string& text) {
  const size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos)
    throw Error(fmt::format(R"(--size: expected WIDTHxHEIGHT, such as 1920x1080, got "{}")", text));
  return {"image.width=" + text.substr(0, cross), "image.height=" + text.substr(cross + 1)};
}

}  // namespace welkin::cli
