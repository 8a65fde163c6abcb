// Measures the media of a scene.
#pragma once

#include <string>
#include <vector>

#include "image/image.h"
#include "media/medium.h"

namespace welkin::test {

/// `layers` is the JSON of the entries of "clouds", without the brackets.
std::vector<Medium> scene_media(const std::string& layers, std::vector<std::string> overrides = {});

struct Line {
  Vec3 from_m;
  Vec3 direction;
};

/// The optical depth along `line(x, y)` for each pixel, as far as `limit`.
Raster<float> depths_along(const Medium& medium, int width, int height, float limit,
                           const std::function<Line(int, int)>& line);

/// Optical depths straight up round the camera, with north at the bottom.
Raster<float> depth_map(const Medium& medium, double pixel_m, int side, float limit);

/// The mean of the absolute differences in opacity.
double opacity_change(const Raster<float>& depths, const Raster<float>& other_depths);

}  // namespace welkin::test
