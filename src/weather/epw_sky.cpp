// An hour's direct light is a mean, which no one picture of broken cloud has. So the sun stands in
// a gap, and a high veil dims it to that mean.
#include "weather/epw_sky.h"

#include <fmt/format.h>

#include "weather/sky_gauge.h"

namespace welkin {
namespace {

constexpr double kVeilBaseM = 9000;
constexpr double kVeilThicknessM = 500;
constexpr double kLightTolerance = 0.025;  // Of the logarithm. About a sunlit draft's noise.

/// On a level surface.
struct LevelLight {
  double direct = 0;
  double diffuse = 0;
  bool is_lux = true;

  [[nodiscard]] double global() const { return direct + diffuse; }
};

double sun_rise_of(const RenderedFrame& frame) { return std::max(frame.sun_direction.z, 0.0); }

LevelLight level_light(const RenderedFrame& frame, bool is_lux) {
  const MeasuredLight light = frame.light.value_or(MeasuredLight());
  if (is_lux) return {luminance(light.sun_lux) * sun_rise_of(frame), light.sky_lux};
  return {light.irradiance.direct_horizontal, light.irradiance.diffuse_horizontal, false};
}

/// The path through a thin shell at this altitude, over its thickness.
double air_mass(double sun_rise, double altitude_m) {
  return 1 / complement(complement(sun_rise) * kEarthRadiusM / (kEarthRadiusM + altitude_m));
}

bool trusts_illuminance(EpwHour& hour) {
  constexpr double kLeastEfficacy = 40, kMostEfficacy = 250;  // Daylight has 90 to 140 lm/W.
  const double lux = hour.illuminance.global_horizontal.value_or(0);
  const double watts = hour.radiation.global_horizontal.value_or(0);
  if (lux == 0 || watts < 20) return lux > 0;
  if (lux > kLeastEfficacy * watts && lux < kMostEfficacy * watts) return true;
  hour.warnings.push_back(fmt::format("{}: {} lux cannot come with {} W/m2; took the radiation",
                                      hour.source, lux, watts));
  return false;
}

std::optional<LevelLight> wanted_light(EpwHour& hour, double sun_rise) {
  const bool is_lux = trusts_illuminance(hour);
  const auto [given, normal, diffuse] = is_lux ? hour.illuminance : hour.radiation;
  const double direct = normal.value_or(0) * sun_rise;
  const double global = given.value_or(normal && diffuse ? direct + *diffuse : 0);
  if (global <= 0) return {};
  if (normal && diffuse &&
      std::abs(direct + *diffuse - global) > 0.1 * global + (is_lux ? 1000 : 10)) {
    hour.warnings.push_back(fmt::format(
        "{}: direct and diffuse light sum to {:.0f}, but the global is {:.0f}; trusted the global",
        hour.source, direct + *diffuse, global));
  }
  // With neither part, the cover tells how much is diffuse.
  const double guess =
      normal ? global - direct : global * std::lerp(0.2, 1.0, hour.opaque_cover.value_or(0.5));
  const double scattered = std::clamp(diffuse.value_or(guess), 0.05 * global, global);
  return LevelLight{global - scattered, scattered, is_lux};
}

SkyDraft cloudless_sky(const EpwHour& hour) {
  constexpr double kUsualAerosol = 0.1;
  constexpr double kFurthestReportedM = 16e3;  // Ten miles, which many stations do not exceed.
  constexpr double kSnowAlbedo = 0.6;
  Aerosol aerosol{.optical_depth = hour.aerosol_depth.value_or(kUsualAerosol)};
  SkyDraft sky{.notes = {fmt::format("{}, from {}", hour.city, printable(hour.source, 200)),
                         "The sun is that of the middle of the row's hour."},
               .time = hour.time,
               .latitude_deg = hour.latitude_deg,
               .longitude_deg = hour.longitude_deg,
               .air_density = std::exp(-hour.elevation_m / kAirScaleHeightM),
               .wind = hour.wind};
  if (!hour.aerosol_depth) sky.notes.emplace_back("The row has no aerosol, so that is assumed.");
  if (hour.has_snow) sky.ground_albedo = kSnowAlbedo;
  const double visibility_m = hour.visibility_m.value_or(kFurthestReportedM);
  if (visibility_m < 1000) {
    sky.fog = Fog{std::max(visibility_m, 25.0), std::max(visibility_m / 10, 5.0)};
  } else if (visibility_m < kFurthestReportedM) {
    aerosol.scale_height_m =
        std::clamp(aerosol.optical_depth / haze_extinction_per_m(visibility_m), 100.0, 3000.0);
    aerosol.optical_depth = aerosol.scale_height_m * haze_extinction_per_m(visibility_m);
  }
  sky.aerosol = aerosol;
  return sky;
}

LayerDraft main_layer(const EpwHour& hour, double cover) {
  constexpr double kUsualBaseM = 1200;
  // A ceiling higher than this is thin cloud, under which the opaque part lies.
  const bool has_ceiling = hour.ceiling_m.value_or(kVeilBaseM) < 6000;
  const double base_m = has_ceiling ? std::max(hour.ceiling_m.value_or(0), 30.0) : kUsualBaseM;
  LayerDraft layer{has_ceiling ? "At the row's ceiling." : "Its height is assumed.",
                   genus_at(base_m, cover), base_m, cover};
  if (layer.genus == "altostratus") layer.genus = "stratus";  // Droplets, which can be any depth.
  // An observer also sees the sides of heaps.
  if (layer.genus == "cumulus") layer.cover = 0.6 * cover;
  return layer;
}

void add_reported_clouds(const EpwHour& hour, SkyDraft& sky) {
  const double total = hour.total_cover.value_or(hour.opaque_cover.value_or(0));
  const double opaque = hour.opaque_cover.value_or(total);
  if (opaque > 0) sky.layers.push_back(main_layer(hour, opaque));
  if (total > opaque)
    sky.layers.push_back(
        {"The thin part of the cover.", "cirrus", kVeilBaseM, (total - opaque) / (1 - opaque)});
}

/// A closed deck, as deep as the global light asks.
void fit_deck(const EpwHour& hour, LevelLight wanted, LevelLight clear, SkyGauge& gauge,
              SkyDraft& sky) {
  LayerDraft& deck = sky.layers.emplace_back(main_layer(hour, 1));
  deck.note += " Its extinction is fitted to the row's light.";
  const auto set = [&](double thinness) { deck.extinction_per_m = std::exp(-thinness); };
  const auto miss = [&](double thinness, const char* quality = "draft") {
    set(thinness);
    return std::log((level_light(gauge.render(sky, quality), wanted.is_lux).global() + 1e-9) /
                    wanted.global());
  };
  // Two streams pass 1 / (1 + 0.11 depth), and a deck has about 300 m of its densest cloud.
  const double depth = std::clamp((0.9 * clear.global() / wanted.global() - 1) / 0.11, 3.0, 300.0);
  constexpr double kSlope = 0.55;
  const double thinnest = -std::log(0.002);
  const double rough =
      fit_rising(miss, -std::log(depth / 300), 0, thinnest, kSlope, kLightTolerance);
  // Few of a draft's paths get through a deck, so it can be a tenth out.
  set(std::clamp(rough - miss(rough, "standard") / kSlope, 0.0, thinnest));
}

/// Skies with one direct light, from the darkest at a brightness of -1 to the brightest at 2. Up to
/// 1, the veil and the haze absorb less. From there, the clouds spread and thin.
SkyDraft sunlit_sky(const EpwHour& hour, SkyDraft sky, double cover, double veil_depth,
                    double brightness) {
  constexpr double kBrightestCover = 0.9;
  constexpr double kBrightestPerM = 0.015;
  const double spread = std::max(brightness - 1, 0.0);
  sky.aerosol = sky.aerosol.value_or(Aerosol());
  sky.aerosol->albedo = std::min(Aerosol().albedo + 0.2 * (brightness - 1), 1.0);
  LayerDraft layer = main_layer(hour, std::min(cover, kBrightestCover));
  layer.note += " The sun stands in a gap.";
  layer.more =
      fmt::format(R"(, "regions": [{{"toward": "sun", "radius_m": {}, "cover": 0}}])", 500);
  if (spread > 0) {
    const double usual_per_m = layer.genus == "cumulus"         ? 0.12
                               : layer.genus == "stratocumulus" ? 0.06
                                                                : 0.03;
    layer.extinction_per_m =
        usual_per_m * std::pow(kBrightestPerM / usual_per_m, std::min(2 * spread, 1.0));
    layer.cover = std::lerp(layer.cover.value_or(0), kBrightestCover, square(spread));
  }
  if (brightness < 0) layer.cover = layer.cover.value_or(0) * (1 + brightness / 2);
  if (layer.cover > 0.01) sky.layers.push_back(layer);
  if (veil_depth == 0) return sky;
  sky.layers.push_back(
      {.note = "Dims the sun to the hour's mean. What it absorbs stands for passing clouds.",
       .genus = "uniform",
       .base_m = kVeilBaseM,
       .thickness_m = kVeilThicknessM,
       .extinction_per_m = veil_depth / kVeilThicknessM,
       .more = fmt::format(R"(, "albedo": {:.2f}, "phase": {{"type": "hg", "g": 0.75}})",
                           std::clamp(brightness, 0.0, 1.0))});
  return sky;
}

void fit_sunlit(const EpwHour& hour, LevelLight wanted, LevelLight clear, double sun_rise,
                SkyGauge& gauge, SkyDraft& sky) {
  constexpr double kClearestAerosol = 0.01;
  const double guessed_cover =
      std::clamp(1.1 * (wanted.diffuse / wanted.global() - 0.25), 0.0, 1.0);
  const double cover = hour.opaque_cover.value_or(hour.total_cover.value_or(guessed_cover));
  const double slant_depth = std::log((clear.direct + 1e-9) / wanted.direct);
  double veil_depth = slant_depth / air_mass(sun_rise, kVeilBaseM);
  if (slant_depth < 0 || hour.total_cover.value_or(cover) == 0) {
    Aerosol aerosol = sky.aerosol.value_or(Aerosol());
    // Longer waves, which radiation includes, pass haze more easily.
    const double change = slant_depth / air_mass(sun_rise, aerosol.scale_height_m);
    const double depth = std::clamp(aerosol.optical_depth + change, kClearestAerosol, 5.0);
    aerosol.scale_height_m =
        std::clamp(aerosol.scale_height_m * (hour.visibility_m ? depth / aerosol.optical_depth : 1),
                   100.0, 3000.0);
    sky.notes.push_back(fmt::format("The aerosol is fitted to the direct light, from {:.3f}.",
                                    aerosol.optical_depth));
    aerosol.optical_depth = depth;
    sky.aerosol = aerosol;
    veil_depth = 0;
  }
  const auto miss = [&](double brightness) {
    const LevelLight light = level_light(
        gauge.render(sunlit_sky(hour, sky, cover, veil_depth, brightness)), wanted.is_lux);
    // Where the direct light cannot be reached, the diffuse makes up for half of it.
    return std::log(
        (light.diffuse + 1e-9) /
        std::max(wanted.diffuse + (wanted.direct - light.direct) / 2, wanted.diffuse / 2));
  };
  sky = sunlit_sky(hour, sky, cover, veil_depth,
                   fit_rising(miss, 0.9, -1, 2, 0.6, 1.5 * kLightTolerance));
}

}  // namespace

SkyDraft sky_of(EpwHour& hour) {
  constexpr double kLowestSunRise = 0.02;
  constexpr double kLeastDirectShare = 0.06;
  SkyDraft sky = cloudless_sky(hour);
  SkyGauge gauge;
  const RenderedFrame cloudless = gauge.render(sky);
  const double sun_rise = sun_rise_of(cloudless);
  const std::optional<LevelLight> wanted =
      sun_rise > kLowestSunRise ? wanted_light(hour, sun_rise) : std::nullopt;
  if (!wanted) {
    sky.notes.emplace_back(
        "There is no daylight to fit, so the clouds follow the row's cover alone.");
    add_reported_clouds(hour, sky);
    return sky;
  }
  const LevelLight clear = level_light(cloudless, wanted->is_lux);
  if (wanted->direct < kLeastDirectShare * wanted->global() && hour.total_cover.value_or(1) > 0.5) {
    fit_deck(hour, *wanted, clear, gauge, sky);
  } else {
    LevelLight sunlit = *wanted;
    sunlit.direct = std::max(sunlit.direct, 0.01 * sunlit.diffuse);
    fit_sunlit(hour, sunlit, clear, sun_rise, gauge, sky);
  }
  const LevelLight light = level_light(gauge.render(sky), wanted->is_lux);
  const std::string figures = fmt::format(
      "global {:.0f} and diffuse {:.0f} {}, for the row's {:.0f} and {:.0f}", light.global(),
      light.diffuse, light.is_lux ? "lux" : "W/m2", wanted->global(), wanted->diffuse);
  sky.notes.push_back("A draft has " + figures + ".");
  if (std::abs(light.global() / wanted->global() - 1) > 0.2)
    hour.warnings.push_back(fmt::format("{}: the nearest sky has {}", hour.source, figures));
  return sky;
}

}  // namespace welkin
