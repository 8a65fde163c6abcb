#pragma once

#include "transport/transport_scene.h"

namespace welkin {

/// Paths know the air only up to the top of the clouds. This carries what they find there up to
/// a greater altitude, by single scattering.
class UpperAir {
 public:
  UpperAir(const TransportScene& scene, double altitude_m);

  /// `radiance` is seen along `direction` from the top of the clouds.
  [[nodiscard]] Rgb lifted(Rgb radiance, Vec3 direction) const;

 private:
  Vec3 sun_;
  float left_above_;  // Of the air that is above the clouds.
  Rgb depth_;         // Straight down to them.
  Rgb sunlight_;
};

}  // namespace welkin
