#include "output/cell_grid.h"

#include <fmt/format.h>

#include "image/lettering.h"
#include "output/save.h"
#include "welkin/error.h"

namespace welkin {
namespace {

constexpr Rgb kSheetColor{0.012F, 0.012F, 0.012F};
constexpr Rgb kLabelColor{0.8F, 0.8F, 0.8F};
constexpr Rgb kBehindCards{0.1F, 0.22F, 0.5F};

CellGrid count_cells(const Variation& variation, std::string_view flag) {
  const size_t count = variation.values.size();
  if (count == 0 || count > Variation::kMostValues)
    throw Error(
        fmt::format("{}: expected 1 to {} values, got {}", flag, Variation::kMostValues, count));
  if (variation.columns < 0 || variation.columns > static_cast<int>(Variation::kMostValues))
    throw Error(fmt::format("--columns: expected 1 to {}, got {}", Variation::kMostValues,
                            variation.columns));
  if (const std::string& path = variation.path; path.empty() || path == "image" ||
                                                path == "image.width" || path == "image.height" ||
                                                path.starts_with("animation"))
    throw Error(fmt::format(
        R"({}: expected a key that leaves the size and the frames alone, got "{}")", flag, path));
  const int columns =
      variation.columns > 0 ? variation.columns : static_cast<int>(std::ceil(std::sqrt(count)));
  return {columns, divide_up(static_cast<int>(count), columns)};
}

CellGrid checked(const CellGrid& grid, const ImageSettings& image, std::string_view flag) {
  constexpr int kHighest = 32768;
  if (grid.cell_width < 1 || grid.cell_height < 1) {
    throw Error(fmt::format("{}: expected a size with room for {}x{} pictures, got {}x{}", flag,
                            grid.columns, grid.rows, image.width, image.height));
  }
  if (grid.height() > kHighest) {
    throw Error(fmt::format("{}: expected a height of at most {}, got {}; use more --columns", flag,
                            kHighest, grid.height()));
  }
  return grid;
}

template <class Pixel>
void make_once(Raster<Pixel>& plane, const Camera& camera, Pixel background) {
  if (plane.width() > 0) return;
  plane = {camera.width, camera.height};
  std::ranges::fill(plane.pixels(), background);
}

/// Linear values that give back the picture's codes.
Image as_displayed(const RenderedFrame& picture) {
  std::array<float, 256> linear{};
  for (size_t code = 0; code < linear.size(); ++code)
    linear[code] = static_cast<float>(linear_from_srgb(static_cast<double>(code) / 255));
  const std::vector<uint8_t> codes = develop_codes(picture);
  Image image(picture.image.width(), picture.image.height());
  const size_t channels = codes.size() / image.pixels().size();
  for (size_t i = 0; i < image.pixels().size(); ++i) {
    const uint8_t* code = &codes[i * channels];
    const Rgb color{linear[code[0]], linear[code[1]], linear[code[2]]};
    image.pixels()[i] =
        channels == 3 ? color : lerp(kBehindCards, color, static_cast<float>(code[3]) / 255);
  }
  return image;
}

}  // namespace

CellGrid CellGrid::of(const ContactSheet& sheet, const ImageSettings& image) {
  constexpr int kCellWidthPerScale = 200;
  CellGrid grid = count_cells(sheet, "--sheet");
  const int scale = std::clamp(image.width / grid.columns / kCellWidthPerScale, 1, 8);
  grid.gap = 4 * scale;
  grid.label_height = kLineHeight * scale;
  grid.cell_width = (image.width - grid.gap) / grid.columns - grid.gap;
  grid.cell_height =
      static_cast<int>(std::lround(1.0 * grid.cell_width * image.height / image.width));
  return checked(grid, image, "--sheet");
}

CellGrid CellGrid::of(const CardAtlas& atlas, const ImageSettings& image) {
  CellGrid grid = count_cells(atlas, "--atlas");
  grid.cell_width = image.width / grid.columns;
  grid.cell_height = image.height / grid.rows;
  return checked(grid, image, "--atlas");
}

PixelRect CellGrid::cell(size_t index) const {
  const auto number = static_cast<int>(index);
  return {gap + number % columns * (cell_width + gap),
          gap + number / columns * (cell_height + label_height + gap), cell_width, cell_height};
}

void add_to_sheet(const RenderedFrame& picture, const CellGrid& grid, size_t index,
                  const Variation& variation, RenderedFrame& sheet) {
  make_once(sheet.image, sheet.camera, kSheetColor);
  const PixelRect cell = grid.cell(index);
  paste(as_displayed(picture), cell.left, cell.top, sheet.image);

  const int scale = grid.label_height / kLineHeight;
  const std::string& value = variation.values[index];
  std::string text = variation.path + "=" + value;
  // The end of the key says most, and the value more still.
  const auto is_too_wide = [&] { return text_width(text) * scale > cell.width; };
  if (is_too_wide()) text = variation.path.substr(variation.path.rfind('.') + 1) + "=" + value;
  if (is_too_wide()) text = value;
  Image label(cell.width, grid.label_height);
  std::ranges::fill(label.pixels(), kSheetColor);
  draw_text(text.substr(0, cell.width), 0, 3 * scale, scale, kLabelColor, label);
  paste(label, cell.left, cell.top + cell.height, sheet.image);
}

void add_to_atlas(const RenderedFrame& picture, const PixelRect& cell, RenderedFrame& atlas) {
  RenderedFrame::for_each_plane([&](auto member) {
    if ((picture.*member).width() == 0) return;
    make_once(atlas.*member, atlas.camera, {});
    paste(picture.*member, cell.left, cell.top, atlas.*member);
  });
}

}  // namespace welkin
