#pragma once

#include <optional>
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
  double roll_deg = 0;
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
  double roll_deg = 0;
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

/// What is left out is fitted to the clouds.
struct Orthographic {
  double azimuth_deg = 0;
  std::optional<double> elevation_deg = {};
  double roll_deg = 0;
  std::optional<double> width_m = {};
  std::optional<Vec3> center_m = {};
  std::optional<double> depth_m = {};  ///< Of the slab that is seen, about the centre.
  double margin = 0.03;

  [[nodiscard]] Frame3 frame() const;
};

using CameraSettings =
    std::variant<Perspective, Equirectangular, Fisheye, Cubemap, Plane, Orthographic>;

struct PixelPlace {
  int x = 0;
  int y = 0;
};

struct PixelRect {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] bool holds(int x, int y) const {
    return x >= left && x < left + width && y >= top && y < top + height;
  }
};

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

  /// Rays with the footprint of one of this many samples in a pixel, for `shoot` or `aim` to fill.
  [[nodiscard]] RayBatch blank_rays(int samples) const;

  /// The rays through the tile whose first sample lies at `first`.
  void shoot(Vec2 first, RayBatch& rays) const;

  /// Makes ray `i` the one through this point.
  void aim(Vec2 point, int i, RayBatch& rays) const;

  /// One such ray, in full precision.
  [[nodiscard]] Vec3 direction(Vec2 point) const;

  /// Where an orthographic camera's ray starts.
  [[nodiscard]] Vec3 origin_m(Vec2 point) const;

  /// The point that looks this way, if the picture has one.
  [[nodiscard]] std::optional<Vec2> point_toward(Vec3 toward) const;

  /// Per square pixel, at this point.
  [[nodiscard]] double solid_angle_sr(Vec2 point) const;

  /// No ray through this rectangle is further than this from the one through its middle.
  [[nodiscard]] double reach_rad(Vec2 corner, Vec2 size) const;

  /// False for a pixel in the margins: outside a fisheye's circle, or beside a cross.
  [[nodiscard]] bool sees(int x, int y) const;
  [[nodiscard]] bool has_margins() const;

  /// False also outside the window.
  [[nodiscard]] bool shades(int x, int y) const {
    return (!window || window->holds(x, y)) && sees(x, y);
  }

  [[nodiscard]] bool is_parallel() const { return std::holds_alternative<Orthographic>(settings); }

  /// One whose picture is this part of this one's.
  [[nodiscard]] Camera cropped(const PixelRect& part) const;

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
  Vec2 pixel_size;  ///< The most that a pixel spans: radians, or metres if rays do not spread.
  bool is_draft = false;            ///< Then clouds are sampled more coarsely.
  std::optional<PixelRect> window;  ///< If only these pixels are wanted.

 private:
  void cut_into_faces(CubeLayout layout, Engine engine);

  PixelRect whole_;  // The picture that this is a crop of.
  CubeGrid grid_;
  std::vector<View> views_;  // Row by row.
};

}  // namespace welkin
