#include "weather/random_sky.h"

#include <fmt/format.h>

#include "core/random.h"

namespace welkin {
namespace {

using Span = std::array<double, 2>;

/// A sky has at most one layer on each level.
enum class CloudLevel : uint8_t { kLow, kMiddle, kHigh };

struct GenusOdds {
  std::string_view name;
  CloudLevel level;
  double weight;  ///< Roughly as often as observers on land report it.
  Span cover, base_m, thickness_m;
  bool hides_the_rest = false;
};

constexpr std::array<GenusOdds, 11> kGenusOdds{{
    {"cumulus", CloudLevel::kLow, 24, {0.05, 0.55}, {600, 1900}, {700, 1700}},
    {"congestus", CloudLevel::kLow, 4, {0.1, 0.35}, {700, 1500}, {3000, 5000}},
    {"cumulonimbus", CloudLevel::kLow, 1, {0.1, 0.25}, {700, 1400}, {8000, 11000}},
    {"stratocumulus", CloudLevel::kLow, 17, {0.4, 1}, {600, 1900}, {400, 800}},
    {"stratus", CloudLevel::kLow, 5, {0.85, 1}, {150, 600}, {300, 600}, true},
    {"nimbostratus", CloudLevel::kLow, 3, {1, 1}, {400, 1100}, {1800, 2800}, true},
    {"altocumulus", CloudLevel::kMiddle, 15, {0.15, 0.85}, {2800, 5500}, {160, 300}},
    {"altostratus", CloudLevel::kMiddle, 4, {0.9, 1}, {2800, 4500}, {800, 1600}},
    {"cirrus", CloudLevel::kHigh, 18, {0.15, 0.8}, {7000, 10500}, {900, 1500}},
    {"cirrostratus", CloudLevel::kHigh, 5, {0.8, 1}, {7000, 9500}, {700, 1600}},
    {"cirrocumulus", CloudLevel::kHigh, 3, {0.2, 0.65}, {6500, 9000}, {80, 140}},
}};

struct SkyRange {
  std::string_view name;
  Span usual, allowed;
};

constexpr std::array<SkyRange, 7> kSkyRanges{{{"layers", {0, 3}, {0, 3}},
                                              {"cover", {0, 1}, {0, 1}},
                                              {"sun_elevation_deg", {3, 75}, {-90, 90}},
                                              {"sun_azimuth_deg", {0, 360}, {-720, 720}},
                                              {"aerosol_optical_depth", {0.02, 0.35}, {0, 10}},
                                              {"ground_albedo", {0.06, 0.3}, {0, 1}},
                                              {"wind_speed_m_per_s", {2, 16}, {0, 100}}}};

template <class Table>
const auto& entry_named(const Table& table, std::string_view name, std::string_view what) {
  const auto found = std::ranges::find(table, name, &Table::value_type::name);
  if (found != table.end()) return *found;
  std::string names;
  for (const auto& entry : table)
    names += fmt::format("{}{}", names.empty() ? "" : ", ", entry.name);
  throw Error(fmt::format(R"({}: expected one of {}; got "{}")", what, names, printable(name)));
}

Span span_of(const SkyRanges& ranges, const std::string& name) {
  const SkyRange& range = entry_named(kSkyRanges, name, "range");
  const auto given = ranges.limits.find(name);
  if (given == ranges.limits.end()) return range.usual;
  const auto [least, most] = given->second;
  if (least >= range.allowed[0] && least <= most && most <= range.allowed[1]) return given->second;
  throw Error(fmt::format("{}: expected a least and a most from {} to {}, got {} and {}", name,
                          range.allowed[0], range.allowed[1], least, most));
}

/// The index of one of the weights, which are not all 0.
size_t draw_index(const std::vector<double>& weights, RandomSequence& random) {
  double rest = 0;
  for (const double weight : weights) rest += weight;
  rest *= random.next();
  size_t index = 0;
  while (index + 1 < weights.size() && rest >= weights[index]) rest -= weights[index++];
  return index;
}

double draw_from(Span span, RandomSequence& random) { return random.between(span[0], span[1]); }

/// Genera whose usual cover lies outside the range are drawn only if no other is left.
std::vector<double> genus_weights(const SkyRanges& ranges) {
  constexpr double kLastResort = 1e-6;
  const Span cover = span_of(ranges, "cover");
  for (const std::string& name : ranges.genera) entry_named(kGenusOdds, name, "genus");
  std::vector<double> weights;
  for (const GenusOdds& genus : kGenusOdds) {
    const bool is_named = std::ranges::count(ranges.genera, genus.name) > 0;
    const bool is_usual = genus.cover[0] <= cover[1] && genus.cover[1] >= cover[0];
    weights.push_back(is_named                 ? 1
                      : !ranges.genera.empty() ? 0
                                               : genus.weight * (is_usual ? 1 : kLastResort));
  }
  return weights;
}

int draw_layer_count(const SkyRanges& ranges, const std::vector<double>& weights,
                     RandomSequence& random) {
  std::array<int, 3> levels{};
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) levels[static_cast<size_t>(kGenusOdds[i].level)] = 1;
  }
  Span span = span_of(ranges, "layers");
  // Whoever names genera or a least cover wants clouds.
  if (!ranges.limits.contains("layers") &&
      (!ranges.genera.empty() || span_of(ranges, "cover")[0] > 0))
    span[0] = 1;
  const int most = levels[0] + levels[1] + levels[2];
  std::vector<double> odds{8, 67, 22, 3};
  for (int count = 0; count < std::ssize(odds); ++count) {
    if (count < span[0] || count > span[1] || count > most) odds[count] = 0;
  }
  if (std::ranges::max(odds) == 0) {
    throw Error(
        fmt::format("layers: expected a range with a whole number up to {}, one for each level of "
                    "the genera, got {} to {}",
                    most, span[0], span[1]));
  }
  return static_cast<int>(draw_index(odds, random));
}

