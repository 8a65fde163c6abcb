#pragma once

#include <memory>

#include "render/rendering.h"
#include "scene/settings.h"

namespace welkin {

class Assets;
struct KeyLight;

/// One picture of an atlas or a contact sheet.
struct FrameCell {
  std::string value;
  PixelRect place;
  std::string report;  ///< Its own entry, if a report was wanted.
};

/// A rendering with its passes, and the settings that say how to save it.
struct RenderedFrame : Rendering {
  SceneSettings scene;  ///< With its lights placed.
  /// What sets the exposure of 8-bit pictures. In a film it is steadier than `metering`.
  Metering exposure_metering = {};
  // Each is empty unless it was asked for, like the matte. A transparent sky always has that.
  std::unique_ptr<RenderedFrame> clear = {};
  Raster<float> shadow = {};
  Raster<Label> labels = {};
  Image six_way_positive = {};
  Image six_way_negative = {};
  std::vector<FrameCell> cells = {};  ///< If it is made of several pictures.

  /// Calls `take` with the member for each raster that has the picture's size, if it is not empty.
  template <class Take>
  static void for_each_plane(const Take& take) {
    take(&RenderedFrame::image);
    take(&RenderedFrame::matte);
    take(&RenderedFrame::labels);
    take(&RenderedFrame::six_way_positive);
    take(&RenderedFrame::six_way_negative);
  }
};

/// How much of a still is wanted. No pixel depends on it, but for a path tracer's noise.
struct RenderScope {
  bool report = true;  ///< Whether to measure the sky.
  std::optional<PixelRect> crop = {};
};

/// The light of the key frames on either side of a film's frame.
struct KeyLights {
  std::shared_ptr<const KeyLight> before;  ///< Null asks for the frame's own.
  std::shared_ptr<const KeyLight> after;
  float after_share = 0;
};

/// Renders stills, and keeps what is costly from one to the next. That only saves time: no picture
/// depends on an earlier one. It serves one render at a time.
class RenderContext {
 public:
  RenderContext();
  ~RenderContext();

  RenderedFrame render(const SceneSettings& settings, const ProgressCallback& on_progress = {},
                       const Passes& passes = {}, const RenderScope& scope = {},
                       const KeyLights& keys = {});

  std::shared_ptr<const KeyLight> fit_key(const SceneSettings& settings,
                                          const ProgressCallback& on_progress);

  /// Frees the assets that no render has used since the last call.
  void drop_unused();

  [[nodiscard]] const Assets& assets() const { return *assets_; }

 private:
  std::unique_ptr<Assets> assets_;
};

}  // namespace welkin
