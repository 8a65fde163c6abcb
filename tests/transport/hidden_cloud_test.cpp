#include <fmt/format.h>

#include "render/shader.h"
#include "support/scenes.h"
#include "support/test.h"

namespace welkin::test {
namespace {

/// A uniform deck from 1,000 m up, below another.
World two_decks(double lower_extinction_per_m) {
  return world_of(settings_of(fmt::format(
      R"({{"camera": {{"elevation_deg": 90, "fov_deg": 20}}, "clouds": [
        {{"type": "volumetric", "genus": "uniform", "base_m": 3000, "thickness_m": 200}},
        {{"type": "volumetric", "genus": "uniform", "base_m": 1000, "thickness_m": 500,
          "extinction_per_m": {}}}]}})",
      lower_extinction_per_m)));
}

Fragments pieces_of(std::initializer_list<std::array<float, 3>> rays_distances_and_opacities) {
  Fragments pieces{};
  for (const auto [ray, distance_m, opacity] : rays_distances_and_opacities) {
    pieces.ray[pieces.count] = static_cast<uint8_t>(ray);
    pieces.distance_m[pieces.count] = distance_m;
    pieces.opacity[pieces.count++] = opacity;
  }
  return pieces;
}

TEST_CASE("only the pieces behind an opaque one on their own ray go unlit") {
  std::array layers{CutLayer{{pieces_of({{0, 100, 0.5F}, {1, 900, 0.5F}, {0, 900, 1}})}},
                    CutLayer{{pieces_of({{0, 500, 1}, {1, 500, 0.99F}})}}};
  drop_hidden(layers);
  const Fragments& left = layers[0].batches.at(0);
  REQUIRE(left.count == 2);
  CHECK(left.distance_m[0] == 100);
  CHECK(left.ray[1] == 1);
  CHECK(layers[1].batches.at(0).count == 2);
}

TEST_CASE("the depth of a ray in one layer is the same wherever another layer hides it") {
  const World world = two_decks(0.01);
  const LightingJob job = lighting_job(world, world.lights[0]);
  const TransportScene scene = job.make_scene();
  const ScaledMedium& lower = *std::ranges::min_element(
      scene.layers, {}, [](const ScaledMedium& layer) { return layer.medium.bounds.low_m; });
  RayBatch rays;
  for (int i = 0; i < kBatchSize; ++i) rays.set(i, {0, 0, 1});
  FloatBatch end_m;
  end_m.fill(kFarM);
  end_m[1] = 1100;
  const CutLayer cut = cut_layer(scene, lower.medium, job.fragmentation_of(lower), rays, end_m);
  CHECK(cut.total_depth[0] == near(500 * lower.extinction_per_m, 0.01));
  CHECK(cut.total_depth[1] == near(cut.total_depth[0], 0.01));
}

TEST_CASE("a layer behind an opaque one keeps a tenth of its samples") {
  const auto samples_of_upper = [](const World& world) {
    const LightingJob job = lighting_job(world, world.lights[0]);
    const TransportScene scene = job.make_scene();
    const ScaledMedium& upper = *std::ranges::max_element(
        scene.layers, {}, [](const ScaledMedium& layer) { return layer.medium.bounds.low_m; });
    double count = 0;
    for (const TrainingBatch& batch : gather_training_samples(
             scene, upper, {job.view, job.fragmentation_of(upper), 40000, 1}, {}))
      count += batch.probes.count;
    return count;
  };
  CHECK(samples_of_upper(two_decks(0.1)) / samples_of_upper(two_decks(1e-6)) == within(0.1, 0.02));
}

}  // namespace
}  // namespace welkin::test
