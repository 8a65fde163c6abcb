// All that is learnt from paths. The frames of a film can share it.
#pragma once

#include <optional>

#include "media/puffs.h"
#include "transport/air_light.h"
#include "transport/diffuse_light.h"

namespace welkin {

/// A layer that is lit by tracing paths, or from an atlas if it has one.
struct CloudBody {
  Medium medium;
  std::optional<TableLight> atlas;
  Fidelity fidelity = Fidelity::kUsual;
};

struct LightBudget {
  int paths = 0;            ///< For the light in the clouds.
  int air_paths = 0;        ///< For the light between them.
  int haze_paths = 0;       ///< More in the air, which start on the camera's rays.
  float first_depth = 0;    ///< See `Fragmentation`.
  double shade_detail = 1;  ///< See `AirShade`.
  int close_paths = paths;  ///< In place of `paths`, for `Fidelity::kClose`.
  float spans = Fragmentation().spans;
  float haste = 1;  ///< See `ScaledMedium`.
};

/// The clouds under one light, and how they are seen.
struct LightingJob {
  const std::vector<CloudBody>& bodies;
  Environment environment;
  ViewDistribution view;
  LightBudget budget;
  uint32_t seed;
  GlowCache& glows;

  [[nodiscard]] TransportScene make_scene() const;
  [[nodiscard]] Fragmentation fragmentation_of(const ScaledMedium& layer) const;

  /// One for each layer, or none under a painted sky.
  [[nodiscard]] std::vector<ShadowMap> map_shadows(const TransportScene& scene) const;
};

struct LightFit {
  LightFit(const LightingJob& job, const TransportScene& scene, std::span<const ShadowMap> maps,
           const ProgressCallback& on_progress);

  std::vector<std::optional<DiffuseLight>> layers;  ///< None for a body with an atlas.
  std::optional<AirLight> air;
  Correction haze;  ///< By direction, to that light.
};

/// The fits of two moments of a film, for a moment between them.
struct FitBlend {
  std::shared_ptr<const LightFit> first;
  std::shared_ptr<const LightFit> second = {};  ///< Null if it has no share.
  float second_share = 0;
};

std::shared_ptr<const LightFit> fit_light(const LightingJob& job,
                                          const ProgressCallback& on_progress);

}  // namespace welkin
