// The keys of the sun, the sky and the ground.
#pragma once

#include "scene/settings.h"
#include "scene/struct_codecs.h"

namespace welkin {

/// The brightest colour that a scene may state; it fits a half float.
inline constexpr double kBrightestColor = 1000;

template <>
struct Description<Sun> {
  static void describe(auto& field, Sun& sun) {
    field("time", sun.time,
          {.doc = "ISO 8601 with a UTC offset, as in `2026-06-21T18:30:00+02:00`, in place of the "
                  "angles. It places the moon and stars too.",
           .replaces = "elevation_deg"});
    field("latitude_deg", sun.latitude_deg, {"The place, north of the equator.", -90, 90});
    field("longitude_deg", sun.longitude_deg, {"The place, east of Greenwich.", -360, 360});
    if (!sun.time) {
      field("azimuth_deg", sun.azimuth_deg, {"Clockwise from north.", -720, 720});
      field("elevation_deg", sun.elevation_deg, {"Above the level, before refraction.", -90, 90});
    }
    field("disc", sun.disc, {"Draw the disc. The rest of the picture is the same without it."});
    field("refraction", sun.refraction, {"Let the air lift and flatten a low sun."});
    field("illuminance_lux", sun.illuminance_lux, {"Above the air, at 1 AU.", 0, 1e9});
  }
};

template <>
struct Description<Moon> {
  static void describe(auto& field, Moon& moon) {
    field("azimuth_deg", moon.azimuth_deg,
          {"Give both angles to place it by hand. Its phase follows from the sun's place.", -720,
           720});
    field("elevation_deg", moon.elevation_deg, {"Before refraction.", -90, 90});
    field("brightness", moon.brightness, {"1 is the real moon, and 0 leaves it out.", 0, 1e4});
    field("disc", moon.disc, {"Draw the disc."});
  }
};

template <>
struct Names<Conditions> {
  static constexpr std::array kNames{"alpine", "clear", "average", "urban", "hazy"};
};

template <>
struct Names<AirProfile> {
  static constexpr std::array kNames{"standard", "exponential"};
};

template <>
struct Description<Fog> {
  static void describe(auto& field, Fog& fog) {
    field("visibility_m", fog.visibility_m, {"At the ground.", 5, 1e6});
    field("height_m", fog.height_m, {"It thins steadily to nothing here.", 1, 3000});
  }
};

template <>
struct Description<Aerosol> {
  static void describe(auto& field, Aerosol& aerosol) {
    field("optical_depth", aerosol.optical_depth,
          {"Vertical, at 550 nm: 0.02 is alpine air, 0.3 is hazy.", 0, 10});
    field("angstrom_exponent", aerosol.angstrom_exponent,
          {"How fast that falls with wavelength: 0 for grey mist, 2 for smoke.", -1, 4});
    field("albedo", aerosol.albedo, {"The share of the stopped light that is scattered.", 0, 1});
    field("asymmetry", aerosol.asymmetry,
          {"The Cornette-Shanks g. Higher gives a tighter glow round the sun.", -0.5, 0.95});
    field("scale_height_m", aerosol.scale_height_m,
          {"The height over which it thins by a factor of e.", 50, 20000});
  }
};

template <>
struct Description<Air> {
  static constexpr std::string_view kType = "physical";
  static void describe(auto& field, Air& air) {
    field("air_density", air.air_density, {"1 is real air.", 0, 10});
    field(
        "air_profile", air.air_profile,
        {"How it thins with height: as real air does, or by e every 8 km, as in most renderers."});
    field("ozone_du", air.ozone_du, {"Ozone in Dobson units. It keeps twilight blue.", 0, 3000});
    const auto before = air.conditions;
    field("conditions", air.conditions, {"Sets the defaults of `aerosol`: see atmosphere.md."});
    if (air.conditions && air.conditions != before) air.aerosol = usual_aerosol(*air.conditions);
    field("aerosol", air.aerosol, {"Haze and dust."});
    field("fog", air.fog, {"Ground fog. There is none unless this is given."});
    field("airglow", air.airglow, {"The night air's own light; 1 is a dark site.", 0, 1e4});
    field("stars", air.stars,
          {"Their brightness; 0 leaves them out. They are random, and no catalogue.", 0, 1e4});
  }
};

template <>
struct Description<ColorSky> {
  static constexpr std::string_view kType = "color";
  static void describe(auto& field, ColorSky& sky) {
    field("color", sky.color, {"The whole sky's colour.", 0, kBrightestColor});
  }
};

template <>
struct Description<GradientSky> {
  static constexpr std::string_view kType = "gradient";
  static void describe(auto& field, GradientSky& sky) {
    field(
        "stops", sky.stops,
        {"Positions are linear in angle: 0 is the horizon, 0.5 is 45 degrees up and 1 the zenith. "
         "In a flat view, 0 is the bottom and 1 the top. Colours blend in linear light.",
         0, kBrightestColor});
  }
};

template <>
struct Description<CieSky> {
  static constexpr std::string_view kType = "cie";
  static void describe(auto& field, CieSky& sky) {
    field("number", sky.number,
          {"Of the general sky in ISO 15469: 1 is overcast, 5 uniform and 12 clear.", 1,
           CieSky::kCount});
    field("illuminance_lux", sky.illuminance_lux, {"From the sky, on a level surface.", 0, 1e6});
  }
};

template <>
struct Description<TransparentSky> {
  static constexpr std::string_view kType = "transparent";
  static void describe(auto& field, TransparentSky& sky) {
    field("ambient", sky.ambient,
          {"The unseen light that fills the shadows of 3-D clouds.", 0, kBrightestColor});
  }
};

template <>
struct Codec<Albedo> {
  using Curve = std::vector<Stop<double>>;

  static void read(const Place& place, const Key& key, Albedo& albedo) {
    const Json& value = place.value;
    if (value.is_array() && !value.empty() && value[0].is_array()) {
      Codec<Curve>::read(place, key, albedo.emplace<Curve>());
    } else if (value.is_array() || value.is_string()) {
      Codec<Rgb>::read(place, key, albedo.emplace<Rgb>());
    } else {
      Codec<double>::read(place, key, albedo.emplace<double>());
    }
  }
  static OrderedJson write(const Albedo& albedo) {
    return std::visit([]<class T>(const T& value) { return Codec<T>::write(value); }, albedo);
  }
  static OrderedJson schema(const Key& key, const Albedo& /*defaults*/, const Json& root) {
    return {{"$comment", "0 to 1, a colour, or [[nm, value], ...]"},
            {"anyOf",
             {number_schema(key, false), Codec<Rgb>::schema(key, {}, root),
              Codec<Curve>::schema(key, {}, root)}}};
  }
};

template <>
struct Description<DiffuseGround> {
  static constexpr std::string_view kType = "diffuse";
  static void describe(auto& field, DiffuseGround& ground) {
    field("albedo", ground.albedo,
          {.doc = "The share of light that it reflects.", .min = 0, .max = 1, .most = 4096});
  }
};

}  // namespace welkin
