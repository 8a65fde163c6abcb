#include <numeric>

#include "media/march.h"

#include "core/random.h"
#include "core/simd_targets.h"
#include "support/clouds.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

/// The share of random columns within reach that stop more than this.
double cover_of(const Medium& volume, double reach_m, float depth) {
  constexpr int kBatches = 40;
  RandomSequence random(5, 0);
  int64_t covered = 0;
  for (int batch = 0; batch < kBatches; ++batch) {
    RaySegments flights;
    for (int i = 0; i < kBatchSize; ++i) {
      flights.add({random.between(-reach_m, reach_m), random.between(-reach_m, reach_m), -1000},
                  {0, 0, 1}, 50);
    }
    march(volume, static_cast<float>(volume.extinction_per_m), {}, flights);
    covered += std::ranges::count_if(flights.depth, [&](float own) { return own > depth; });
  }
  return static_cast<double>(covered) / (kBatches * kBatchSize);
}

TEST_CASE("every genus has the cover that was asked for") {
  const Genus genus =
      GENERATE(Genus::kCumulus, Genus::kCongestus, Genus::kStratocumulus, Genus::kStratus,
               Genus::kAltocumulus, Genus::kCirrus, Genus::kNimbostratus, Genus::kAltostratus,
               Genus::kCirrostratus, Genus::kCirrocumulus);
  Volumetric layer = Volumetric::of(genus);
  layer.cover = GENERATE(0.0, 0.1, 0.5, 0.7, 0.85, 1.0);
  CAPTURE(genus);
  CHECK(cover_of(medium_of(layer, 3), std::max(30e3, 10 * layer.scale_m),
                 genus >= Genus::kCirrus ? 0.03F : 0.69F) == within(layer.cover, 0.03));
}

TEST_CASE("a march finds the chord of a sphere on every SIMD target") {
  const Volumetric sphere{Genus::kShapes, 1, 0,         0, 1000,
                          0.01,           1, HgPhase(), 0, {{{0, 0, 3000}, {500, 500, 500}}}};
  for_each_simd_target([&] {
    RaySegments flights;
    for (const double x_m : {0.0, 300.0, 480.0, 520.0}) flights.add({x_m, 0, 0}, {0, 0, 1}, 50);
    march(medium_of(sphere, 0), 0.01F, {}, flights);
    CHECK(flights.depth[0] == near(10, 0.002));
    CHECK(flights.depth[1] == near(8, 0.002));
    CHECK(flights.depth[2] == near(2.8, 0.01));
    CHECK(flights.depth[3] == 0);
    CHECK(flights.moment_m[0] / flights.depth[0] == near(3000, 0.001));
  });
}

TEST_CASE("marches in many batches, or in pieces, find what one march does") {
  const Medium medium = medium_of(Volumetric::of(Genus::kCumulus), 5);
  RaySegments whole;
  for (int i = 0; i < 200; ++i) whole.add({97.0 * i, 0, 0}, normalize({0.3, 0.5, 1}), 50);
  std::vector<RaySegments> batches(3, whole);
  RaySegments pieces = whole;
  march(medium, 0.01F, {}, whole);
  march(medium, 0.01F, {}, batches);
  for (const RaySegments& batch : batches) CHECK(batch.depth == whole.depth);

  pieces.limit.fill(0.5F);
  double taken = 0;
  march(medium, 0.01F, {}, pieces, [&](int i) {
    taken += std::exchange(pieces.depth[i], 0.0F);
    pieces.end_m[i] = kFarM;
    return std::optional(0.0F);
  });
  CHECK(taken > 10);
  CHECK(std::accumulate(pieces.depth.begin(), pieces.depth.end(), taken) ==
        near(std::accumulate(whole.depth.begin(), whole.depth.end(), 0.0), 0.03));
}

TEST_CASE("a march stops at the right depth within a step whose density changes") {
  // Over 100 m, of which the march takes all in one step, the density runs from 0 to 1 or back.
  const bool in_peak = GENERATE(false, true);
  const bool rising = GENERATE(false, true);
  CAPTURE(in_peak, rising);
  const auto ramp = [&](const FieldPoints& points, FieldValues& values) {
    for (int i = 0; i < kBatchSize; ++i) {
      const float share = points.z[i] / 100;
      const float density = rising ? share : 1 - share;
      values.inside[i] = in_peak ? 1 : density;
      values.peak[i] = in_peak ? std::clamp(density, 0.0F, 1.0F) : 1;
    }
    values.step_m.fill(100);
    values.majorant.fill(1);
    values.majorant_m.fill(0);
  };
  const Medium volume{{kEarthRadiusM, 1000, 2000}, {{0, 0, 1000}}, ramp, 0.1};
  for_each_simd_target([&] {
    RaySegments flights;
    for (const float depth : {0.2F, 1.25F, 3.2F}) flights.add({0, 0, 1000}, {0, 0, 1}, depth);
    march(volume, 0.1F, {}, flights);
    for (int i = 0; i < flights.count; ++i) {
      const double share = flights.limit[i] / 5.0;
      CHECK(flights.end_m[i] ==
            within(100 * (rising ? std::sqrt(share) : 1 - std::sqrt(1 - share)), 0.5));
    }
  });
}

Medium with_short_steps(Medium medium) {
  medium.field = [field = medium.field](const FieldPoints& points, FieldValues& values) {
    field(points, values);
    values.step_m.fill(2);
  };
  return medium;
}

