#pragma once

#include <map>

#include "context/render_context.h"

namespace welkin {

struct FrameRequest {
  int frame = 0;
  Passes passes = {};
  /// False if no 8-bit picture will be made of it, which saves metering the frames round it.
  bool is_exposed = true;
  ProgressCallback on_progress = {};
  RenderScope scope = {};
};

/// Renders the frames of a scene. Each depends on the scene and its own number alone.
class Film {
 public:
  Film(SceneSettings scene, RenderContext& context) : scene_(std::move(scene)), context_(context) {}

  RenderedFrame render(const FrameRequest& request);

  [[nodiscard]] const SceneSettings& scene() const { return scene_; }

 private:
  /// What clouds do to a meter's readings, as natural logarithms.
  struct CloudEffect {
    double typical = 0;
    double highlight = 0;
  };

  KeyLights key_lights(int frame, const ProgressCallback& on_progress);
  Metering steady_metering(const SceneSettings& still, int frame,
                           const ProgressCallback& on_progress);
  CloudEffect effect_at(int frame, const ProgressCallback& on_progress);
  Metering meter_sketch(SceneSettings still, const ProgressCallback& on_progress);

  SceneSettings scene_;
  RenderContext& context_;
  std::map<int, CloudEffect> effects_;
  std::map<int, std::shared_ptr<const KeyLight>> keys_;
};

}  // namespace welkin
