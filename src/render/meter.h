#pragma once

#include "camera/camera.h"
#include "image/image.h"

namespace welkin {

/// The brightness of a picture without the sun's disc, in its own units.
struct Metering {
  float typical = 0;    ///< The geometric mean of luminance, over what is not black.
  float highlight = 0;  ///< The brightest that must not burn out.
};

/// The pixels that `meter` reads and that lie outside the camera's window.
std::vector<PixelPlace> metered_beyond_window(const Camera& camera, int spacing = 1);

/// Weighs pixels by solid angle, so that a panorama's poles count for no more than they cover.
/// The glow round each of `lights` may burn out. Each x and y that is read is a multiple of
/// `spacing`.
Metering meter(const Image& image, const Camera& camera, std::span<const Vec3> lights = {},
               int spacing = 1);

/// The factor that brings a picture to the filmic curve's range.
float automatic_exposure(const Metering& metering, double nits_per_unit);

/// How far the eye has gone over to its rods: 0 by day, and 1 by moonlight.
float night_vision(const Metering& metering, double nits_per_unit);

/// The same for every picture: right for a sunny day.
float daylight_exposure(double nits_per_unit);

}  // namespace welkin
