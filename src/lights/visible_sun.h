#pragma once

#include <vector>

#include "atmosphere/sun_disc.h"
#include "camera/camera.h"
#include "image/image.h"
#include "lights/occlusion.h"

namespace welkin {

/// The sun's disc behind the clouds. The picture and the report both integrate this one function,
/// which is why they agree at any size.
class VisibleSun {
 public:
  /// A draft looks through the clouds at fewer points.
  VisibleSun(const SunDisc& disc, const Occlusion& clouds, bool is_draft = false);

  /// On a surface that faces it.
  [[nodiscard]] Rgb irradiance() const;

  /// Adds to each pixel the disc's mean radiance over it.
  void paint(const Camera& camera, Image& image) const;

 private:
  /// A rectangle of the image, in pixels.
  struct Area {
    Vec2 corner;
    Vec2 size;
  };

  [[nodiscard]] Rgb radiance(Vec3 direction) const;
  [[nodiscard]] bool may_touch(const Camera& camera, const Area& area) const;
  [[nodiscard]] Rgb integrate(const Camera& camera, const Area& pixel) const;

  const SunDisc& disc_;
  int side_;
  std::vector<float> through_clouds_;  ///< On a grid over the disc's square.
};

}  // namespace welkin
