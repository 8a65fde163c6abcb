// One hour of an EnergyPlus weather file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/wind.h"

namespace welkin {

/// In lux or in W/m2.
struct Daylight {
  std::optional<double> global_horizontal = {};
  std::optional<double> direct_normal = {};
  std::optional<double> diffuse_horizontal = {};
};

/// What is missing in the file is empty here.
struct EpwHour {
  std::string source;  ///< The file and the line.
  std::string city;
  double latitude_deg = 0;
  double longitude_deg = 0;
  double elevation_m = 0;
  std::string time = {};  ///< The middle of the hour, in ISO 8601.
  Daylight radiation = {};
  Daylight illuminance = {};
  std::optional<Wind> wind = {};
  std::optional<double> total_cover = {};  ///< From 0 to 1.
  std::optional<double> opaque_cover = {};
  std::optional<double> visibility_m = {};
  std::optional<double> ceiling_m = {};
  std::optional<double> aerosol_depth = {};
  bool has_snow = false;
  std::vector<std::string> warnings = {};
};

/// The row whose hour holds `time`, which is MM-DDTHH:MM. Throws `Error`.
EpwHour read_epw_hour(const std::filesystem::path& path, const std::string& time);

}  // namespace welkin
