#include "render/cloud_matte.h"

#include "core/parallel.h"
#include "core/sphere-inl.h"
#include "lights/sky_rule.h"
#include "render/sunlight.h"
#include "render/tiles.h"

namespace welkin {
namespace {

/// The whole way of one ray through one layer.
struct LayerCrossing {
  int ray;
  int layer;
  float distance_m;  ///< To the middle of what is seen.
  float depth;
  float opacity;
};

FloatBatch reach_of(const World& world, const RayBatch& rays) {
  const Vec3 eye_m = world.eye_m() + Vec3{0, 0, world.terrain.radius_m};
  FloatBatch reach_m;
  for (int i = 0; i < kBatchSize; ++i) {
    reach_m[i] = rays.parallel ? rays.parallel->length_m
                               : static_cast<float>(HWY_NAMESPACE::distance_to_sphere(
                                                        eye_m, rays.at(i), world.terrain.radius_m)
                                                        .value_or(kFarM));
  }
  return reach_m;
}

/// The furthest first. A layer is followed to `depth_limit`, and is opaque if it gets there.
std::vector<LayerCrossing> cross_layers(const World& world, const RayBatch& seen,
                                        float depth_limit) {
  const Bend& bend = world.terrain.bend;
  const RayBatch rays = bend.traced(seen);
  const FloatBatch reach_m = reach_of(world, rays);
  std::vector<LayerCrossing> crossings;
  for (size_t body = 0; body < world.bodies.size(); ++body) {
    RaySegments segments;
    for (int i = 0; i < kBatchSize; ++i)
      segments.add(rays.origin_m(i, world.eye_m()), rays.at(i), depth_limit);
    segments.end_m = reach_m;
    segments.footprint_m.fill(rays.start_footprint_m());
    const Medium& medium = world.bodies[body].medium;
    StepControl stepping = view_stepping(medium, rays.footprint, coarsest_rad(world));
    stepping.span_m = kFarM;
    march(medium, static_cast<float>(medium.extinction_per_m), stepping, segments);
    for (int i = 0; i < kBatchSize; ++i) {
      const float depth = segments.depth[i];
      if (!(depth > 1e-20F)) continue;
      const float opacity = -std::expm1(-depth);
      crossings.push_back({i, world.layer_of_body[body], segments.moment_m[i] / depth, depth,
                           depth >= depth_limit ? 1 : opacity});
    }
  }
  for_each_sheet_crossing(world, rays, [&](size_t sheet, const CloudBatch& cloud) {
    for (int i = 0; i < kBatchSize; ++i) {
      const float opacity = std::min(cloud.opacity[i], 1.0F);
      if (opacity <= 0) continue;
      crossings.push_back({i, world.layer_of_sheet[sheet], cloud.distance_m[i],
                           std::min(-std::log1p(-opacity), kShadowDepthLimit), opacity});
    }
  });
  std::erase_if(crossings,
                [&](const LayerCrossing& one) { return bend.is_carried_down(seen.z[one.ray]); });
  std::ranges::stable_sort(crossings, std::greater(), &LayerCrossing::distance_m);
  return crossings;
}

std::array<Label, kBatchSize> trace_labels(const World& world, const RayBatch& seen) {
  constexpr float kDeepest = 1000;
  constexpr float kVisibleDepth = 0.03F;  // Thinner cirrus is subvisual (Sassen and Cho 1992).
  std::array<Label, kBatchSize> labels{};
  FloatBatch largest_share{};
  for (const LayerCrossing& crossing : cross_layers(world, seen, kDeepest)) {
    Label& label = labels[crossing.ray];
    label.optical_depth = std::min(label.optical_depth + crossing.depth, kDeepest);
    float& share = largest_share[crossing.ray];
    share *= 1 - crossing.opacity;
    if (crossing.opacity <= share) continue;
    share = crossing.opacity;
    label.layer = static_cast<float>(crossing.layer + 1);
  }
  for (Label& label : labels) label.layer = label.optical_depth < kVisibleDepth ? 0 : label.layer;
  return labels;
}

}  // namespace

MatteBatch trace_matte(const World& world, const RayBatch& seen) {
  const auto scale = static_cast<float>(world.terrain.scale);
  MatteBatch matte{};
  for (const LayerCrossing& crossing : cross_layers(world, seen, kShadowDepthLimit))
    matte[crossing.ray] =
        lerp(matte[crossing.ray], {1, crossing.distance_m / scale}, crossing.opacity);
  return matte;
}

Raster<Matte> render_matte(const World& world, const ProgressCallback& on_progress) {
  // Edges are found by relative contrast, so clear sky must not be black.
  constexpr float kClearLevel = 0.25F;
  constexpr int kMostTracedSamples = 16;  // The path tracer's many samples are for its noise.
  const auto shade = [&](const RayBatch& rays, RgbBatch& color, MatteBatch* matte) {
    *matte = trace_matte(world, rays);
    for (int i = 0; i < kBatchSize; ++i)
      color.set(i, Rgb{1, 1, 1} * (kClearLevel + (*matte)[i].opacity));
  };
  const int samples = !world.has_clouds()    ? 1
                      : world.is_path_traced ? std::min(world.samples, kMostTracedSamples)
                                             : world.samples;
  Raster<Matte> matte(world.camera.width, world.camera.height);
  render_tiles(shade, world.camera,
               {samples, world.bodies.empty() ? Sampling::kEverywhere : Sampling::kAtEdges},
               on_progress, &matte);
  return matte;
}

Raster<Label> render_labels(const World& world, const ProgressCallback& on_progress) {
  const auto shade = [&](const RayBatch& rays, RgbBatch& color, MatteBatch* /*matte*/) {
    const std::array labels = trace_labels(world, rays);
    for (int i = 0; i < kBatchSize; ++i)
      color.set(i, {labels[i].layer, labels[i].optical_depth, 0});
  };
  const Image packed = render_tiles(shade, world.camera, {}, on_progress);
  Raster<Label> labels(packed.width(), packed.height());
  std::ranges::transform(packed.pixels(), labels.pixels().begin(), [](Rgb both) {
    return Label{both.r, both.g};
  });
  clear_margins(world.camera, labels);
  return labels;
}

CloudCover measure_cloud_cover(const World& world, bool is_draft) {
  if (!world.has_clouds()) return {};
  const int batches = is_draft ? 5 : 24;
  const int count = batches * kBatchSize;
  std::vector<std::vector<LayerCrossing>> crossings(batches);
  parallel_for(batches, [&](int batch) {
    RayBatch rays;
    rays.footprint = kSkyRuleFootprintRad;
    for (int i = 0; i < kBatchSize; ++i) {
      const int ray = batch * kBatchSize + i;  // Of a Fibonacci lattice, which is even in area.
      rays.set(i, direction_from_angles(ray * kGoldenAngleRad, std::asin((ray + 0.5) / count)));
    }
    crossings[batch] = cross_layers(world, rays, kShadowDepthLimit);
  });
  CloudCover cover;
  for (const std::vector<LayerCrossing>& batch : crossings) {
    FloatBatch hidden{};
    for (const LayerCrossing& crossing : batch) {
      const float more = crossing.opacity * (1 - hidden[crossing.ray]);
      hidden[crossing.ray] += more;
      cover.total += 1.0 * more / count;
      cover.by_layer.resize(std::max<size_t>(cover.by_layer.size(), crossing.layer + 1));
      cover.by_layer[crossing.layer] += 1.0 * crossing.opacity / count;
    }
  }
  return cover;
}

}  // namespace welkin
