// Clouds from above, against what satellites measure.
#include <numeric>

#include "context/assets.h"
#include "support/clouds.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

constexpr int kMapSide = 4 * kBatchSize;
constexpr double kMapPixelM = 30;

/// In pixels.
struct Outline {
  double area = 0;
  double perimeter = 0;
};

std::vector<Outline> outlines_in(const Raster<float>& depths, float limit) {
  const auto is_cloud = [&](int x, int y) {
    return std::min(x, y) >= 0 && std::max(x, y) < kMapSide && depths.at(x, y) >= limit;
  };
  std::vector<bool> seen(size_t{kMapSide} * kMapSide);
  std::vector<Outline> outlines;
  for (int first = 0; first < kMapSide * kMapSide; ++first) {
    if (seen[first] || !is_cloud(first % kMapSide, first / kMapSide)) continue;
    Outline& outline = outlines.emplace_back();
    seen[first] = true;
    for (std::vector<int> open{first}; !open.empty(); ++outline.area) {
      const int x = open.back() % kMapSide;
      const int y = open.back() / kMapSide;
      open.pop_back();
      for (const auto& [u, v] : {std::pair{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
        if (!is_cloud(u, v)) {
          ++outline.perimeter;
        } else if (!seen[v * kMapSide + u]) {
          seen[v * kMapSide + u] = true;
          open.push_back(v * kMapSide + u);
        }
      }
    }
  }
  return outlines;
}

double fitted_slope(const std::vector<Vec2>& points) {
  const auto count = static_cast<double>(points.size());
  Vec2 mean;
  for (const Vec2 p : points) mean = {mean.x + p.x / count, mean.y + p.y / count};
  Vec2 sums;
  for (const Vec2 p : points)
    sums = {sums.x + square(p.x - mean.x), sums.y + (p.x - mean.x) * (p.y - mean.y)};
  return sums.y / sums.x;
}

// Zhao and Di Girolamo 2007 found a dimension of 1.28 and an exponent of 2.19, and Lovejoy 1982 a
// dimension of 1.35.
TEST_CASE("cumulus has the outlines and the sizes that satellites see") {
  Volumetric layer;
  const auto [seed, cover] =
      GENERATE(table<uint32_t, double>({{101, 0.35}, {102, 0.15}, {103, 0.25}}));
  layer.cover = cover;
  const float limit = std::numbers::ln2_v<float>;
  std::vector<Vec2> perimeters;
  std::array<int, 5> by_octave{};  // From 120 m to 3840 m across.
  for (const Outline& cloud :
       outlines_in(depth_map(medium_of(layer, seed), kMapPixelM, kMapSide, limit), limit)) {
    const double side = std::sqrt(cloud.area);
    if (side < 4) continue;
    perimeters.push_back({std::log(side), std::log(cloud.perimeter)});
    if (const auto octave = static_cast<size_t>(std::log2(side / 4)); octave < by_octave.size())
      ++by_octave[octave];
  }
  std::vector<Vec2> counts;
  counts.reserve(by_octave.size());
  for (size_t octave = 0; octave < by_octave.size(); ++octave)
    counts.push_back(
        {static_cast<double>(octave), std::log2(by_octave[octave]) - static_cast<double>(octave)});
  CAPTURE(seed);
  CHECK(fitted_slope(perimeters) == within(1.325, 0.075));
  CHECK(-fitted_slope(counts) == within(2.15, 0.35));
}

TEST_CASE("heaps hide as much of the sky at every footprint") {
  const Medium layer = medium_of(Volumetric::of(GENERATE(Genus::kCumulus, Genus::kCongestus)), 104);
  const auto hidden = [&](float footprint_m) {
    constexpr int kRays = 16 * kBatchSize;
    double sum = 0;
    for (int first = 0; first < kRays; first += kBatchSize) {
      RaySegments segments;
      for (int ray = first; ray < first + kBatchSize; ++ray) {
        segments.add(
            direction_from_angles(ray * kGoldenAngleRad, 0) * (15e3 * std::sqrt(1.0 * ray / kRays)),
            {0, 0, 1}, 8);
      }
      segments.footprint_m.fill(footprint_m);
      march(layer, 0.04F, {.longest_m = 25}, segments);
      for (const float passed : transmittance_of(segments)) sum += 1 - passed;
    }
    return sum;
  };
  const double sharp = hidden(1);
  for (const float footprint_m : {20.0F, 400.0F}) CHECK(hidden(footprint_m) == near(sharp, 0.08));
}

TEST_CASE("an unbroken deck has no thin spot, near or far") {
  Volumetric layer = Volumetric::of(
      GENERATE(Genus::kStratocumulus, Genus::kStratus, Genus::kNimbostratus, Genus::kAltostratus));
  layer.cover = 1;
  const uint32_t seed = GENERATE(0, 1, 2);
  const Raster<float> depths = depth_map(medium_of(layer, seed), 400, 256, 5);
  CAPTURE(layer.genus, seed);
  CHECK(std::ranges::min(depths.pixels()) > 1);
}

TEST_CASE("altostratus has crisp detail, and is no blur") {
  const Medium layer = medium_of(Volumetric::of(Genus::kAltostratus), GENERATE(1, 2, 3));
  const Raster<float> depths = depths_along(layer, 1024, 16, 1e3F, [](int x, int y) {
    return Line{{x * 20.0, y * 1500.0, 0}, {0.5, 0.7, std::sqrt(0.26)}};
  });
  // A second difference is blind to what is wider than its lag.
  const auto roughness = [&](int lag) {
    double sum = 0;
    for (int y = 0; y < depths.height(); ++y) {
      for (int x = 32; x < depths.width() - 32; ++x)
        sum += square(depths.at(x - lag, y) - 2 * depths.at(x, y) + depths.at(x + lag, y));
    }
    return std::sqrt(sum);
  };
  CHECK(roughness(2) > 0.11 * roughness(32));
}

TEST_CASE("cumulus grows and dies without a jump") {
  Assets assets;
  const CloudLayerPlan plan = plan_layer(Volumetric(), {0, 0}, 7).value();
  const auto opacities = [&](double time_s) {
    Raster<float> map = depth_map(
        place_layer(plan, *assets.shape(plan.model), {}, kEarthRadiusM, time_s), 100, 128, 6);
    for (float& value : map.pixels()) value = -std::expm1(-value);
    return map;
  };
  const auto share_changed = [&](double from_s, double to_s) {
    const Raster<float> from = opacities(from_s);
    const Raster<float> to = opacities(to_s);
    return std::transform_reduce(from.pixels().begin(), from.pixels().end(), to.pixels().begin(),
                                 0.0, std::plus(),
                                 [](float a, float b) { return std::abs(a - b) > 0.5F ? 1 : 0; }) /
           (128 * 128);
  };
  // A cloud 300 m across would be more.
  for (const double time_s : {0.0, 599.5, 1199.5, 2399.5, 86400.0})
    CHECK(share_changed(time_s, time_s + 1) < 5e-4);
  CHECK(share_changed(0, 900) > 0.05);
}

}  // namespace
}  // namespace welkin::test
