#include "transport/upper_air.h"

#include "core/phase-inl.h"

namespace welkin {

UpperAir::UpperAir(const TransportScene& scene, double altitude_m)
    : sun_(scene.sun),
      left_above_(
          static_cast<float>(std::exp(std::min(scene.top_m - altitude_m, 0.0) / kAirScaleHeightM))),
      depth_(scene.air.air_per_m *
             static_cast<float>(kAirScaleHeightM * std::exp(-scene.top_m / kAirScaleHeightM) *
                                (1 - left_above_))) {
  Vec3Batch top_m{};
  top_m.z.fill(static_cast<float>(scene.top_m));
  FloatBatch wanted;
  wanted.fill(1);
  LightBatch light;
  scene.light.look(top_m, wanted, 1, light);
  sunlight_ = light.sun.at(0);
}

Rgb UpperAir::lifted(Rgb radiance, Vec3 direction) const {
  if (direction.z > 0) return radiance * left_above_;
  const Rgb slant = depth_ * static_cast<float>(1 / std::max(-direction.z, 0.05));
  const Rgb stopped{-std::expm1(-slant.r), -std::expm1(-slant.g), -std::expm1(-slant.b)};
  // The air between is itself lit from below, over half of its sphere.
  const Rgb source =
      sunlight_ * static_cast<float>(HWY_NAMESPACE::cornette_shanks(dot(direction, sun_), 0)) +
      radiance * 0.5F;
  return radiance + (source - radiance) * stopped;
}

}  // namespace welkin
