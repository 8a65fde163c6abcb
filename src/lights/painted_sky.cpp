#include "lights/painted_sky-inl.h"

namespace welkin {

Rgb PaintedSky::radiance(double cos_zenith) const {
  RgbBatch color;
  store(painted_radiance(*this, HWY_NAMESPACE::splat(cos_zenith)), color, 0);
  return color.at(0);
}

std::function<Rgb(double)> radiance_of(const std::optional<PaintedSky>& sky) {
  if (!sky) return {};
  return std::bind_front(&PaintedSky::radiance, *sky);
}

}  // namespace welkin
