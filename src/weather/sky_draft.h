// A scene in the terms of a weather report, and its text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "atmosphere/air_medium.h"
#include "core/wind.h"

namespace welkin {

struct LayerDraft {
  std::string note;
  std::string genus;
  double base_m = 0;
  std::optional<double> cover = {};
  std::optional<double> thickness_m = {};
  std::optional<double> extinction_per_m = {};
  std::optional<double> rain_mm_per_h = {};
  bool is_single = false;  ///< One `cloud`, and not a layer.
  std::string more = {};   ///< Further members, each after a comma.
};

struct SkyDraft {
  std::vector<std::string> notes = {};
  std::optional<uint32_t> seed = {};
  std::optional<std::array<double, 2>> sun_deg = {};  ///< Azimuth and elevation.
  std::optional<std::string> time = {};
  std::optional<double> latitude_deg = {};
  std::optional<double> longitude_deg = {};
  std::optional<double> air_density = {};
  std::optional<Aerosol> aerosol = {};
  std::optional<Fog> fog = {};
  std::optional<double> ground_albedo = {};
  std::optional<Wind> wind = {};
  std::vector<LayerDraft> layers = {};
  std::string more = {};  ///< Further lines, each with its comma.

  [[nodiscard]] std::string text() const;
};

/// What haze must add to clear air for this visibility, which is where contrast falls to 5% (WMO).
double haze_extinction_per_m(double visibility_m);

/// The usual genus of a layer with this base that hides this share of the sky.
std::string genus_at(double base_m, double cover);

/// Text of others, cut short and made safe for one line of a comment or a message.
std::string printable(std::string_view text, size_t most = 40);

}  // namespace welkin
