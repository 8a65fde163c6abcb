#include "render/meter.h"

#include <algorithm>
#include <vector>

namespace welkin {
namespace {

constexpr double kDaySkyNits = 6000;
constexpr double kDaySkyLevel = 0.36;  // Where such a sky lands on the filmic curve's input.

struct Reading {
  float luminance;
  double weight_sr;
  bool looks_down;
};

/// The luminance below which this share of the weight lies; `readings` are sorted.
float quantile(const std::vector<Reading>& readings, double share) {
  double total_sr = 0;
  for (const Reading& reading : readings) total_sr += reading.weight_sr;
  double below_sr = 0;
  for (const Reading& reading : readings) {
    below_sr += reading.weight_sr;
    if (below_sr >= share * total_sr) return reading.luminance;
  }
  return 0;
}

std::vector<PixelPlace> metered_pixels(const Camera& camera) {
  constexpr int kColumns = 96;
  constexpr int kRows = 64;
  std::vector<PixelPlace> pixels;
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      const int x = (2 * column + 1) * camera.width / (2 * kColumns);
      const int y = (2 * row + 1) * camera.height / (2 * kRows);
      if (camera.sees(x, y)) pixels.push_back({x, y});
    }
  }
  return pixels;
}

/// From the darkest to the brightest.
std::vector<Reading> take_readings(const Image& image, const Camera& camera) {
  std::vector<Reading> readings;
  for (const auto [x, y] : metered_pixels(camera)) {
    const float value = luminance(image.at(x, y));
    const Vec2 middle{x + 0.5, y + 0.5};
    if (value > 0)
      readings.push_back({value, camera.solid_angle_sr(middle), camera.direction(middle).z < 0});
  }
  std::ranges::stable_sort(readings, {}, &Reading::luminance);
  return readings;
}

Metering sum_up(const std::vector<Reading>& readings) {
  const float highlight = quantile(readings, 0.98);
  // Dark ground at dusk, or the night side from orbit, must not drag the sky up into white.
  const float darkest = highlight / 16;
  double log_sum = 0;
  double total_sr = 0;
  for (const Reading& reading : readings) {
    log_sum += std::log(std::max(reading.luminance, darkest)) * reading.weight_sr;
    total_sr += reading.weight_sr;
  }
  return {static_cast<float>(std::exp(log_sum / total_sr)), highlight};
}

}  // namespace

std::vector<PixelPlace> metered_beyond_window(const Camera& camera) {
  if (!camera.window) return {};
  std::vector<PixelPlace> pixels = metered_pixels(camera);
  std::erase_if(pixels, [&](PixelPlace pixel) { return camera.shades(pixel.x, pixel.y); });
  return pixels;
}

Metering meter(const Image& image, const Camera& camera) {
  std::vector<Reading> readings = take_readings(image, camera);
  if (readings.empty()) return {};
  // Half of a panorama is dull ground, which would lift the clouds into white. From above them,
  // though, it is the lower half that is bright.
  const Metering whole = sum_up(readings);
  for (Reading& reading : readings) reading.weight_sr *= reading.looks_down ? 0.1 : 1;
  const Metering sky = sum_up(readings);
  return {std::max(whole.typical, sky.typical), std::max(whole.highlight, sky.highlight)};
}

float automatic_exposure(const Metering& metering, double nits_per_unit) {
  // Adaptation is partial, so that dusk stays darker than day and a sky full of cloud stays white.
  constexpr double kDarkAdaptation = 0.88;
  constexpr double kBrightAdaptation = 0.6;
  constexpr float kWidestRange = 4.5F;
  constexpr double kDarkestNits = 1e-3;
  constexpr double kBrightestHighlight = 1.15;
  const double nits = std::max(metering.typical * nits_per_unit, kDarkestNits);
  const double adaptation = nits < kDaySkyNits ? kDarkAdaptation : kBrightAdaptation;
  const double exposure =
      daylight_exposure(nits_per_unit) * std::pow(kDaySkyNits / nits, adaptation);
  // What is far brighter than sunlit cloud is the glow round the sun, which a camera lets burn out.
  const double highlight = std::min(metering.highlight, kWidestRange * metering.typical);
  return static_cast<float>(exposure / std::max(1.0, exposure * highlight / kBrightestHighlight));
}

float night_vision(const Metering& metering, double nits_per_unit) {
  if (metering.typical <= 0) return 0;
  return static_cast<float>(
      std::clamp(-std::log10(metering.typical * nits_per_unit) / 2, 0.0, 1.0));
}

float daylight_exposure(double nits_per_unit) {
  return static_cast<float>(kDaySkyLevel * nits_per_unit / kDaySkyNits);
}

}  // namespace welkin
