// What `Scene::export_clouds` writes: an OpenVDB fog volume "density", in 1/m.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "welkin/sequence.h"

namespace welkin {

struct VolumeExport {
  std::string output;  ///< A .vdb file. `####` or `%04d` stands for the frame's number.
  /// The least east, north and altitude, then the most. By default it fits clouds that end, and
  /// takes a square round the origin from those that do not.
  std::optional<std::array<double, 6>> box_m = {};
  std::optional<double> voxel_m = {};  ///< By default it follows from the box.
  /// By default all of the scene's, or only the first if the name has no room for a number.
  std::optional<FrameRange> frames = {};
  int threads = 0;  ///< 0 for one a core. The files do not depend on it.
};

}  // namespace welkin
