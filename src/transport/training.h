// Noisy samples of the diffuse light in the clouds that the camera sees.
#pragma once

#include <functional>

#include "core/progress.h"
#include "transport/probes.h"

namespace welkin {

/// Probes, each with the mean light that a few paths scattered toward the eye there.
struct TrainingBatch {
  Probes probes;
  FloatBatch weight{};
  RgbBatch by_cloud{};
  RgbBatch by_others{};
};

/// Makes one ray of a batch that through a point of the picture, from 0 to 1 each way.
using AimRay = std::function<void(Vec2, int, RayBatch&)>;

struct ViewDistribution {
  AimRay aim;
  double aspect = 1;  ///< Width over height.
  double solid_angle_sr = 0;
  float footprint = 0;  ///< That of the picture's rays.
  /// Not 0 if the rays are parallel. This length then stands for a radian, in every angle.
  double metres_per_rad = 0;
  float coarsest_rad = kCoarsestRad;  ///< Volumes are marched no more coarsely than this.
};

struct TrainingConfig {
  ViewDistribution view;
  Fragmentation cut;
  int paths = 0;
  uint32_t seed = 0;
  std::span<const ShadowMap> maps = {};
};

/// Crops the view to the part that shows this layer, and takes fewer paths for a small part.
void frame_cloud(const TransportScene& scene, const ScaledMedium& layer, TrainingConfig& config);

/// Most are in view. The rest are all round, for the light that is reported.
std::vector<TrainingBatch> gather_training_samples(const TransportScene& scene,
                                                   const ScaledMedium& layer,
                                                   const TrainingConfig& config,
                                                   const ProgressCallback& on_progress);

}  // namespace welkin
