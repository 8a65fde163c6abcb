// Anything with a density. The fast light and the reference both see clouds and fog as this.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "core/batch.h"
#include "media/phase_table.h"

namespace welkin {

/// In a field's own space: see `Placement`.
struct FieldPoints : Vec3Batch {
  FloatBatch footprint_m;  ///< Finer detail is left out.
  int count = 0;
  float blur_m = 0;  ///< Asks for edges to be spread this far each way. A field may ignore it.
  /// If not null, asks a layer for less cloud than its own, down to none at -1, or for more, up
  /// to 1.
  const FloatBatch* surplus = nullptr;

  /// There must be at least one point.
  [[nodiscard]] float finest_footprint_m() const {
    return std::ranges::min(std::span(footprint_m).first(count));
  }
};

/// The density is `peak` times `inside` clamped to [0, 1]. A field whose `inside` runs on past the
/// clamp lets a march integrate an edge that is sharper than its steps. Lengths are the world's.
struct FieldValues {
  FloatBatch inside;
  FloatBatch peak;        ///< At most 1.
  FloatBatch step_m;      ///< How far both may be taken as linear.
  FloatBatch majorant;    ///< The density does not exceed this
  FloatBatch majorant_m;  ///< within this distance, if that is positive.
};

using Field = std::function<void(const FieldPoints&, FieldValues&)>;

/// Along the world's axes.
struct Box {
  Vec3 low_m;
  Vec3 high_m;
};

/// There is no density outside these altitudes, or outside the box.
struct Bounds {
  double planet_radius_m = 0;
  double low_m = 0;
  double high_m = 0;
  std::optional<Box> box = {};

  [[nodiscard]] double height_m() const { return high_m - low_m; }
};

/// From the map of the planet, on which x and y are stereographic and z is altitude, to a field.
struct Placement {
  Vec3 origin_m;  ///< The field's, on the map. The map is true to scale at its altitude.
  /// The rows of a matrix that then turns and scales. None leaves the axes as they are.
  std::optional<std::array<Vec3, 3>> field_from_map = {};
};

/// Points in the world are relative to the ground under the camera.
struct Medium {
  Bounds bounds;
  Placement placement;
  Field field;
  double extinction_per_m = 0;  ///< Where the density is 1.
  double albedo = 1;
  std::shared_ptr<const PhaseTable> phase = {};
  Vec3 anchor_m = {};  ///< A point on the map that drifts with it.
  bool is_rain = false;
};

}  // namespace welkin
