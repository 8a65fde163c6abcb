#pragma once

#include <optional>

#include "core/progress.h"
#include "image/image.h"
#include "lights/ambient.h"
#include "render/matte.h"
#include "render/meter.h"

namespace welkin {

struct FlatWorld;
struct World;

/// In W/m2 of `kBroadbandNm`.
struct BroadbandIrradiance {
  double direct_normal = 0;
  double direct_horizontal = 0;
  double diffuse_horizontal = 0;
};

/// The light that reaches the camera under a physical sky. Unless it was wanted for a report, only
/// the sun's is measured.
struct MeasuredLight {
  Rgb sun_lux;                   ///< Facing the sun, after air and cloud.
  double sky_lux = 0;            ///< On a level surface, without the sun's disc.
  double sun_transmittance = 1;  ///< Of the clouds alone.
  Ambient ambient = {};
  double cloud_cover = 0;                 ///< The mean opacity over the upper half.
  std::vector<double> layer_covers = {};  ///< As in `CloudCover`.
  BroadbandIrradiance irradiance = {};    ///< 0 under a standard sky, which has no spectrum.

  /// With luminance 1; white if no sunlight arrives.
  [[nodiscard]] Rgb sun_color() const {
    return luminance(sun_lux) > 1e-30F ? sun_lux * (1 / luminance(sun_lux)) : Rgb{1, 1, 1};
  }
};

struct MeasuredMoon {
  Vec3 direction;
  Rgb lux;  ///< Facing it, after air and cloud.
  double phase = 0;
  double transmittance = 1;  ///< Of the clouds alone.
};

/// A picture, and the light that was measured for it.
struct Rendering {
  Camera camera;
  Image image;
  Vec3 sun_direction;
  std::optional<MeasuredLight> light = {};
  std::optional<MeasuredMoon> moon = {};
  Metering metering = {};
  Raster<Matte> matte = {};  ///< Empty unless it was asked for.
};

/// What is made beside the picture. None of it changes a pixel.
struct RenderExtras {
  bool matte = false;
  bool report = true;
};

Rendering render_world(const World& world, const RenderExtras& extras,
                       const ProgressCallback& on_progress);
Rendering render_world(const FlatWorld& world, bool wants_matte,
                       const ProgressCallback& on_progress);

}  // namespace welkin