std::vector<LayerDraft> draw_layers(const SkyRanges& ranges, RandomSequence& random) {
  constexpr double kUnderOthers = 0.05;  // A closed low deck would hide whatever else was drawn.
  std::vector<double> weights = genus_weights(ranges);
  const int count = draw_layer_count(ranges, weights, random);
  const Span wanted = span_of(ranges, "cover");
  for (size_t i = 0; i < weights.size(); ++i)
    weights[i] *= count > 1 && kGenusOdds[i].hides_the_rest ? kUnderOthers : 1;
  std::vector<LayerDraft> layers;
  while (std::ssize(layers) < count) {
    const GenusOdds& genus = kGenusOdds[draw_index(weights, random)];
    for (size_t i = 0; i < weights.size(); ++i)
      weights[i] *= kGenusOdds[i].level == genus.level ? 0 : 1;
    const Span both{std::max(genus.cover[0], wanted[0]), std::min(genus.cover[1], wanted[1])};
    // The items of a braced list are drawn in order.
    layers.push_back({"", std::string(genus.name), draw_from(genus.base_m, random),
                      draw_from(both[0] <= both[1] ? both : wanted, random),
                      draw_from(genus.thickness_m, random)});
  }
  std::ranges::sort(layers, {}, &LayerDraft::base_m);
  return layers;
}

}  // namespace

SkyDraft random_sky(uint32_t seed, const SkyRanges& ranges) {
  for (const auto& [name, limits] : ranges.limits) span_of(ranges, name);
  // The clouds have a sequence of their own, so that narrowing one thing leaves the others.
  RandomSequence random(seed, 0);
  RandomSequence for_clouds(seed, 1);
  const auto draw = [&](const std::string& name) {
    return draw_from(span_of(ranges, name), random);
  };
  SkyDraft sky{.seed = seed, .layers = draw_layers(ranges, for_clouds)};
  sky.sun_deg = {draw("sun_azimuth_deg"), draw("sun_elevation_deg")};
  // Clear air is commoner than thick haze.
  const Span haze = span_of(ranges, "aerosol_optical_depth");
  sky.aerosol = Aerosol{.optical_depth = std::lerp(haze[0], haze[1], square(random.next())),
                        .angstrom_exponent = random.between(0.6, 1.7),
                        .albedo = random.between(0.88, 0.99),
                        .scale_height_m = random.between(900, 1800)};
  sky.ground_albedo = draw("ground_albedo");
  sky.wind = Wind{draw("wind_speed_m_per_s"), random.between(0, 360)};
  sky.more = R"(  "camera": {"type": "fisheye"},
  "image": {"width": 512, "height": 512},
)";
  return sky;
}

}  // namespace welkin
