// Fits the camera and the picture's size to each other, and to an engine.
#pragma once

#include <optional>
#include <string>

#include "scene/settings.h"

namespace welkin {

class Document;

/// `--camera` and `--target`.
struct Framing {
  std::optional<std::string> camera = {};
  std::optional<std::string> target = {};
};

/// Sets the keys that the flags stand for, but for those that `Document::set` has already given.
/// Throws `Error` for a name that is unknown.
void apply_framing(const Framing& framing, Document& document);

/// Makes `scene.image` the size of a cube map's file. The document may give that, the size of one
/// face, or nothing. Also reports what an orthographic camera cannot show.
void fit_cube_map(SceneSettings& scene, Document& document);

}  // namespace welkin
