// A station's report of the present weather (FMH-1, chapter 12; WMO code FM 15).
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/wind.h"

namespace welkin {

/// What is unknown in the report is empty here.
struct MetarLayer {
  enum Amount : uint8_t { kFew, kScattered, kBroken, kOvercast };

  std::string group;
  std::optional<Amount> amount = {};  ///< With the layers below.
  std::optional<double> base_m = {};
  std::string kind = {};  ///< "CB", "TCU", or "VV" for a sky that is hidden.
};

/// Such as -SHRA.
struct MetarWeather {
  std::string group;
  int strength = 0;  ///< -1 is light and 1 heavy.
  bool is_nearby = false;
  std::vector<std::string> codes = {};  ///< Of two letters each.

  [[nodiscard]] bool has(const std::string& code) const;
};

struct Metar {
  std::string body;  ///< Without trends and remarks.
  int day = 0, hour = 0, minute = 0;
  std::optional<Wind> wind = {};
  std::optional<double> visibility_m = {};  ///< Empty also at the top of its scale.
  std::vector<MetarWeather> weather = {};
  std::vector<MetarLayer> layers = {};
  bool states_sky = false;
  std::vector<std::string> warnings = {};
};

/// Throws `Error` if the text is no report.
Metar parse_metar(const std::string& text);

}  // namespace welkin
