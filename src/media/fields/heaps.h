// Cumulus clouds as clusters of balls, on a square that repeats.
#pragma once

#include "media/fields/distance_grid.h"

namespace welkin {

struct HeapStyle {
  double side_m = 0;     ///< Of the square.
  double largest_m = 0;  ///< The radius of the largest clouds,
  double smallest_m = 0;
  double tallest_m = 0;
  double aspect = 1;  ///< and their usual height over that radius.
  double cover = 0;
  double smallest_bud_m = 0;
  double unborn_m = 0;  ///< A cloud that has not begun to grow is this far from showing.
};

/// The wind blows along x. Balls may reach past the square's edge. With more cover the youngest
/// clouds grow and new ones begin, and the others stay as they were.
std::vector<Ball> grow_heaps(const HeapStyle& style, uint32_t seed);

}  // namespace welkin
