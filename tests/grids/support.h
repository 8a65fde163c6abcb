#pragma once

#include <fmt/format.h>

#include "media/march.h"
#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {

/// One that files/make.py wrote.
inline std::string grid_fixture(const std::string& name) {
  return WELKIN_SOURCE_DIR "/tests/grids/files/" + name + ".vdb";
}

/// `keys` follow the file, each after a comma.
inline std::string grid_layer(const std::string& file, const std::string& keys = "") {
  return fmt::format(R"({{"type": "grid", "file": "{}"{}}})", file, keys);
}

/// On a planet so large that its map is flat.
inline Medium medium_of_layer(const std::string& layer) {
  Medium medium = world_of(settings_of(R"({"quality": "reference"})", {"clouds=[" + layer + "]"}))
                      .bodies[0]
                      .medium;
  medium.bounds.planet_radius_m = 1e11;
  medium.bounds.box.reset();
  return medium;
}

inline double depth_along(const Medium& medium, Vec3 from_m, Vec3 direction, float length_m = kFarM,
                          float footprint_m = 0) {
  RaySegments segments;
  segments.add(from_m, direction, 1e6F);
  segments.end_m[0] = length_m;
  segments.footprint_m[0] = footprint_m;
  march(medium, static_cast<float>(medium.extinction_per_m), {}, segments);
  return segments.depth[0];
}

}  // namespace welkin::test
