// Several pictures in one: contact sheets and atlases.
#pragma once

#include "context/render_context.h"
#include "welkin/layout.h"

namespace welkin {

struct CellGrid {
  /// Both throw `Error` if the cells do not fit into the image.
  static CellGrid of(const ContactSheet& sheet, const ImageSettings& image);
  static CellGrid of(const CardAtlas& atlas, const ImageSettings& image);

  [[nodiscard]] PixelRect cell(size_t index) const;
  [[nodiscard]] int width() const { return columns * (cell_width + gap) + gap; }
  [[nodiscard]] int height() const { return rows * (cell_height + label_height + gap) + gap; }

  int columns = 1;
  int rows = 1;
  int cell_width = 0;
  int cell_height = 0;
  int gap = 0;
  int label_height = 0;  ///< Under each cell.
};

/// Puts the picture on the sheet as a PNG would show it, with `PATH=VALUE` below.
void add_to_sheet(const RenderedFrame& picture, const CellGrid& grid, size_t index,
                  const Variation& variation, RenderedFrame& sheet);

/// Copies the picture and its passes.
void add_to_atlas(const RenderedFrame& picture, const PixelRect& cell, RenderedFrame& atlas);

}  // namespace welkin
