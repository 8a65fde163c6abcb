// The settings of three-dimensional cloud: a layer, or one cloud.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/wind.h"
#include "media/bearing.h"
#include "media/direction.h"
#include "media/phase.h"

namespace welkin {

enum class Genus : uint8_t {
  kCumulus,
  kCongestus,
  kCumulonimbus,
  kStratocumulus,
  kStratus,
  kNimbostratus,
  kAltocumulus,
  kAltostratus,
  kCirrus,
  kCirrostratus,
  kCirrocumulus,
  kUniform,
  kShapes
};

struct Ellipsoid {
  Vec3 center_m{0, 4000, 1500};  ///< z is the altitude.
  Vec3 radii_m{700, 500, 400};
  bool operator==(const Ellipsoid&) const = default;
};

struct Rain {
  double mm_per_h = 0;
  double fall_m = 4000;  ///< By then it has evaporated.
};

/// These defaults are those of cumulus.
struct Volumetric {
  static Volumetric of(Genus genus);

  Genus genus = Genus::kCumulus;
  double cover = 0.35;
  double base_m = 1000;
  double thickness_m = 1500;
  double scale_m = 2400;
  double extinction_per_m = 0.12;
  double albedo = 1;
  Phase phase = MiePhase();
  double detail = 1;
  std::vector<Ellipsoid> shapes;
  std::optional<Wind> wind = {};  ///< In place of the scene's.
  Vec2 offset_m = {};
  std::vector<CoverRegion> regions = {};
  std::optional<CoverMap> cover_map = {};
  std::optional<double> tile_m = {};
  Rain rain = {};
};

enum class HeapGenus : uint8_t { kCumulus, kCongestus, kCumulonimbus };

/// These defaults are those of cumulus.
struct PlacedCloud {
  static PlacedCloud of(HeapGenus genus);

  HeapGenus genus = HeapGenus::kCumulus;
  std::optional<uint32_t> seed = {};
  Bearing at = {0, 4000};
  std::optional<Vec2> position_m = {};  ///< In place of `at`.
  double base_m = 1000;
  double width_m = 1800;
  double height_m = 1000;
  double turn_deg = 0;
  double age = 0.5;
  double extinction_per_m = 0.12;
  double albedo = 1;
  Phase phase = MiePhase();
  double detail = 1;
  std::optional<Wind> wind = {};
  Rain rain = {};
};

}  // namespace welkin
