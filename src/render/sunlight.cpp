#include "render/sunlight.h"
namespace welkin {
namespace {

/// The width of one part of the sun's disc, when a batch covers it.
const auto kDiscPartRad = static_cast<float>(kSunRadiusRad * std::sqrt(kPi / kBatchSize));

FloatBatch pass_bodies(const World& world, float footprint_rad, RaySegments& segments) {
  for (const CloudBody& body : world.bodies)
    march(body.medium, static_cast<float>(body.medium.extinction_per_m),
          view_stepping(body.medium, footprint_rad), segments);
  return transmittance_of(segments);
}

std::vector<DiscNode> disc_rule(const SunDisc& disc, int count) {
  std::vector<DiscNode> nodes;
  for (int i = 0; i < count; ++i) {
    const Vec3 direction = disc.world_from_disc(count == 1 ? Vec2{} : spiral_point(i, count));
    const float weight = luminance(disc.uneclipsed_radiance(direction));
    if (weight > 0) nodes.push_back({direction, weight});
  }
  return nodes;
}

}  // namespace

float coarsest_rad(const World& world) {
  constexpr float kCoarsestDraftRad = 6e-3F;  // Any more, and small clouds change their outlines.
  return world.camera.is_draft ? kCoarsestDraftRad : kCoarsestRad;
}

void for_each_sheet_crossing(const World& world, const RayBatch& traced,
                             const std::function<void(size_t, const CloudBatch&)>& take) {
  CloudBatch cloud;
  const std::vector<LayeredCloud>& sheets = world.lights[0].sheets;
  for (size_t i = 0; i < sheets.size(); ++i) {
    for (const Leg leg : kLegs) {
      if (sheets[i].trace(traced, leg, cloud)) take(i, cloud);
    }
  }
}

FloatBatch see_through_clouds(const World& world, const RayBatch& seen) {
  const RayBatch rays = world.terrain.bend.traced(seen);
  RaySegments segments;
  for (int i = 0; i < kBatchSize; ++i) segments.add(world.eye_m(), rays.at(i), kDiscDepthLimit);
  FloatBatch passed = pass_bodies(world, rays.footprint, segments);
  for_each_sheet_crossing(world, rays, [&](size_t /*sheet*/, const CloudBatch& cloud) {
    for (int i = 0; i < kBatchSize; ++i) passed[i] *= 1 - cloud.opacity[i];
  });
  return passed;
}

FloatBatch pass_clouds(const World& world, const std::vector<Vec3>& points_m, double altitude_m,
                       Vec3 toward) {
  RaySegments segments;
  GroundBatch ground{};
  for (const Vec3 point_m : points_m) {
    ground.position_m.set(segments.count, point_m + Vec3{0, 0, world.terrain.radius_m});
    segments.add(point_m, toward, kShadowDepthLimit);
  }
  FloatBatch passed = pass_bodies(world, kDiscPartRad, segments);
  for (const LayeredCloud& sheet : world.lights[0].sheets) {
    if (sheet.altitude_m() > altitude_m)
      sheet.cast_shadow(ground, {toward, altitude_m, kDiscPartRad}, passed);
  }
  return passed;
}

std::vector<DiscNode> sun_rule(const World& world, int count) {
  if (world.heavens) return disc_rule(world.heavens->sun.shape, count);
  std::vector<DiscNode> nodes;
  const Frame3 frame = look_toward(world.seen_sun);
  for (int i = 0; i < count && world.lights[0].direction.z > 0; ++i) {
    nodes.push_back(
        {toward_disc(frame, kSunRadiusRad, count == 1 ? Vec2{} : spiral_point(i, count)), 1});
  }
  return nodes;
}

double disc_transmittance(const World& world, const SunDisc& disc) {
  const std::vector<DiscNode> nodes = disc_rule(disc, kBatchSize);
  if (nodes.empty()) return 0;
  RayBatch rays;
  rays.footprint = kDiscPartRad;
  for (int i = 0; i < kBatchSize; ++i) rays.set(i, nodes[i % nodes.size()].direction);
  const FloatBatch passed = see_through_clouds(world, rays);
  double sum = 0;
  double total = 0;
  for (size_t i = 0; i < nodes.size(); ++i) {
    sum += static_cast<double>(nodes[i].weight) * passed[i];
    total += nodes[i].weight;
  }
  return sum / total;
}

}  // namespace welkin
