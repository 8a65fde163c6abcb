#include "context/grids.h"

#include <fmt/format.h>

#include "welkin/error.h"

namespace welkin {

std::optional<PlannedGrid> plan_grid(const GridLayer& layer, uint32_t seed, Assets& assets) {
  constexpr double kHighestGridM = 90e3;
  const std::filesystem::path file = layer.file_of(layer.frame);
  std::optional<PlannedGrid> grid = place_grid(
      layer, assets.grid(file, layer.name), [&] { return assets.noise(); }, seed);
  if (!grid || grid->shape.high_m <= kHighestGridM) return grid;
  throw Error(fmt::format("{}: expected a top at most {} m up, got {:.0f} m; scale it down",
                          file.string(), kHighestGridM, grid->shape.high_m));
}

}  // namespace welkin
