// Scenes from real weather.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace welkin {

struct WeatherScene {
  std::string text;  ///< A scene file, with comments on what was assumed.
  std::vector<std::string> warnings;
};

/// What a METAR does not say. With all three, the sun is that of the report's time.
struct MetarPlace {
  std::optional<double> latitude_deg = {};
  std::optional<double> longitude_deg = {};
  std::optional<std::string> month = {};  ///< YYYY-MM.
};

/// These two fit the clouds by rendering them, which takes a few seconds. 0 threads is one a core.
WeatherScene scene_from_metar(const std::string& report, const MetarPlace& place = {},
                              int threads = 0);

/// `time` is MM-DDTHH:MM, in the file's local standard time.
WeatherScene scene_from_epw(const std::filesystem::path& file, const std::string& time,
                            int threads = 0);

}  // namespace welkin
