#include "output/pass_values.h"

namespace welkin {
namespace {

template <class Pixel, class Part>
Raster<float> part_of_each(const Raster<Pixel>& pixels, const Part& part) {
  Raster<float> values(pixels.width(), pixels.height());
  std::ranges::transform(pixels.pixels(), values.pixels().begin(), std::identity(), part);
  return values;
}

}  // namespace

const Image* colors_of(const RenderedFrame& frame, Pass pass) {
  if (pass == Pass::kClear) return &frame.clear->image;
  if (pass == Pass::kSixWayPositive) return &frame.six_way_positive;
  return pass == Pass::kSixWayNegative ? &frame.six_way_negative : nullptr;
}

Raster<float> values_of(const RenderedFrame& frame, Pass pass) {
  if (pass == Pass::kShadow) return part_of_each(frame.shadow, std::identity());
  if (pass == Pass::kLayer) return part_of_each(frame.labels, &Label::layer);
  if (pass == Pass::kOpticalDepth) return part_of_each(frame.labels, &Label::optical_depth);
  if (pass == Pass::kDistance) return part_of_each(frame.matte, &Matte::distance_m);
  return part_of_each(frame.matte, &Matte::opacity);
}

}  // namespace welkin
