#include "flat/layered.h"

#include <algorithm>

#include "core/overloaded.h"

namespace welkin {
namespace {

/// The level below which this fraction of the noise lies, measured over thousands of cells.
double threshold_for_cover(const Layered& layer, uint32_t seed, double cover) {
  constexpr int kRows = 128;
  constexpr double kSpacingCells = 1.618;
  if (cover == 0 || cover == 1) return 4 * cover - 1.5;  // Out of the reach of any edge.
  std::vector<float> values;
  Vec3Batch points_m;
  FloatBatch field;
  for (int row = 0; row < kRows; ++row) {
    for (int i = 0; i < kBatchSize; ++i) {
      const Vec3 place{(i - kBatchSize / 2.0) / 2, row - kRows / 2.0, 0};
      points_m.set(i, place * (kSpacingCells * layer.scale_m));
    }
    sample_layered_field(layer, seed, points_m, field);
    values.insert(values.end(), field.begin(), field.end());
  }
  const auto level =
      values.begin() + static_cast<int>(cover * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), level, values.end());
  return *level;
}

std::vector<Stop<double>> stretch_brightness(const std::vector<Stop<Rgb>>& colors) {
  std::vector<Stop<double>> stops;
  stops.reserve(colors.size());
  for (const auto& [position, color] : colors) stops.push_back({position, luminance(color)});
  const auto [darkest, brightest] = std::ranges::minmax(stops, {}, &Stop<double>::value);
  const double range = brightest.value - darkest.value;
  for (auto& stop : stops) stop.value = range > 0 ? (stop.value - darkest.value) / range : 1;
  return stops;
}

}  // namespace

Layered Layered::sheet() {
  Layered layer;
  layer.scale_m = 1700;
  layer.threshold = 0.455;
  layer.edge = 0.2;
  layer.softness = 0.21;
  layer.relief = 0.3;
  layer.evolution_s = 3000;
  layer.fbm = {8, 2.2, 0.55};
  layer.turbulence = {0.1, 1, {3, 2.8, 0.5}};
  layer.bright_color = {1, 1, 1};
  layer.shade_color = {0.52F, 0.56F, 0.63F};
  return layer;
}

// Bozo noise loses half its correlation in half a cell, which is about its smallest feature.
double offset_limit_m(const Layered& layer) { return layer.scale_m / 4; }

double largest_offset_m(const Layered& layer, Vec2 low_m, Vec2 high_m) {
  return match(
      layer.light, [](FollowSun) { return 0.0; },
      [](const Shift& shift) { return std::hypot(shift.offset_m.x, shift.offset_m.y); },
      [&](const BlackHole& hole) {
        const Vec2 centre = hole.center_m;
        const double furthest_m = std::hypot(std::max(centre.x - low_m.x, high_m.x - centre.x),
                                             std::max(centre.y - low_m.y, high_m.y - centre.y));
        // r (1 - r/R)^falloff peaks at R / (1 + falloff).
        const double r = std::min(furthest_m, hole.radius_m / (1 + hole.falloff));
        return r * std::min(1.0, std::abs(hole.strength) *
                                     std::pow(1 - r / hole.radius_m, hole.falloff));
      });
}

LayeredCloud::LayeredCloud(Layered settings, uint32_t own_seed, const Viewpoint& view,
                           const Wind& wind, double time_s)
    : layer(std::move(settings)),
      seed(own_seed),
      viewpoint(view),
      drift_m(
          layer.wind.value_or(wind).drift_m(time_s) +
          Vec3{-view.position_m.x, -view.position_m.y, layer.scale_m * time_s / layer.evolution_s}),
      level(layer.cover ? threshold_for_cover(layer, seed, *layer.cover) : layer.threshold) {
  const double shaded = level - layer.softness;
  color_map = layer.color_map.value_or(
      std::vector<Stop<Rgb>>{{std::min(0.0, shaded), layer.shade_color * 0.75F},
                             {shaded, layer.shade_color},
                             {level, layer.bright_color}});
  mask_map = layer.mask_map.value_or(
      std::vector<Stop<double>>{{level - layer.edge / 2, 1}, {level + layer.edge / 2, 0}});
  lit_map = stretch_brightness(color_map);
}

}  // namespace welkin
