// Puts sky, ground, clouds and haze together along rays.
#pragma once

#include <deque>

#include "render/matte.h"
#include "world/world.h"

namespace welkin {

/// For a world with bodies, which must outlive it.
LightingJob lighting_job(const World& world, const Illuminant& light);

/// The world under one light, with what must be computed anew for each picture.
struct LitWorld {
  LitWorld(const World& of, const Illuminant& under, const ProgressCallback& on_progress);

  /// For rays that have been bent already.
  void shade(const RayBatch& rays, RgbBatch& color, MatteBatch* matte = nullptr) const;

  const World& world;
  const Illuminant& light;
  std::optional<CloudLighting> clouds;
  std::optional<SeaSurface> sea;
};

/// The fast renderer. The world must outlive it.
class Shader {
 public:
  explicit Shader(const World& world, const ProgressCallback& on_progress = {});

  /// A `ShadeFunction` for the camera's rays. It leaves out the discs and the stars.
  void operator()(const RayBatch& rays, RgbBatch& color, MatteBatch* matte = nullptr) const;

 private:
  Bend bend_;
  std::deque<LitWorld> by_light_;
};

}  // namespace welkin
