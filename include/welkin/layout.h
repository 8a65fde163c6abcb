// What a frame shows, if it is not the scene's whole picture.
#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace welkin {

/// As `--region`: these pixels of the picture, counted from its top left, at the whole's exposure.
struct PictureRegion {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// One key over several values. The pictures fill a grid row by row, which has the scene's width.
struct Variation {
  static constexpr size_t kMostValues = 256;

  std::string path;                 ///< As in `--set`,
  std::vector<std::string> values;  ///< and so is each of these.
  int columns = 0;                  ///< 0 for a grid that is nearly square.
};

/// As `--sheet`: labelled pictures to choose from, each exposed by itself. It has no passes.
struct ContactSheet : Variation {};

/// As `--atlas`: a texture of the scene's size, whose cells touch. The sky must not be physical.
struct CardAtlas : Variation {};

using PictureLayout = std::variant<std::monostate, PictureRegion, ContactSheet, CardAtlas>;

}  // namespace welkin
