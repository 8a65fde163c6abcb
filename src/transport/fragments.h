// Cuts the cloud along view rays into pieces that can each be lit at one point.
#pragma once

#include <span>
#include <vector>

#include "media/cloud_batch.h"
#include "transport/transport_scene.h"

namespace welkin {

/// Rays are followed no deeper than this.
inline constexpr float kOpaqueDepth = 5.5F;

/// A small picture keeps the detail of a large one, so that both show the same clouds.
inline constexpr float kCoarsestRad = 1e-3F;

/// Pieces of rays. The point is the middle of what is seen of it.
struct Fragments : ShadedSegments {
  Vec3Batch point_m{};
  FloatBatch footprint_m{};
  FloatBatch start_m{};
  FloatBatch depth{};
  FloatBatch depth_before{};  ///< Of this layer, between the eye and the piece.

  void append(const Fragments& from, int i);
};

struct CutLayer {
  std::vector<Fragments> batches;  ///< Each ray's pieces come from the front.
  FloatBatch total_depth{};        ///< By ray, until it is opaque, and behind other layers too.
};

struct Fragmentation {
  float extinction_per_m = 0;
  float first_depth = 0;  ///< Pieces further in are thicker, since they show less.
  float coarsest_rad = kCoarsestRad;
  float growth = 1.9F;  ///< From one piece's depth to the next's.
  float spans = 20;     ///< A piece reaches at most the medium's height over this.
  /// Every ray is cut at the same distances, and not where its cloud has reached far enough. That
  /// suits rain, whose long steps would move the cuts in jumps, and so draw seams.
  bool is_sliced = false;
};

/// How view rays of this footprint step through a cloud.
StepControl view_stepping(const Medium& medium, float ray_footprint,
                          float coarsest_rad = kCoarsestRad);

/// Rays stop at `end_m`, which is lowered to where this layer hides the rest.
CutLayer cut_layer(const TransportScene& scene, const Medium& medium, const Fragmentation& cut,
                   const RayBatch& rays, FloatBatch& end_m);

/// Takes out the pieces that lie behind an opaque one, which only another layer can have.
void drop_hidden(std::span<CutLayer> layers);

/// The distance to the ground, or `kFarM`. Parallel rays have their own length.
void find_ground(const TransportScene& scene, const RayBatch& rays, FloatBatch& distance_m);

}  // namespace welkin
