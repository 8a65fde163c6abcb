#include "media/fields/budding.h"

#include "core/parallel.h"
#include "core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/budding.cpp"
#include <hwy/foreach_target.h>

#include "core/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// In radii of a bud. Tuned by eye against photographs of congestus.
constexpr double kBudSpacing = 1.65;
constexpr double kBudSinking = 0.1;
constexpr double kBudReach = 1;  // Seeds this far from the surface give nothing.
/// The distance is exact this far from a bud, which is past the reach of erosion.
constexpr double kUpdatedVoxels = 2.5;

/// No code may exceed its neighbour's by more than `rise`. The count is in whole columns.
HWY_INLINE void limit_codes(uint8_t* codes, const uint8_t* neighbours, size_t count, uint8_t rise) {
  const hn::CappedTag<uint8_t, 32> tag;
  for (size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto most = hn::SaturatedAdd(hn::LoadU(tag, neighbours + i), hn::Set(tag, rise));
    hn::StoreU(hn::Min(hn::LoadU(tag, codes + i), most), tag, codes + i);
  }
}

class TileCodes {
 public:
  explicit TileCodes(DistanceTile& tile)
      : tile_(tile), wrap_(tile.side - 1U), has_buds_((size_t{wrap_} + 1) * (wrap_ + 1)) {}

  [[nodiscard]] uint8_t* column(int x, int y) const {
    return &tile_.codes[size_t{y & wrap_} * tile_.row_bytes +
                        size_t{2} * (x & wrap_) * tile_.levels];
  }

  /// In voxels, as the point is.
  [[nodiscard]] double distance(Vec3 point) const {
    const Between level = welkin::locate(point.z / tile_.level_voxels, tile_.levels);
    const Vec3 cell{std::floor(point.x), std::floor(point.y), 0};
    const auto mix = [](double a, double b, double t) { return a + (b - a) * t; };
    const auto face = [&](int row) {
      const uint8_t* c =
          column(static_cast<int>(cell.x), static_cast<int>(cell.y) + row) + 2 * level.index;
      return mix(mix(c[0], c[1], point.x - cell.x), mix(c[2], c[3], point.x - cell.x),
                 level.fraction);
    };
    return (mix(face(0), face(1), point.y - cell.y) - DistanceTile::kSurfaceCode) /
           DistanceTile::kCodesPerVoxel;
  }

  /// It is short in a crease.
  [[nodiscard]] Vec3 slope(Vec3 point, double step) const {
    const auto along = [&](Vec3 axis) {
      return distance(point + axis * step) - distance(point - axis * step);
    };
    return Vec3{along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})} * (0.5 / step);
  }

  void add(const Ball& ball) {
    const Vec3 c = ball.center_m;
    const double reach = ball.radius_m + kUpdatedVoxels;
    for (auto y = static_cast<int>(std::ceil(c.y - reach)); y <= c.y + reach; ++y) {
      const double half = welkin::safe_sqrt(square(reach) - square(y - c.y));
      for (auto x = static_cast<int>(std::ceil(c.x - half)); x <= c.x + half; ++x) {
        const double aside = square(x - c.x) + square(y - c.y);
        const double tall = welkin::safe_sqrt(square(reach) - aside);
        const int last =
            std::min(static_cast<int>((c.z + tall) / tile_.level_voxels), tile_.levels - 1);
        for (const int holder : {x - 1, x})
          has_buds_[(y & wrap_) * tile_.side + (holder & wrap_)] = 1;
        uint8_t* own = column(x, y);
        uint8_t* before = column(x - 1, y);
        for (int z = std::max(static_cast<int>((c.z - tall) / tile_.level_voxels) + 1, 0);
             z <= last; ++z) {
          const double apart =
              std::sqrt(aside + square(static_cast<float>(z) * tile_.level_voxels - c.z)) -
              ball.radius_m;
          const double code =
              apart * DistanceTile::kCodesPerVoxel + DistanceTile::kSurfaceCode + 0.5;
          before[2 * z + 1] = own[2 * z] =
              std::min(own[2 * z], static_cast<uint8_t>(std::max(code, 0.0)));
        }
      }
    }
  }

  /// Carries the new distances outward along each axis, or a march would stride into the buds.
  void spread() const {
    constexpr int kLap = 12;  // The furthest distance, for what wraps round.
    constexpr auto kRise = static_cast<uint8_t>(DistanceTile::kCodesPerVoxel);
    const size_t bytes = size_t{2} * tile_.levels;
    const int side = tile_.side;
    parallel_for(side, [&](int y) {
      constexpr size_t kMargin = 8;
      std::vector<uint8_t> before(bytes + 2 * kMargin, 255);
      for (int x = 0; x < side; ++x) {
        if (has_buds_[y * side + x] == 0) continue;
        for (const size_t levels : {1, 2, 4}) {
          const auto rise = static_cast<uint8_t>(
              std::min(std::ceil(kRise * tile_.level_voxels * static_cast<float>(levels)), 255.0F));
          std::copy_n(column(x, y), bytes, &before[kMargin]);
          for (const size_t from : {kMargin - 2 * levels, kMargin + 2 * levels})
            limit_codes(column(x, y), &before[from], bytes, rise);
        }
      }
      for (int x = 0; x < side + kLap; ++x)
        limit_codes(column(x + 1, y), column(x, y), bytes, kRise);
      for (int x = side + kLap; x > 0; --x)
        limit_codes(column(x - 1, y), column(x, y), bytes, kRise);
    });
    for (int y = 0; y < side + kLap; ++y)
      limit_codes(column(0, y + 1), column(0, y), bytes * side, kRise);
    for (int y = side + kLap; y > 0; --y)
      limit_codes(column(0, y - 1), column(0, y), bytes * side, kRise);
    std::copy_n(column(0, 0), bytes * side, &tile_.codes[size_t{tile_.row_bytes} * side]);
  }

 private:
  DistanceTile& tile_;
  unsigned wrap_;
  std::vector<uint8_t> has_buds_;  // By column.
};

void add_generation(const Budding& budding, const DistanceTile& tile, TileCodes& codes) {
  const int across = static_cast<int>(tile.side / (kBudSpacing * budding.radius));
  const double spacing = 1.0 * tile.side / across;
  const double top = tile.level_voxels * (tile.levels - 1.0);
  const double reach = std::min(kBudReach * budding.radius, 4.5);
  std::vector<std::vector<Ball>> rows(across);
  parallel_for(across, [&](int y) {
    for (int x = 0; x < across; ++x) {
      for (auto z = static_cast<int>(budding.lowest / spacing); (z + 1) * spacing < top; ++z) {
        RandomSequence random(budding.seed, (int64_t{z} * across + y) * across + x);
        const Vec3 seed = Vec3{x + random.next(), y + random.next(), z + random.next()} * spacing;
        const double outside = codes.distance(seed);
        if (outside > reach + 2 * spacing) z += static_cast<int>((outside - reach) / spacing) - 1;
        if (std::abs(outside) >= reach) continue;
        const Vec3 out = codes.slope(seed, 0.8 * budding.radius);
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
  for (const std::vector<Ball>& row : rows) {
    for (const Ball& ball : row) codes.add(ball);
  }
}

void add_generations(std::span<const Budding> generations, DistanceTile& tile) {
  TileCodes codes(tile);
  for (const Budding& budding : generations) add_generation(budding, tile, codes);
  codes.spread();
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(add_generations);

void add_buds(std::span<const Budding> generations, DistanceTile& tile) {
  HWY_DYNAMIC_DISPATCH(add_generations)(generations, tile);
}

}  // namespace welkin
#endif
