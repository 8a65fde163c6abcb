// Random skies, one at a time or by the thousand with their labels.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "welkin/welkin.h"

namespace welkin {

/// What a random sky may be. docs/python.md has the defaults.
struct SkyRanges {
  std::vector<std::string> genera = {};  ///< Empty for all.
  /// The least and the most of any of: layers, cover, sun_elevation_deg, sun_azimuth_deg,
  /// aerosol_optical_depth, ground_albedo and wind_speed_m_per_s.
  std::map<std::string, std::array<double, 2>> limits = {};
};

/// The text of a scene file, which depends on these alone. Its camera is a fisheye.
std::string random_scene(uint32_t seed, const SkyRanges& ranges = {});

struct Dataset {
  static constexpr int kMostSkies = 1000000;

  std::filesystem::path folder;
  int count = 100;
  uint32_t seed = 0;  ///< Data sets of different seeds share no skies, but by chance.
  SkyRanges ranges = {};
  std::vector<std::string> overrides = {};  ///< For every scene, as for `--set`.
  SceneOptions framing = {};
  std::string format = "png";  ///< Of the pictures: png, jpg, exr or hdr.
  std::vector<std::string> passes = {"layer", "opacity"};
};

/// Does all that `welkin dataset` does. `options.report` is not used: each sky has its own.
void write_dataset(const Dataset& dataset, const BatchOptions& options = {},
                   const Listener& listener = {});

}  // namespace welkin
