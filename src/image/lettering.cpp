#include "image/lettering.h"

#include <stb_easy_font.h>

#include <vector>

namespace welkin {
namespace {

std::string printable_ascii(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

}  // namespace

int text_width(const std::string& text) {
  return stb_easy_font_width(printable_ascii(text).data());
}

void draw_text(const std::string& text, int left, int top, int scale, Rgb color, Image& image) {
  // Each stroke has four corners of x, y, z and a colour. The first and third are opposite.
  using Stroke = std::array<std::array<float, 4>, 4>;
  constexpr size_t kMostStrokesEach = 16;
  std::vector<Stroke> strokes(kMostStrokesEach * text.size());
  strokes.resize(stb_easy_font_print(0, 0, printable_ascii(text).data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(Stroke))));
  for (const Stroke& stroke : strokes) {
    const auto x_of = [&](int corner) {
      return std::clamp(left + scale * static_cast<int>(stroke[corner][0]), 0, image.width());
    };
    const auto y_of = [&](int corner) {
      return std::clamp(top + scale * static_cast<int>(stroke[corner][1]), 0, image.height());
    };
    for (int y = y_of(0); y < y_of(2); ++y)
      std::ranges::fill(image.row(y).subspan(x_of(0), x_of(2) - x_of(0)), color);
  }
}

}  // namespace welkin
