// The kinds of cloud. Each holds just what its shape depends on, so it is that shape's key.
#pragma once

#include <variant>

#include "media/medium.h"
#include "media/volumetric.h"
#include "noise/texture.h"

namespace welkin {

/// What the cover may be in places, beside the layer's own.
enum class LocalCover : uint8_t { kSame, kLess, kMoreOrLess };

/// What the kinds that cover the planet have in common.
struct LayerExtent {
  double thickness_m = 0;
  double scale_m = 0;
  double detail = 0;
  double cover = 0;
  /// A column counts as covered from this integral of its density on.
  double covering_m = 0;
  uint32_t seed = 0;
  LocalCover local_cover = LocalCover::kSame;
  bool operator==(const LayerExtent&) const = default;
};

/// Cumulus and congestus.
struct HeapModel {
  LayerExtent layer;
  double aspect = 1;           ///< The usual height of a large cloud over its radius.
  double usual_thickness = 1;  ///< Of the genus, in scales.
  bool operator==(const HeapModel&) const = default;
};

/// A field of cumulonimbus.
struct StormModel {
  LayerExtent layer;
  bool operator==(const StormModel&) const = default;
};

struct LoneCloud {
  HeapGenus genus = HeapGenus::kCumulus;
  uint32_t seed = 0;
  Vec3 foot_m = {};  ///< The middle of its base.
  double width_m = 0;
  double height_m = 0;
  double turn_rad = 0;  ///< Of its downwind axis, from x toward y.
  double age = 0.5;
  double density = 1;
  double detail = 1;
  bool operator==(const LoneCloud&) const = default;
};

inline constexpr int kMostInGroup = 512;

/// At least one cloud. All have the same detail.
struct GroupModel {
  std::vector<LoneCloud> clouds;
  bool operator==(const GroupModel&) const = default;
};

/// How much each pattern adds to a deck's local thickness, and the look of its surface. Each seed
/// varies these.
struct DeckStyle {
  float cells;
  float largest_cell;  ///< As a multiple of the scale.
  float waves;
  float patches;
  float patch_cells;  ///< The width of a patch.
  float driest;       ///< The density of the seams.
  float ragged;
  float erosion_cell;       ///< At most, as a share of the thickness.
  float edge;               ///< In cells of erosion.
  float steepness = 0.34F;  ///< Of the sides of a cell. Erosion moves steep ones less.
  float closing = 0.7F;     ///< How quickly moisture closes the gaps between cells.
  float fineness = 0.3F;    ///< The usual share of small cells.
  float wet_cells = 0.7F;   ///< How much denser cells are than seams.
  float firming = 0;        ///< How far the fullest parts lose their soft edges and dry seams.
  float calm = 0;           ///< From -1 for cells everywhere to 2 for a smooth sheet.
  float swells = 0.5F;
  float patch_edge = 0.8F;  ///< How quickly cells give out beyond a patch,
  float packing = 0.25F;    ///< and how full they are just within it.
  /// How much of its edge a very full layer loses. Thin cells that are all edge never close.
  float sealing = 0;
  float erosion = 1;        ///< Its strength. Too much breaks small cells into flakes.
  float fray = 1;           ///< See `Erosion`.
  float flattening = 0.9F;  ///< Of small cells.
  float eddies = 0;         ///< How far they move the border of wet cells and dry seams.
  bool operator==(const DeckStyle&) const = default;
};

struct DeckModel {
  LayerExtent layer;
  DeckStyle style;
  bool operator==(const DeckModel&) const = default;
};

/// Altostratus and cirrostratus.
struct VeilModel {
  LayerExtent layer;
  float contrast = 0;  ///< Of its bands.
  bool has_water_sheet = false;
  bool operator==(const VeilModel&) const = default;
};

struct CirrusModel {
  LayerExtent layer;
  bool operator==(const CirrusModel&) const = default;
};

struct UniformModel {
  double thickness_m = 0;
  bool operator==(const UniformModel&) const = default;
};

/// At least one ellipsoid. Their heights are from the field's origin.
struct ShapesModel {
  std::vector<Ellipsoid> shapes;
  double scale_m = 0;
  double detail = 0;
  uint32_t seed = 0;
  bool operator==(const ShapesModel&) const = default;
};

/// Droplets that thin steadily from the ground up.
struct FogModel {
  double height_m = 0;
  double step_m = 0;
  bool operator==(const FogModel&) const = default;
};

using CloudModel = std::variant<HeapModel, StormModel, GroupModel, DeckModel, VeilModel,
                                CirrusModel, UniformModel, ShapesModel, FogModel>;

/// What changes a shape without rebuilding it.
struct Moment {
  float time_s = 0;
  float wind_m_per_s = 8;
};

/// Called only by the kinds that need the noise.
using NoiseSource = std::function<std::shared_ptr<const NoiseVolume>()>;

/// What is costly about a medium, and outlives a frame. It is in the field's own space.
struct CloudShape {
  std::function<Field(const Moment&)> field_at;
  double low_m = 0;
  double high_m = 0;
  bool faces_wind = false;      ///< Then its x axis points downwind.
  std::optional<Box> box = {};  ///< For a shape that ends sideways too.
  /// Only if the layer has a local cover: what to ask of the field for it.
  std::vector<Stop<double>> surplus_by_cover = {};
};

CloudShape build_shape(const HeapModel& model, const NoiseSource& noise);
CloudShape build_shape(const StormModel& model, const NoiseSource& noise);
CloudShape build_shape(const GroupModel& model, const NoiseSource& noise);
CloudShape build_shape(const DeckModel& model, const NoiseSource& noise);
CloudShape build_shape(const VeilModel& model, const NoiseSource& noise);
CloudShape build_shape(const CirrusModel& model, const NoiseSource& noise);
CloudShape build_shape(const UniformModel& model, const NoiseSource& noise);
CloudShape build_shape(const ShapesModel& model, const NoiseSource& noise);
CloudShape build_shape(const FogModel& model, const NoiseSource& noise);

}  // namespace welkin