TEST_CASE("a march prints no ripples on thin sheets that are seen aslant") {
  Volumetric layer = Volumetric::of(GENERATE(Genus::kCirrus, Genus::kAltostratus));
  layer.scale_m = 9000;
  const Medium volume = medium_of(layer, GENERATE(1, 2));
  const auto depths = [](const Medium& medium) {
    return depths_along(medium, 256, 32, 1e3F, [](int x, int y) {
      return Line{{x * 130.0, y * 900.0, 0}, {0.5, 0.7, std::sqrt(0.26)}};
    });
  };
  const Raster<float> quick = depths(volume);
  const Raster<float> slow = depths(with_short_steps(volume));
  double squared_error = 0;
  double power = 0;
  for (size_t i = 0; i < slow.pixels().size(); ++i) {
    squared_error += square(quick.pixels()[i] - slow.pixels()[i]);
    power += square(slow.pixels()[i]);
  }
  CAPTURE(layer.genus);
  CHECK(std::sqrt(squared_error / power) < 0.025);
}

TEST_CASE("a march neither steps over scraps of cumulus nor thins them") {
  const Medium volume = medium_of(Volumetric::of(Genus::kCumulus), 1);
  const Medium crawled = with_short_steps(volume);
  RandomSequence random(2, 0);
  int scraps = 0;
  int missed = 0;
  double quick_opacity = 0;
  double slow_opacity = 0;
  for (int batch = 0; batch < 100; ++batch) {
    RaySegments quick;
    quick.footprint_m.fill(4);
    for (int i = 0; i < kBatchSize; ++i)
      quick.add({random.between(-9e3, 9e3), random.between(-9e3, 9e3), 0}, {0.8, 0, 0.6}, 9);
    RaySegments slow = quick;
    march(volume, 0.12F, {}, quick);
    march(crawled, 0.12F, {}, slow);
    for (int i = 0; i < kBatchSize; ++i) {
      const bool is_scrap = slow.depth[i] > 1 && slow.depth[i] < 9;
      scraps += is_scrap ? 1 : 0;
      missed += is_scrap && quick.depth[i] < slow.depth[i] / 4 ? 1 : 0;
      if (slow.depth[i] + quick.depth[i] > 3) continue;
      quick_opacity -= std::expm1(-quick.depth[i]);
      slow_opacity -= std::expm1(-slow.depth[i]);
    }
  }
  CHECK(missed < scraps / 150);
  CHECK(quick_opacity == near(slow_opacity, 0.04));
}

TEST_CASE("a layer drifts with its own wind and slowly changes shape") {
  Volumetric layer = Volumetric::of(GENERATE(Genus::kCumulus, Genus::kAltocumulus, Genus::kCirrus));
  layer.wind = {20, 180};
  const auto opacities = [&](double time_s, double north_m) {
    RaySegments flights;
    for (int i = 0; i < kBatchSize; ++i) flights.add({i * 97.0 - 12e3, north_m, 0}, {0, 0, 1}, 5);
    march(medium_of(layer, 0, time_s), static_cast<float>(layer.extinction_per_m), {}, flights);
    return flights.depth;
  };
  const FloatBatch first = opacities(0, 0);
  const auto change = [&](double time_s, double north_m) {
    const FloatBatch later = opacities(time_s, north_m);
    double sum = 0;
    for (int i = 0; i < kBatchSize; ++i) sum += std::abs(later[i] - first[i]);
    return sum;
  };
  const double following = change(10, 200);
  CHECK(following > 0);
  CHECK(following < change(10, 100) / 2);
  CHECK(following < change(10, 300) / 2);
  CHECK(change(600, 12000) > 5 * following);
}

TEST_CASE("no cloud lies within the distance that a field calls clear") {
  const auto [layers, body] = GENERATE(table<std::string, size_t>(
      {{R"({"type": "volumetric"})", 0},
       {R"({"type": "volumetric", "thickness_m": 500, "tile_m": 30000,
            "regions": [{"radius_m": 9000, "cover": 0.9}, {"center_m": [0, 9000], "radius_m": 5000}]})",
        0},
       {R"({"type": "volumetric", "genus": "cumulonimbus"})", 0},
       {R"({"type": "cloud", "width_m": 30000, "height_m": 3000, "position_m": [0, 0]},
           {"type": "cloud", "genus": "cumulonimbus", "age": 0.7})",
        0},
       {R"({"type": "volumetric", "rain_mm_per_h": 3})", 1}}));
  CAPTURE(layers);
  const Medium volume = scene_media(layers)[body];
  const double base_m = volume.bounds.low_m - volume.placement.origin_m.z;
  RandomSequence random(2, 0);
  int tried = 0;
  for (int batch = 0; batch < 400; ++batch) {
    FieldPoints points{};
    FieldValues here, there;
    points.count = kBatchSize;
    for (int i = 0; i < kBatchSize; ++i)
      points.set(i, {random.between(-5e4, 5e4), random.between(-5e4, 5e4),
                     base_m + random.between(0, volume.bounds.height_m())});
    volume.field(points, here);
    for (int i = 0; i < kBatchSize; ++i) {
      points.set(i, points.at(i) + direction_from_angles(random.between(0, 2 * kPi), 0) *
                                       std::max(here.majorant_m[i], 0.0F));
    }
    volume.field(points, there);
    for (int i = 0; i < kBatchSize; ++i) {
      tried += here.majorant_m[i] > 0 ? 1 : 0;
      if (here.majorant_m[i] > 0 && there.inside[i] > 0 && there.peak[i] > 0)
        FAIL("cloud within " << here.majorant_m[i] << " m");
    }
  }
  CHECK(tried > 10000);
}

}  // namespace
}  // namespace welkin::test
