#pragma once

#include <deque>
#include <functional>

#include "context/film.h"
#include "output/cell_grid.h"
#include "scene/scene_file.h"

namespace welkin {

/// Gives the scene with these further overrides.
using SceneLoader = std::function<LoadedScene(const std::vector<std::string>&)>;

/// Differs between layouts that give different frames. It is empty for a whole picture.
std::string key_of(const PictureLayout& layout);

/// Renders the frames of a scene in a layout.
class Composer {
 public:
  /// Throws `Error` if the layout does not suit the scene, or a value its key.
  Composer(const SceneSettings& scene, const PictureLayout& layout, const SceneLoader& load,
           RenderContext& context);

  /// Throws `Error` for a pass that the layout cannot have.
  void check_passes(const Passes& passes) const;

  RenderedFrame render(FrameRequest request);

  /// What says how the frames are saved.
  [[nodiscard]] const SceneSettings& scene() const { return scene_; }

  /// All that are rendered for a frame.
  [[nodiscard]] const std::deque<Film>& films() const { return films_; }

  /// Of the frames. Separate cube faces lie in a column.
  [[nodiscard]] Camera camera() const;

  [[nodiscard]] std::string key() const { return key_of(layout_); }
  [[nodiscard]] bool is_sheet() const { return std::holds_alternative<ContactSheet>(layout_); }

  /// Those that the values bring, once each.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void plan_crop(const PictureRegion& region);
  void plan_cells(const Variation& variation, const SceneLoader& load, RenderContext& context);
  RenderedFrame render_cells(const Variation& variation, const FrameRequest& request);

  SceneSettings scene_;
  PictureLayout layout_;
  std::optional<PixelRect> crop_;
  CellGrid grid_;
  std::deque<Film> films_;
  std::vector<std::string> warnings_;
};

}  // namespace welkin
