#pragma once

#include <variant>
#include <vector>

#include "camera/cube.h"
#include "core/batch.h"

namespace welkin {

struct Perspective {
  double azimuth_deg = 0;
  double elevation_deg = 20;
  double fov_deg = 70;  ///< Horizontal.
  double altitude_m = 2;
  Vec2 position_m = {};
};

struct Equirectangular {
  double azimuth_deg = 0;  ///< Of the middle column.
  double altitude_m = 2;
  Vec2 position_m = {};
};

/// Equidistant: the angle from the axis grows evenly out to the largest circle that fits.
struct Fisheye {
  double azimuth_deg = 0;
  double elevation_deg = 90;
  double fov_deg = 180;  ///< Across the circle.
  double altitude_m = 2;
  Vec2 position_m = {};
};

struct Cubemap {
  CubeLayout layout = CubeLayout::kFaces;
  double altitude_m = 2;
  Vec2 position_m = {};
};

struct Plane {
  double width_m = 4;
  Vec2 center_m;
};

using CameraSettings = std::variant<Perspective, Equirectangular, Fisheye, Cubemap, Plane>;

/// The pixels of one batch, row by row.
inline constexpr int kTileWidth = 32;
inline constexpr int kTileHeight = kBatchSize / kTileWidth;

/// A part of the image with one projection: all of it, or a cell of a cube map.
struct View {
  Frame3 frame;
  Vec2 middle;
  bool is_blank = false;
};

/// Maps the image to the world. Image points are in pixels from the top left corner.
struct Camera {
  Camera(const CameraSettings& of, int image_width, int image_height,
         Engine engine = Engine::kNone);

  /// The rays through the tile whose first sample lies at `first`.
  void shoot(Vec2 first, RayBatch& rays) const;

  /// One such ray, in full precision.
  [[nodiscard]] Vec3 direction(Vec2 point) const;

  /// Per square pixel, at this point.
  [[nodiscard]] double solid_angle_sr(Vec2 point) const;

  /// No ray through this rectangle is further than this from the one through its middle.
  [[nodiscard]] double reach_rad(Vec2 corner, Vec2 size) const;

  /// False for a pixel in the margins: outside a fisheye's circle, or beside a cross.
  [[nodiscard]] bool sees(int x, int y) const;
  [[nodiscard]] bool has_margins() const;

  /// One that sees the same at the same detail, with the least margins.
  [[nodiscard]] Camera compact() const;

  [[nodiscard]] const View& view_at(Vec2 point) const;

  /// The width of one of this many samples in a pixel.
  [[nodiscard]] float footprint(int samples) const {
    return static_cast<float>(std::max(pixel_size.x, pixel_size.y) / std::sqrt(samples));
  }

  CameraSettings settings;
  int width;
  int height;
  double altitude_m = 0;
  Vec2 position_m;  ///< East and north of the scene's origin.
  Vec2 pixel_size;  ///< The most that a pixel spans: radians, or metres on the plane.

 private:
  void cut_into_faces(CubeLayout layout, Engine engine);

  CubeGrid grid_;
  std::vector<View> views_;  // Row by row.
};

}  // namespace welkin
