#include "weather/metar_sky.h"

#include <fmt/format.h>

#include "media/rain.h"
#include "weather/sky_gauge.h"

namespace welkin {
namespace {

constexpr double kUnknownBaseM = 900;
constexpr double kLowestBaseM = 15;

const MetarWeather* find_weather(const Metar& metar, std::initializer_list<const char*> codes) {
  for (const MetarWeather& weather : metar.weather) {
    const auto has = [&](const char* code) { return weather.has(code); };
    if (!weather.is_nearby && std::ranges::any_of(codes, has)) return &weather;
  }
  return nullptr;
}

/// Within the classes of FMH-1, table 8-1.
double rain_mm_per_h_of(const Metar& metar) {
  if (const MetarWeather* rain = find_weather(metar, {"RA", "GR", "GS", "PL", "UP"}))
    return std::array{1.5, 5.0, 20.0}[rain->strength + 1];
  if (const MetarWeather* drizzle = find_weather(metar, {"DZ"}))
    return std::array{0.2, 0.4, 1.0}[drizzle->strength + 1];
  return 0;
}

bool reports_anywhere(const Metar& metar, const char* code) {
  return std::ranges::any_of(metar.weather, [&](const MetarWeather& any) { return any.has(code); });
}

/// The layers from the ground up, with what the report leaves out filled in.
std::vector<MetarLayer> complete_layers(const Metar& metar) {
  std::vector<MetarLayer> layers = metar.layers;
  const auto is_storm = [](const MetarLayer& layer) { return layer.kind == "CB"; };
  if (reports_anywhere(metar, "TS") && std::ranges::none_of(layers, is_storm))
    layers.push_back({.group = "TS", .kind = "CB"});
  const MetarWeather* falling = find_weather(metar, {"RA", "DZ", "SN", "SG"});
  if (layers.empty() && !metar.states_sky && falling != nullptr)
    layers.push_back({falling->group, MetarLayer::kOvercast});
  double usual_m = kUnknownBaseM;
  for (const MetarLayer& layer : layers) {
    if (layer.base_m && *layer.base_m > 300) usual_m = std::min(usual_m, *layer.base_m);
  }
  for (MetarLayer& layer : layers) {
    if (!layer.base_m) layer.group += " (height assumed)";
    if (!layer.amount) layer.group += " (amount assumed)";
    layer.base_m = std::max(layer.base_m.value_or(layer.kind == "VV" ? 60 : usual_m), kLowestBaseM);
  }
  std::ranges::stable_sort(layers, {}, &MetarLayer::base_m);
  MetarLayer::Amount so_far = MetarLayer::kFew;
  for (MetarLayer& layer : layers)
    layer.amount = so_far = std::max(so_far, layer.amount.value_or(so_far));
  return layers;
}

/// The share of the sky that is hidden up to this layer. Layers of one amount share out its range.
double hidden_share(const std::vector<MetarLayer>& layers, const MetarLayer& layer) {
  constexpr std::array<std::array<double, 2>, 4> kOktas{
      {{0.5, 2.5}, {2.5, 4.5}, {4.5, 7.5}, {8, 8}}};
  double count = 1;
  double place = 0;
  for (const MetarLayer& other : layers) {
    if (other.amount != layer.amount) continue;
    ++count;
    if (&other <= &layer) ++place;
  }
  const auto [least, most] = kOktas[layer.amount.value_or(MetarLayer::kFew)];
  return std::lerp(least, most, place / count) / 8;
}

LayerDraft storm_cloud(const Metar& metar, const MetarLayer& layer) {
  const bool is_here = find_weather(metar, {"TS"}) != nullptr;
  return {.note = layer.group + ": one storm, whose place to the north is assumed.",
          .genus = "cumulonimbus",
          .base_m = layer.base_m.value_or(0),
          .rain_mm_per_h = std::max(rain_mm_per_h_of(metar), 15.0),
          .is_single = true,
          .more = fmt::format(R"(, "at": {{"azimuth_deg": 10, "distance_m": {}}})",
                              is_here ? 18000 : 32000)};
}

LayerDraft layer_draft(const MetarLayer& layer, double hidden) {
  const double base_m = layer.base_m.value_or(0);
  LayerDraft draft{
      fmt::format("{}: {:.1f} oktas up to here, as seen from the ground.", layer.group, 8 * hidden),
      genus_at(base_m, hidden), base_m};
  if (layer.kind == "TCU" && hidden < 1) draft.genus = "congestus";
  if (layer.kind == "VV") draft.genus = "stratus";
  // At their usual depths, these would not hide as much of the sky as they cover.
  if (draft.genus == "cirrus") draft.extinction_per_m = 0.025;
  if (draft.genus == "cirrostratus") draft.extinction_per_m = 0.0035;
  return draft;
}

void add_precipitation(const Metar& metar, LayerDraft& layer, bool is_closed) {
  const double mm_per_h = rain_mm_per_h_of(metar);
  const bool is_steady =
      !reports_anywhere(metar, "SH") && find_weather(metar, {"RA", "SN"}) != nullptr;
  if (is_closed && is_steady) {
    layer.genus = "nimbostratus";
    layer.extinction_per_m.reset();
  }
  if (mm_per_h > 0 || layer.genus == "nimbostratus") layer.rain_mm_per_h = mm_per_h;
}

void add_layers(const Metar& metar, SkyDraft& sky) {
  constexpr double kHighestRainM = 3000;
  constexpr double kLeastCover = 0.02;
  const std::vector<MetarLayer> layers = complete_layers(metar);
  SkyGauge gauge;
  double hidden_below = 0;
  std::optional<size_t> wettest;
  bool has_storm = false;
  for (const MetarLayer& layer : layers) {
    if (layer.kind == "CB" && !std::exchange(has_storm, true))
      sky.layers.push_back(storm_cloud(metar, layer));
    const double hidden = hidden_share(layers, layer);
    if (hidden_below == 1 && !layer.kind.empty()) continue;
    LayerDraft& draft = sky.layers.emplace_back(layer_draft(layer, hidden));
    const auto miss = [&](double cover) {
      draft.cover = cover;
      return gauge.cloud_cover(sky) - hidden;
    };
    const double gap = 1 - hidden_below;
    draft.cover = hidden == 1
                      ? 1
                      : fit_rising(miss, std::max((hidden - hidden_below) / gap, kLeastCover),
                                   kLeastCover, 1, 1.2 * gap, 0.025);
    if (hidden_below < 1 && (!wettest || draft.base_m < kHighestRainM))
      wettest = sky.layers.size() - 1;
    hidden_below = hidden;
  }
  // Under a broken sky, the storm sheds all the rain.
  if (wettest && (!has_storm || hidden_below == 1))
    add_precipitation(metar, sky.layers[*wettest], sky.layers[*wettest].cover == 1);
}

void add_obscuration(const Metar& metar, SkyDraft& sky) {
  constexpr double kLeastVisibilityM = 25;
  if (!metar.visibility_m) return;
  const double visibility_m = std::max(*metar.visibility_m, kLeastVisibilityM);
  const bool is_dust = find_weather(metar, {"DU", "SA", "DS", "SS", "VA"}) != nullptr;
  const bool is_smoke = find_weather(metar, {"FU"}) != nullptr;
  const bool is_haze = find_weather(metar, {"HZ"}) != nullptr;
  const bool is_dry = is_dust || is_smoke || is_haze;
  if (visibility_m < 1000 && !is_dry) {
    // Fog reaches up to a closed sky. Under any other it is shallow, since the sky is seen.
    const bool is_closed = !sky.layers.empty() && sky.layers[0].cover == 1;
    const double height_m = is_closed          ? std::clamp(2 * sky.layers[0].base_m, 100.0, 1000.0)
                            : metar.states_sky ? std::max(visibility_m / 80, 4.0)
                                               : 150;
    sky.fog = Fog{visibility_m, height_m};
    sky.notes.emplace_back("The fog's height is assumed.");
    return;
  }
  Aerosol aerosol;
  if (is_dust) {
    aerosol = {.angstrom_exponent = 0.2, .albedo = 0.88};
  } else if (is_smoke) {
    aerosol = {.angstrom_exponent = 1.8, .albedo = 0.88};
  } else if (!is_haze && (!metar.weather.empty() || visibility_m < 5000)) {
    aerosol = {.angstrom_exponent = 0.3, .albedo = 1, .scale_height_m = 300};
  }
  const double per_m =
      haze_extinction_per_m(visibility_m) - rain_extinction_per_m(rain_mm_per_h_of(metar));
  // Murk as thick as this does not reach as high as haze.
  constexpr double kDeepestHaze = 2.5;
  if (per_m * aerosol.scale_height_m < Aerosol().optical_depth)
    aerosol.scale_height_m = Aerosol().scale_height_m;
  if (per_m * aerosol.scale_height_m < Aerosol().optical_depth) return;
  aerosol.scale_height_m = std::clamp(kDeepestHaze / per_m, 50.0, aerosol.scale_height_m);
  aerosol.optical_depth = per_m * aerosol.scale_height_m;
  sky.aerosol = aerosol;
  sky.notes.push_back(
      fmt::format("The aerosol gives a visibility of {:.0f} m. Its height and colour are assumed.",
                  visibility_m));
}

}  // namespace

SkyDraft sky_of(const Metar& metar) {
  SkyDraft sky{.notes = {metar.body}, .wind = metar.wind};
  add_layers(metar, sky);
  if (sky.layers.empty()) {
    sky.notes.emplace_back(metar.states_sky
                               ? "It reports no low cloud, and none is assumed higher up."
                               : "It does not tell of clouds, and none are assumed.");
  } else {
    sky.notes.emplace_back("Heights are above the station. Genera follow from height and amount.");
  }
  add_obscuration(metar, sky);
  if (find_weather(metar, {"SN", "SG"}) != nullptr)
    sky.notes.emplace_back("Snow shows only in the visibility.");
  return sky;
}

}  // namespace welkin
