#include "weather/sky_draft.h"

#include <fmt/format.h>

namespace welkin {
namespace {

/// To four digits, or to a whole number from 1000 up.
double rounded(double value) {
  if (value == 0 || std::abs(value) >= 1000) return std::round(value);
  const double scale = std::pow(10, 3 - std::floor(std::log10(std::abs(value))));
  return std::round(value * scale) / scale;
}

std::string member(std::string_view key, std::optional<double> value) {
  return value ? fmt::format(R"(, "{}": {})", key, rounded(*value)) : "";
}

std::string layer_text(const LayerDraft& layer) {
  return fmt::format(R"({}    {{"type": "{}", "genus": "{}"{}{}{}{}{}{}}})",
                     layer.note.empty() ? "" : "    // " + layer.note + "\n",
                     layer.is_single ? "cloud" : "volumetric", layer.genus,
                     member("cover", layer.cover), member("base_m", std::round(layer.base_m)),
                     member("thickness_m", layer.thickness_m),
                     member("extinction_per_m", layer.extinction_per_m),
                     member("rain_mm_per_h", layer.rain_mm_per_h), layer.more);
}

}  // namespace

std::string SkyDraft::text() const {
  std::string text;
  for (const std::string& note : notes) text += "// " + note + "\n";
  text += "{\n  \"version\": 1,\n";
  if (seed) text += fmt::format("  \"seed\": {},\n", *seed);
  text += more;
  std::string sun = time ? fmt::format(R"(, "time": "{}")", *time) : "";
  if (sun_deg) sun += member("azimuth_deg", (*sun_deg)[0]) + member("elevation_deg", (*sun_deg)[1]);
  if (latitude_deg) sun += fmt::format(R"(, "latitude_deg": {})", *latitude_deg);
  if (longitude_deg) sun += fmt::format(R"(, "longitude_deg": {})", *longitude_deg);
  if (!sun.empty()) text += fmt::format("  \"sun\": {{{}}},\n", sun.substr(2));
  text += R"(  "sky": {"type": "physical")" + member("air_density", air_density);
  if (aerosol) {
    text += fmt::format(
        ",\n          \"aerosol\": {{\"optical_depth\": {}{}{}{}}}",
        rounded(aerosol->optical_depth), member("angstrom_exponent", aerosol->angstrom_exponent),
        member("albedo", aerosol->albedo), member("scale_height_m", aerosol->scale_height_m));
  }
  if (fog) {
    text += fmt::format(",\n          \"fog\": {{\"visibility_m\": {}{}}}",
                        rounded(fog->visibility_m), member("height_m", fog->height_m));
  }
  text += "},\n";
  if (ground_albedo)
    text += R"(  "ground": {"type": "diffuse")" + member("albedo", ground_albedo) + "},\n";
  if (wind) {
    text += fmt::format("  \"wind\": {{\"speed_m_per_s\": {}{}}},\n", rounded(wind->speed_m_per_s),
                        member("from_azimuth_deg", wind->from_azimuth_deg));
  }
  text += R"(  "clouds": [)";
  for (const LayerDraft& layer : layers)
    text += (&layer == layers.data() ? "\n" : ",\n") + layer_text(layer);
  return text + (layers.empty() ? "]\n}\n" : "\n  ]\n}\n");
}

double haze_extinction_per_m(double visibility_m) {
  return std::max(-std::log(0.05) / visibility_m - air_scattering_per_m()[kGreenBand], 0.0);
}

std::string genus_at(double base_m, double cover) {
  const bool is_sheet = cover > 0.56;
  const bool is_closed = cover > 0.95;
  if (base_m < (is_sheet ? 400 : 200)) return "stratus";
  if (base_m < 2000) return is_sheet ? "stratocumulus" : "cumulus";
  if (base_m < 6000) return is_closed ? "altostratus" : "altocumulus";
  return is_sheet ? "cirrostratus" : "cirrus";
}

std::string printable(std::string_view text, size_t most) {
  std::string safe;
  for (const char c : text.substr(0, most)) safe += c >= ' ' && c <= '~' ? c : '?';
  return text.size() > most ? safe + "..." : safe;
}

}  // namespace welkin
