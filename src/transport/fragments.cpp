#include "transport/fragments.h"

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
void place_fragments(float start_footprint_m, float footprint, Fragments& batch) {
  for (int i = 0; i < batch.count; i += kLanes) {
    const Float distance_m = load(&batch.distance_m[i]);
    store(mul_add(load(batch.direction, i), distance_m, load(batch.point_m, i)), batch.point_m, i);
    store(distance_m * footprint + start_footprint_m, &batch.footprint_m[i]);
    const Float depth = load(&batch.depth[i]);
    // The last piece stands for all behind it, or a bright sky would show through thick cloud. That
    // sets in gradually, so that opacity has no jump.
    const auto kept = [](Float so_far) {
      constexpr float kClosingDepth = 2;
      return ease(saturate((kOpaqueDepth - so_far) * (1 / kClosingDepth)));
    };
    const Float before = load(&batch.depth_before[i]);
    const Float opacity = -expm1(-depth);
    const Float closed = 1.0F - kept(before + depth) / max(kept(before), 1e-20F);
    store(lerp(opacity, 1.0F, closed), &batch.opacity[i]);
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

float furthest_from(Vec3 eye_m, const Bounds& bounds) {
  const Box& box = bounds.box.value();
  return static_cast<float>(length((box.low_m + box.high_m) * 0.5 - eye_m) +
                            length(box.high_m - box.low_m) / 2);
}

struct Piece {
  float start_m, distance_m, depth_before, depth;
};

/// A piece that hardly shows is not worth lighting, and takes the light of the one behind it. That
/// sets in gradually, or it would draw an outline.
void hand_on_if_faint(float faint_depth, Piece& near, Piece& far) {
  const float seen = near.depth / (1 + near.depth_before * (1 + near.depth_before));
  const float moved = near.depth * std::clamp(2 - seen / faint_depth, 0.0F, 1.0F);
  near.depth -= moved;
  far.depth_before -= moved;
  far.depth += moved;
}

/// The light is fitted to the depth of whole rays. One that ended at another layer would print that
/// layer's outline on this one.
void add_hidden_depth(const TransportScene& scene, const Medium& medium, const Fragmentation& cut,
                      const RayBatch& rays, const FloatBatch& hidden_m, RaySegments& segments,
                      FloatBatch& total_depth) {
  find_ground(scene, rays, segments.end_m);
  segments.start_m = hidden_m;
  segments.depth.fill(0);
  bool any = false;
  for (int ray = 0; ray < kBatchSize; ++ray) {
    const bool is_wanted = total_depth[ray] > 0 && hidden_m[ray] < segments.end_m[ray];
    segments.limit[ray] = is_wanted ? std::max(kOpaqueDepth - total_depth[ray], 0.0F) : 0;
    any |= segments.limit[ray] > 0;
  }
  if (!any) return;
  march(medium, cut.extinction_per_m, view_stepping(medium, rays.footprint, cut.coarsest_rad),
        segments);
  for (int ray = 0; ray < kBatchSize; ++ray) total_depth[ray] += segments.depth[ray];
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

StepControl view_stepping(const Medium& medium, float ray_footprint, float coarsest_rad) {
  // A longer step puts the surface too deep, which darkens far cloud. A draft puts up with some.
  const float footprint = std::min(ray_footprint, coarsest_rad);
  const double free_paths = coarsest_rad > kCoarsestRad ? std::max(6.0F, 3000 * footprint) : 3;
  return {.footprint_per_m = footprint,
          .longest_m = static_cast<float>(free_paths / (medium.extinction_per_m + 1e-12))};
}

void find_ground(const TransportScene& scene, const RayBatch& rays, FloatBatch& distance_m) {
  if (rays.parallel) return distance_m.fill(rays.parallel->length_m);
  HWY_DYNAMIC_DISPATCH(reach_ground)(scene, rays, distance_m);
}

CutLayer cut_layer(const TransportScene& scene, const Medium& medium, const Fragmentation& cut,
                   const RayBatch& rays, FloatBatch& end_m) {
  constexpr int kMostPieces = 40;
  constexpr float kSlicesInHeight = 5;
  constexpr float kSliceGrowth = 1.07F;
  constexpr float kHighestHeapM = 5500;

  StepControl stepping = view_stepping(medium, rays.footprint, cut.coarsest_rad);
  // Cloud that lies far apart has different light and haze. Longer spans drew outlines on
  // stratocumulus.
  const auto height_m = static_cast<float>(medium.bounds.height_m());
  // In a storm they would join a sunlit veil to the shaded tower behind it.
  const auto shortening =
      static_cast<float>(std::clamp(square(kHighestHeapM / height_m), 0.2, 1.0));
  stepping.span_m = cut.is_sliced ? kFarM : shortening * height_m / cut.spans;
  stepping.span_share = shortening * std::min(0.03F, 0.21F / cut.spans);

  CutLayer layer;
  layer.batches.reserve(8);
  RaySegments segments;
  segments.origin_m.z.fill(static_cast<float>(scene.eye_m.z));
  if (rays.parallel) segments.origin_m = rays.parallel->origin_m;
  segments.footprint_m.fill(rays.start_footprint_m());
  segments.direction = static_cast<const Vec3Batch&>(rays);
  segments.limit.fill(cut.first_depth);
  segments.count = kBatchSize;
  std::array<Piece, kBatchSize> held{};
  const auto emit = [&](int ray, const Piece& piece) {
    if (!(piece.depth > 1e-20F)) return;
    if (layer.batches.empty() || layer.batches.back().count == kBatchSize)
      layer.batches.emplace_back();
    Fragments& batch = layer.batches.back();
    const int i = batch.count++;
    batch.ray[i] = static_cast<uint8_t>(ray);
    batch.direction.set(i, rays.at(ray));
    batch.point_m.set(i, rays.origin_m(ray, scene.eye_m));
    batch.distance_m[i] = piece.distance_m;
    batch.start_m[i] = piece.start_m;
    batch.depth_before[i] = piece.depth_before;
    batch.depth[i] = piece.depth;
  };
  const auto take_piece = [&](int ray) {
    const float depth = std::exchange(segments.depth[ray], 0.0F);
    const float moment_m = std::exchange(segments.moment_m[ray], 0.0F);
    if (!(depth > 1e-20F)) return;
    Piece piece{segments.start_m[ray], moment_m / depth, layer.total_depth[ray], depth};
    layer.total_depth[ray] += depth;
    hand_on_if_faint(cut.first_depth / 30, held[ray], piece);
    emit(ray, std::exchange(held[ray], piece));
  };
  std::array<uint8_t, kBatchSize> pieces{};
  float slice_end_m = 0;
  const Resume resume = [&](int ray) -> std::optional<float> {
    take_piece(ray);
    const float total = layer.total_depth[ray];
    const float reached_m = segments.end_m[ray];
    if (total >= kOpaqueDepth) end_m[ray] = reached_m;
    if (reached_m >= end_m[ray] || ++pieces[ray] > kMostPieces) return {};
    const bool is_last = pieces[ray] == kMostPieces;
    segments.start_m[ray] = reached_m;
    segments.end_m[ray] = std::min(end_m[ray], slice_end_m);
    // Detail counts for less the deeper it lies. Much wider than a pixel, its steps would stipple.
    const float own_m = rays.start_footprint_m() + reached_m * stepping.footprint_per_m;
    segments.footprint_m[ray] =
        rays.start_footprint_m() +
        std::min({0.3F / cut.extinction_per_m, 12.0F, 4 * own_m}) * std::min(total, 2.0F);
    segments.limit[ray] = next_cut(cut, is_last ? kOpaqueDepth : total) - total;
    return is_last ? kFarM : stepping.span_m;
  };
  const float furthest_m = cut.is_sliced ? furthest_from(scene.eye_m, medium.bounds) : kFarM;
  while (slice_end_m < furthest_m) {
    segments.start_m.fill(slice_end_m);
    slice_end_m = cut.is_sliced ? slice_end_m * kSliceGrowth + height_m / kSlicesInHeight : kFarM;
    for (int ray = 0; ray < kBatchSize; ++ray)
      segments.end_m[ray] = std::min(end_m[ray], slice_end_m);
    march(medium, cut.extinction_per_m, stepping, segments, resume);
    for (int ray = 0; ray < kBatchSize; ++ray) {
      segments.limit[ray] -= segments.depth[ray];
      take_piece(ray);
    }
  }
  for (int ray = 0; ray < kBatchSize; ++ray) emit(ray, held[ray]);
  add_hidden_depth(scene, medium, cut, rays, end_m, segments, layer.total_depth);
  for (Fragments& batch : layer.batches) {
    HWY_DYNAMIC_DISPATCH(place_fragments)
    (rays.start_footprint_m(), stepping.footprint_per_m, batch);
  }
  return layer;
}

void drop_hidden(std::span<CutLayer> layers) {
  if (layers.size() < 2) return;
  FloatBatch opaque_m;
  opaque_m.fill(kFarM);
  for (const CutLayer& layer : layers) {
    for (const Fragments& batch : layer.batches) {
      for (int i = 0; i < batch.count; ++i) {
        float& nearest_m = opaque_m[batch.ray[i]];
        if (batch.opacity[i] >= 1) nearest_m = std::min(nearest_m, batch.distance_m[i]);
      }
    }
  }
  for (CutLayer& layer : layers) {
    std::vector<Fragments> shown;
    shown.reserve(layer.batches.size());
    for (const Fragments& batch : layer.batches) {
      for (int i = 0; i < batch.count; ++i) {
        if (batch.distance_m[i] > opaque_m[batch.ray[i]]) continue;
        if (shown.empty() || shown.back().count == kBatchSize) shown.emplace_back();
        shown.back().append(batch, i);
      }
    }
    layer.batches = std::move(shown);
  }
}

}  // namespace welkin
#endif
