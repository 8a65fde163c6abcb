// Labels, in stb's small pixel font.
#pragma once

#include <string>

#include "image/image.h"

namespace welkin {

inline constexpr int kLineHeight = 12;

/// In pixels, at a scale of 1.
int text_width(const std::string& text);

/// One line from this top left corner, cut to the image. What is not plain ASCII becomes "?".
void draw_text(const std::string& text, int left, int top, int scale, Rgb color, Image& image);

}  // namespace welkin
