// One frame of a scene, resolved into plain values and the tables that go with them.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "atmosphere/sun_disc.h"
#include "flat/layered.h"
#include "flat/styles.h"
#include "ground/sea.h"
#include "ground/terrain.h"
#include "lights/painted_sky.h"
#include "lights/standard_sky.h"
#include "lights/stars.h"
#include "transport/cloud_lighting.h"

namespace welkin {

/// The air under one light. A table that the world has no use for is null.
struct AirTables {
  std::shared_ptr<const Atmosphere> atmosphere;
  std::shared_ptr<const SkyTable> sky;
  std::shared_ptr<const HazeTable> haze;
  std::shared_ptr<const LightTable> sheet_light;
  std::shared_ptr<const LightTable> cloud_light;
  std::shared_ptr<const SkyDome> cloud_dome;
  std::shared_ptr<const LightTable> sea_light;
  std::shared_ptr<const SkyDome>
      sea_dome;  ///< Only for a camera too high to see what the sea does.
};

/// The sun, the moon or the airglow, with all that differs between them. Their light adds up.
struct Illuminant {
  Vec3 direction;     ///< As it is traced.
  double irradiance;  ///< Above the air, in the unit of the pixels.
  AirMedium air;      ///< A black vacuum under a painted sky.
  std::optional<PaintedSky> painted_sky = {};
  std::vector<LayeredCloud> sheets = {};  ///< They are shaded toward the light.
  LightBudget budget = {};
  AirTables tables = {};
  std::optional<FitBlend> fits = {};  ///< From the key frames of a film.
};

struct Disc {
  SunDisc shape;
  bool is_drawn;
};

/// What a physical sky shows that is too small for rays to find.
struct Heavens {
  Disc sun;
  std::optional<Disc> moon = {};
  double moon_phase = 0;
  std::optional<StarField> stars = {};
};

struct World {
  Camera camera;
  int samples;
  bool is_path_traced;
  uint32_t seed;
  double time_s;
  Terrain terrain;
  Vec3 seen_sun = {};  ///< Toward it, as the camera sees it.
  Axes report_axes = {};
  double nits_per_unit = 1;
  std::vector<Illuminant> lights = {};  ///< The sun is the first.
  std::vector<CloudBody> bodies = {};
  std::optional<Water> water = {};
  std::optional<Heavens> heavens = {};
  std::optional<StandardSky> standard_sky = {};  ///< It stands in for the painted sky of the light.
  /// Where each body and each sheet comes in the scene's `clouds`. Fog follows the last.
  std::vector<int> layer_of_body = {};
  std::vector<int> layer_of_sheet = {};
  std::shared_ptr<GlowCache> glows = std::make_shared<GlowCache>();
  float pixel_tolerance = 0;  ///< How far an interpolated pixel may be off, as a share of itself.

  [[nodiscard]] bool has_clouds() const { return !bodies.empty() || !lights[0].sheets.empty(); }
  [[nodiscard]] bool has_skirt() const {
    return terrain.bend.lower == LowerHalf::kHorizon && has_clouds();
  }
  [[nodiscard]] Vec3 eye_m() const { return {0, 0, terrain.altitude_m}; }
};

/// A layer that is painted whole and not along rays.
template <class Style>
struct PaintedLayer {
  Style style;
  Wind wind;
  uint32_t seed;
};

using FlatLayer = std::variant<LayeredCloud, PaintedLayer<Particles>, PaintedLayer<Silhouette>>;

/// What the plane camera sees.
struct FlatWorld {
  Camera camera;
  int samples;
  double time_s;
  Vec3 sun;
  PaintedSky backdrop;
  std::vector<FlatLayer> layers = {};  ///< From the back.
};

}  // namespace welkin
