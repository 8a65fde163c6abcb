// Where a layer has more or less cloud than its own cover.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <variant>

#include "core/math.h"
#include "image/image.h"

namespace welkin {

/// From the scene's origin.
struct SightLine {
  double azimuth_deg = 0;
  double elevation_deg = 30;
};

struct TheSun {};
using Toward = std::variant<SightLine, TheSun>;

struct CoverRegion {
  Vec2 center_m;
  std::optional<Toward> toward = {};  ///< In place of the centre.
  double radius_m = 1500;
  double cover = 0;
};

struct CoverMap {
  std::filesystem::path file;
  double width_m = 40000;
  Vec2 center_m = {};
  std::shared_ptr<const Raster<float>> texels = {};  ///< The file's, with north at the top.
};

}  // namespace welkin
