// The fog volumes of one name in a file, ready to render.
#pragma once

#include <filesystem>
#include <string>

#include "core/math.h"
#include "media/grids/bricks.h"

namespace welkin {

/// One grid, with its levels of detail.
struct GridPyramid {
  GridPyramid(const GridHeader& of, Leaves leaves);

  GridHeader header;
  float most = 0;            ///< What the bricks' densities are shares of.
  float usual = 0;           ///< The mean value, weighted by itself.
  std::vector<Bricks> fine;  ///< The voxels of level n are 2^n of the file's wide.
  /// The same from level 1 on, blurred so that the creases between their voxels do not show.
  std::vector<Bricks> soft;
};

/// None is empty. They add up.
using GridVolume = std::vector<GridPyramid>;

/// A file that has changed is another.
struct GridFile {
  GridFile(std::filesystem::path file, std::string grid_name);

  std::filesystem::path path;
  std::string name;
  std::filesystem::file_time_type written;
  uintmax_t bytes;
  bool operator==(const GridFile&) const = default;
};

/// Reads only what the file says of itself. Throws `Error`.
void check_grid_file(const std::filesystem::path& path, const std::string& name);

/// Throws `Error`.
GridVolume read_grid_file(const std::filesystem::path& path, const std::string& name);

}  // namespace welkin
