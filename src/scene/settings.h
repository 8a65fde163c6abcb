// Everything that decides a picture, as plain values in the units of the scene file.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "atmosphere/air_medium.h"
#include "atmosphere/moon.h"
#include "atmosphere/sun_disc.h"
#include "camera/camera.h"
#include "flat/layered.h"
#include "flat/styles.h"
#include "image/display.h"
#include "lights/standard_sky.h"
#include "media/grids/grid_layer.h"
#include "media/puffs.h"
#include "render/passes.h"
#include "scene/animation.h"

namespace welkin {

enum class Quality : uint8_t { kDraft, kStandard, kHigh, kReference };
enum class Precision : uint8_t { kAuto, kHalf, kFloat };

struct ImageSettings {
  int width = 1920;
  int height = 1080;
  std::optional<int> samples;
  std::optional<double> tolerance = {};
};

struct ColorSky {
  Rgb color{0.11F, 0.13F, 0.59F};
};

struct GradientSky {
  /// "#cfe3f5" to "#2f5fb3".
  std::vector<Stop<Rgb>> stops{{0, {0.62396F, 0.76815F, 0.9131F}},
                               {1, {0.02843F, 0.11444F, 0.45079F}}};
};

struct TransparentSky {
  Rgb ambient{0.2F, 0.24F, 0.32F};
};

struct DiffuseGround {
  Albedo albedo = 0.2;
};

struct Sea {
  Rgb color{0.003F, 0.011F, 0.022F};
  std::optional<Wind> wind;
};

struct BlackGround {};
struct MirrorGround {};
struct HorizonGround {};

enum class PlanetSky : uint8_t { kBent, kScaled, kThin };

struct Planet {
  double radius_m = kEarthRadiusM;
  PlanetSky sky = PlanetSky::kBent;
};

/// It is in the sky if it has angles, which the sun's time can give.
struct Moon {
  std::optional<double> azimuth_deg;
  std::optional<double> elevation_deg;
  double brightness = 1;
  bool disc = true;
  double distance_m = kMoonDistanceM;  ///< It follows from the time.
};

struct OutputSettings {
  bool auto_exposure = true;
  double exposure_ev = 0;
  double white_balance_k = 5600;
  double tint = 0;
  double contrast = 1;
  double saturation = 1;
  double glare = 0;
  double nits_per_unit = 10000;
  Precision precision = Precision::kAuto;
  Transfer transfer = Transfer::kSrgb;
  Engine target = Engine::kNone;
  ShadowMapSettings shadow_map;
};

using SkyModel = std::variant<Air, ColorSky, GradientSky, TransparentSky, CieSky>;
using Ground = std::variant<DiffuseGround, Sea, BlackGround, MirrorGround, HorizonGround>;
using CloudLayer =
    std::variant<Layered, Puffs, Volumetric, Particles, Silhouette, PlacedCloud, GridLayer>;

/// Null for a type that takes no table.
TableLight* table_light_of(CloudLayer& layer);

/// The files that a layer names.
std::vector<std::filesystem::path*> files_of(CloudLayer& layer);

/// Those of numbered sequences that a frame reads.
std::vector<std::filesystem::path> sequence_files_of(const std::vector<CloudLayer>& layers,
                                                     int frame);

/// For a frame that is only metered, and may lie past either end of a sequence: each grid shows the
/// nearest file that there is.
void hold_sequences(std::vector<CloudLayer>& layers);

/// False for sheets and 2-D clouds.
bool has_volume(const CloudLayer& layer);

/// The indices of the placed clouds, in groups that can each be one medium.
std::vector<std::vector<int>> group_placed_clouds(const std::vector<CloudLayer>& layers);

inline constexpr double kDraftTolerance = 0.06;

struct SceneSettings {
  int version = 1;
  uint32_t seed = 0;
  Quality quality = Quality::kStandard;
  ImageSettings image;
  CameraSettings camera;
  Sun sun;
  Moon moon;
  SkyModel sky;
  Planet planet;
  Ground ground;
  std::vector<CloudLayer> clouds;
  Wind wind;
  Animation animation;
  OutputSettings output;
  double sidereal_rad = 0;  ///< It follows from the sun's time.
  double time_s = 0;        ///< World seconds since frame 0. It is no key of the file.

  [[nodiscard]] bool is_physical() const { return std::holds_alternative<Air>(sky); }
  [[nodiscard]] bool is_standard() const { return std::holds_alternative<CieSky>(sky); }
  [[nodiscard]] bool has_real_units() const { return is_physical() || is_standard(); }
  [[nodiscard]] bool is_transparent() const { return std::holds_alternative<TransparentSky>(sky); }
  [[nodiscard]] bool is_flat() const { return std::holds_alternative<Plane>(camera); }
  [[nodiscard]] bool is_path_traced() const {
    return quality == Quality::kReference && !is_flat() && !is_standard();
  }
  [[nodiscard]] int samples() const {
    constexpr std::array kByQuality{1, 4, 16, 256};
    return image.samples.value_or(kByQuality[static_cast<size_t>(quality)]);
  }
  /// Who asks for a number of samples gets at least one in every pixel.
  [[nodiscard]] double tolerance() const {
    constexpr std::array kByQuality{kDraftTolerance, 0.012, 0.0, 0.0};
    return image.tolerance.value_or(image.samples ? 0 : kByQuality[static_cast<size_t>(quality)]);
  }

  /// Then `image` is the size of one face, and the camera's picture holds all six.
  [[nodiscard]] bool has_separate_faces() const;
  [[nodiscard]] Camera make_camera() const;

  /// Those of the target engine once it has loaded the picture, so they turn with a panorama.
  [[nodiscard]] Axes target_axes() const;
};

}  // namespace welkin
