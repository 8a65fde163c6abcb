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
  bool is_in_glow;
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

std::vector<PixelPlace> metered_pixels(const Camera& camera, int spacing) {
  constexpr int kColumns = 96;
  constexpr int kRows = 64;
  std::vector<PixelPlace> pixels;
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      const int x = (2 * column + 1) * camera.width / (2 * kColumns * spacing) * spacing;
      const int y = (2 * row + 1) * camera.height / (2 * kRows * spacing) * spacing;
      if (camera.sees(x, y)) pixels.push_back({x, y});
    }
  }
  return pixels;
}

/// From the darkest to the brightest.
std::vector<Reading> take_readings(const Image& image, const Camera& camera,
                                   std::span<const Vec3> lights, int spacing) {
  const double glow_cosine = std::cos(radians(35));
  std::vector<Reading> readings;
  for (const auto [x, y] : metered_pixels(camera, spacing)) {
    const float value = luminance(image.at(x, y));
    const Vec2 middle{x + 0.5, y + 0.5};
    const Vec3 direction = camera.direction(middle);
    const bool is_in_glow = std::ranges::any_of(
        lights, [&](Vec3 light) { return dot(light, direction) > glow_cosine; });
    if (value > 0)
      readings.push_back({value, camera.solid_angle_sr(middle), direction.z < 0, is_in_glow});
  }
  std::ranges::stable_sort(readings, {}, &Reading::luminance);
  return readings;
}

Metering sum_up(std::vector<Reading> readings) {
  // As multiples of the typical. Past the first lies the glow round the sun, which a camera lets
  // burn out. Away from the sun, a small sunlit cloud in a deep blue sky reaches the second.
  constexpr float kWidestRange = 4.5F;
  constexpr float kWidestCloudRange = 9;
  const float highlight = quantile(readings, 0.98);
  // Dark ground at dusk, or the night side from orbit, must not drag the sky up into white.
  const float darkest = highlight / 16;
  double log_sum = 0;
  double total_sr = 0;
  for (const Reading& reading : readings) {
    log_sum += std::log(std::max(reading.luminance, darkest)) * reading.weight_sr;
    total_sr += reading.weight_sr;
  }
  const auto typical = static_cast<float>(std::exp(log_sum / total_sr));
  std::erase_if(readings, [](const Reading& reading) { return reading.is_in_glow; });
  return {typical, std::max(std::min(highlight, kWidestRange * typical),
                            std::min(quantile(readings, 0.995), kWidestCloudRange * typical))};
}

}  // namespace

std::vector<PixelPlace> metered_beyond_window(const Camera& camera, int spacing) {
  if (!camera.window) return {};
  std::vector<PixelPlace> pixels = metered_pixels(camera, spacing);
  std::erase_if(pixels, [&](PixelPlace pixel) { return camera.shades(pixel.x, pixel.y); });
  // In a small picture the meter reads a pixel several times.
  const auto index = [&](PixelPlace pixel) { return pixel.y * camera.width + pixel.x; };
  std::ranges::sort(pixels, {}, index);
  pixels.erase(std::unique(pixels.begin(), pixels.end(),
                           [&](PixelPlace a, PixelPlace b) { return index(a) == index(b); }),
               pixels.end());
  return pixels;
}

Metering meter(const Image& image, const Camera& camera, std::span<const Vec3> lights,
               int spacing) {
  std::vector<Reading> readings = take_readings(image, camera, lights, spacing);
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
  constexpr double kDarkestNits = 1e-3;
  constexpr double kBrightestHighlight = 1.22;  // About code 243.
  const double nits = std::max(metering.typical * nits_per_unit, kDarkestNits);
  const double adaptation = nits < kDaySkyNits ? kDarkAdaptation : kBrightAdaptation;
  const double exposure =
      daylight_exposure(nits_per_unit) * std::pow(kDaySkyNits / nits, adaptation);
  return static_cast<float>(exposure /
                            std::max(1.0, exposure * metering.highlight / kBrightestHighlight));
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
