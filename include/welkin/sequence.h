// What to write of a scene's frames.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "welkin/layout.h"

namespace welkin {

/// Both ends are included, and may lie past `Scene::frames`.
struct FrameRange {
  static constexpr int kHighest = 999999;

  int first = 0;
  int last = 0;

  [[nodiscard]] bool is_valid() const { return first >= 0 && last >= first && last <= kHighest; }
};

struct PassOutput {
  static constexpr std::array kNames{
      "opacity",          "distance",         "clear", "layer", "optical_depth",
      "six_way_positive", "six_way_negative", "shadow"};

  std::string name;
  std::string path;  ///< If it is also a picture's EXR, the pass becomes a layer of that.
};

/// In every name, `####` or `%04d` stands for the frame's number.
struct Sequence {
  std::vector<std::string> outputs;  ///< Images and videos; the extension picks the format.
  std::vector<PassOutput> passes = {};
  /// By default all of the scene's, or only the first if no name has room for a number.
  std::optional<FrameRange> frames = {};
  PictureLayout layout = {};
};

}  // namespace welkin
