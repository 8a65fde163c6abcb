// Three-dimensional clouds, lit. docs/cloud-light.md has the method.
#pragma once

#include <optional>

#include "transport/air_shade.h"
#include "transport/light_fit.h"

namespace welkin {

class CloudLighting {
 public:
  /// Without `fits`, it makes its own.
  CloudLighting(const LightingJob& job, const std::optional<FitBlend>& fits,
                const ProgressCallback& on_progress);

  /// The lit pieces of each layer along the rays.
  [[nodiscard]] std::vector<CutLayer> look(const RayBatch& rays) const;

  /// Multiplies `sunlight` by the fraction that reaches the ground, where `wanted` is positive.
  void cast_shadow(const RayBatch& rays, const FloatBatch& wanted, FloatBatch& sunlight) const;

  /// The light from the sky on the ground, as a multiple of a clear sky's.
  [[nodiscard]] Rgb ground_skylight() const {
    return air_light_ ? air_light_->on_ground() : Rgb{1, 1, 1};
  }

  /// Multiplies the sky's light on the ground by how it differs from that mean where each ray meets
  /// the ground, and finds this much `sunlight`.
  void vary_skylight(const RayBatch& rays, const FloatBatch& sunlight, RgbBatch& skylight) const;

  /// Only under a physical sky.
  [[nodiscard]] const AirShade& air_shade() const { return *air_shade_; }

 private:
  struct Lighting {
    size_t layer;
    Fragmentation cut;
    std::optional<TableLight> atlas;
  };

  void add_diffuse_light(size_t layer, const Probes& probes, Fragments& batch) const;

  TransportScene scene_;
  std::vector<ShadowMap> maps_;
  FitBlend fits_;
  std::vector<Lighting> lightings_;  // The nearest first, since it can hide the others.
  std::optional<AirShade> air_shade_;
  std::optional<AirLight> air_light_;
};

}  // namespace welkin
