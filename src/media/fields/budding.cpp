#include "media/fields/budding.h"

#include "core/parallel.h"
#include "core/random.h"

namespace welkin {
namespace {

// In radii of a bud. Tuned by eye against photographs of congestus.
constexpr double kBudSpacing = 1.65;
constexpr double kBudSinking = 0.1;
constexpr double kBudReach = 1;  // Seeds this far from the surface give nothing.

/// It is short in a crease.
Vec3 slope_at(const DistanceGrid& grid, Vec3 point, double step) {
  const auto along = [&](Vec3 axis) {
    return grid.distance(point + axis * step) - grid.distance(point - axis * step);
  };
  return Vec3{along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})} * (0.5 / step);
}

std::vector<Ball> find_buds(const Budding& budding, const DistanceGrid& grid) {
  const int across = static_cast<int>(grid.side / (kBudSpacing * budding.radius));
  const double spacing = 1.0 * grid.side / across;
  const double top = grid.level_voxels * (grid.levels - 1.0);
  const double reach = std::min(kBudReach * budding.radius, 4.5);
  std::vector<std::vector<Ball>> rows(across);
  parallel_for(across, [&](int y) {
    for (int x = 0; x < across; ++x) {
      for (auto z = static_cast<int>(budding.lowest / spacing); (z + 1) * spacing < top; ++z) {
        RandomSequence random(budding.seed, (int64_t{z} * across + y) * across + x);
        const Vec3 seed = Vec3{x + random.next(), y + random.next(), z + random.next()} * spacing;
        const double outside = grid.distance(seed);
        if (outside > reach + 2 * spacing) z += static_cast<int>((outside - reach) / spacing) - 1;
        if (std::abs(outside) >= reach) continue;
        const Vec3 out = slope_at(grid, seed, 0.8 * budding.radius);
        // Buds grow on what faces up and out. They fade in, or an animation would pop.
        const double vigour = std::min(3 * (1 - std::abs(outside) / reach), 1.0) *
                              std::clamp(seed.z / budding.lowest - 1, 0.0, 1.0) *
                              std::clamp(1.5 + 1.5 * out.z, 0.0, 1.0) *
                              std::clamp((length(out) - 0.62) * 4, 0.0, 1.0);
        const double radius = budding.radius * random.between(0.65, 1.3);
        if (vigour > 0)
          rows[y].push_back({seed - out * (outside + radius * kBudSinking),
                             radius - square(1 - vigour) * (radius + 2)});
      }
    }
  });
  std::vector<Ball> buds;
  for (const std::vector<Ball>& row : rows) buds.insert(buds.end(), row.begin(), row.end());
  return buds;
}

}  // namespace

DistanceTile bud(DistanceGrid grid, std::span<const Budding> generations) {
  grid.spread();
  // Later buds are small, and need only the distances near the earlier ones.
  for (const Budding& budding : generations) grid.add(find_buds(budding, grid));
  grid.spread();
  return DistanceTile(grid);
}

}  // namespace welkin
