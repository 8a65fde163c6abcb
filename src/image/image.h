#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "core/buffer.h"
#include "core/color.h"

namespace welkin {

/// Pixels row by row from the top left. They start out unwritten.
template <class Pixel>
class Raster {
 public:
  Raster() = default;
  Raster(int width, int height)
      : width_(width), height_(height), pixels_(static_cast<size_t>(width) * height) {}

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] std::span<Pixel> pixels() { return pixels_.span(); }
  [[nodiscard]] std::span<const Pixel> pixels() const { return pixels_.span(); }
  [[nodiscard]] std::span<Pixel> row(int y) { return pixels().subspan(index(0, y), width_); }
  [[nodiscard]] std::span<const Pixel> row(int y) const {
    return pixels().subspan(index(0, y), width_);
  }
  Pixel& at(int x, int y) { return pixels_[index(x, y)]; }
  [[nodiscard]] const Pixel& at(int x, int y) const { return pixels_[index(x, y)]; }

 private:
  [[nodiscard]] size_t index(int x, int y) const { return static_cast<size_t>(y) * width_ + x; }

  int width_ = 0;
  int height_ = 0;
  Buffer<Pixel> pixels_;
};

/// Copies all of `from` that lands within `to`, with its top left corner there.
template <class Pixel>
void paste(const Raster<Pixel>& from, int left, int top, Raster<Pixel>& to) {
  const int first = std::max(left, 0);
  const int count = std::min(left + from.width(), to.width()) - first;
  for (int y = std::max(top, 0); count > 0 && y < std::min(top + from.height(), to.height()); ++y)
    std::copy_n(&from.at(first - left, y - top), count, &to.at(first, y));
}

using Image = Raster<Rgb>;

/// Red, green and blue codes, ready for a display.
using Image8 = Raster<std::array<uint8_t, 3>>;

}  // namespace welkin
