#include "transport/fragments.h"

#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/fragments.cpp"
#include <hwy/foreach_target.h>

#include "core/shell-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

void reach_ground(const TransportScene& scene, const Vec3Batch& directions,
                  FloatBatch& distance_m) {
  for (int i = 0; i < kBatchSize; i += kLanes) {
    store(distance_to_ground(splat(scene.eye_m), load(directions, i), scene.planet_m, kFarM),
          &distance_m[i]);
  }
}

/// Their points start out as the origins of their rays.
void place_fragments(float start_footprint_m, float footprint, Fragments& round) {
  for (int i = 0; i < round.count; i += kLanes) {
    const Float distance_m = load(&round.distance_m[i]);
    store(mul_add(load(round.direction, i), distance_m, load(round.point_m, i)), round.point_m, i);
    store(distance_m * footprint + start_footprint_m, &round.footprint_m[i]);
    const Float depth = load(&round.depth[i]);
    // The last piece stands for all behind it, or a bright sky would show through thick cloud.
    store(select(load(&round.depth_before[i]) + depth >= kOpaqueDepth, 1.0F, -expm1(-depth)),
          &round.opacity[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(reach_ground);
HWY_EXPORT(place_fragments);

namespace {

/// The depth along a ray at which the piece that starts at `depth` ends. Cuts lie at the same
/// depths on every ray, wherever gaps add more: otherwise their changes would show as outlines.
float next_cut(const Fragmentation& pieces, float depth) {
  constexpr float kLastCut = 3.3F;  // So little light comes from further in that one piece will do.
  float cut = pieces.first_depth;
  while (cut < 1.02F * depth) cut = pieces.first_depth + pieces.growth * cut;
  return cut > kLastCut ? 1.001F * kOpaqueDepth : cut;
}

}  // namespace

void Fragments::append(const Fragments& from, int i) {
  for (FloatBatch Fragments::*part : std::array<FloatBatch Fragments::*, 6>{
           &Fragments::distance_m, &Fragments::opacity, &Fragments::footprint_m,
           &Fragments::start_m, &Fragments::depth, &Fragments::depth_before}) {
    (this->*part)[count] = (from.*part)[i];
  }
  direction.set(count, from.direction.at(i));
  point_m.set(count, from.point_m.at(i));
  ray[count++] = from.ray[i];
}

StepControl view_stepping(float ray_footprint, float coarsest_rad) {
  return {std::min(ray_footprint, coarsest_rad)};
}

void find_ground(const TransportScene& scene, const RayBatch& rays, FloatBatch& distance_m) {
  if (rays.parallel) return distance_m.fill(rays.parallel->length_m);
  HWY_DYNAMIC_DISPATCH(reach_ground)(scene, rays, distance_m);
}

CutLayer cut_layer(const TransportScene& scene, const Medium& medium, const Fragmentation& cut,
                   const RayBatch& rays, FloatBatch& end_m) {
  constexpr int kMostRounds = 40;

  StepControl stepping = view_stepping(rays.footprint, cut.coarsest_rad);
  // Cloud that lies far apart has different light and haze. Longer spans drew outlines on
  // stratocumulus.
  stepping.span_m = static_cast<float>(medium.bounds.height_m()) / cut.spans;
  stepping.span_share = 0.03F;

  CutLayer layer;
  layer.rounds.reserve(8);
  std::array<uint8_t, kBatchSize> ray_of;
  std::iota(ray_of.begin(), ray_of.end(), 0);
  RaySegments segments;
  segments.origin_m.z.fill(static_cast<float>(scene.eye_m.z));
  if (rays.parallel) segments.origin_m = rays.parallel->origin_m;
  segments.footprint_m.fill(rays.start_footprint_m());
  segments.direction = static_cast<const Vec3Batch&>(rays);
  segments.end_m = end_m;
  segments.limit.fill(cut.first_depth);
  segments.count = kBatchSize;
  for (int number = 1; segments.count > 0; ++number) {
    if (number == kMostRounds) {
      segments.limit.fill(kOpaqueDepth);
      stepping.span_m = 0;
    }
    march(medium, cut.extinction_per_m, stepping, segments);
    Fragments& round = layer.rounds.emplace_back();
    const int count = std::exchange(segments.count, 0);
    for (int i = 0; i < count; ++i) {
      const float depth = std::exchange(segments.depth[i], 0.0F);
      const float moment_m = std::exchange(segments.moment_m[i], 0.0F);
      if (!(depth > 1e-20F)) continue;
      const uint8_t ray = ray_of[i];
      const int piece = round.count++;
      round.ray[piece] = ray;
      round.direction.set(piece, rays.at(ray));
      round.point_m.set(piece, rays.origin_m(ray, scene.eye_m));
      round.distance_m[piece] = moment_m / -std::expm1(-depth);
      round.start_m[piece] = segments.start_m[i];
      round.depth_before[piece] = layer.total_depth[ray];
      const float total = layer.total_depth[ray] += depth;
      round.depth[piece] = depth;
      const float reached_m = segments.end_m[i];
      if (total >= kOpaqueDepth) end_m[ray] = reached_m;
      if (reached_m >= end_m[ray] || number == kMostRounds) continue;
      const int next = segments.count++;
      ray_of[next] = ray;
      segments.origin_m.set(next, rays.origin_m(ray, scene.eye_m));
      segments.direction.set(next, rays.at(ray));
      segments.start_m[next] = reached_m;
      // Detail counts for less the deeper it lies.
      segments.footprint_m[next] =
          rays.start_footprint_m() +
          std::min(0.3F / cut.extinction_per_m, 12.0F) * std::min(total, 2.0F);
      segments.end_m[next] = end_m[ray];
      segments.limit[next] = next_cut(cut, total) - total;
    }
    HWY_DYNAMIC_DISPATCH(place_fragments)
    (rays.start_footprint_m(), stepping.footprint_per_m, round);
    if (round.count == 0) layer.rounds.pop_back();
  }
  return layer;
}

}  // namespace welkin
#endif
