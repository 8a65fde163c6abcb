#include "media/fields/cell_map.h"

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/cell_map.cpp"
#include <hwy/foreach_target.h>

#include "noise/tiling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// Tuned by eye against photographs of altocumulus and stratocumulus.
constexpr float kSeamWidth = 0.6F;     // In squared cells.
constexpr float kCellVariety = 0.45F;  // Of their thickness.

/// Billow waves of nearly one length and heading. Their beats make groups, and crests that fork.
class WaveTrain {
 public:
  WaveTrain(RandomSequence& day, Vec2 crests) {
    for (Vec3& wave : waves_) {
      const double longer = day.between(0.8, 1.2);
      const double aside = day.between(-0.25, 0.25);
      wave = {std::round(crests.x * longer - crests.y * aside),
              std::round(crests.y * longer + crests.x * aside), day.next()};
    }
  }

  /// On the unit square. Rows are broad, and the lanes between them narrow and deep.
  [[nodiscard]] HWY_INLINE Float at(Float3 unit) const {
    Float sum = 0.0F;
    for (const Vec3& wave : waves_) sum += parabolic_wave(dot({unit.x, unit.y, 1.0F}, splat(wave)));
    return mul_add(sqrt(mul_add(sum, sum, 0.5F)), -0.25F, mul_add(sum, 0.5F, 0.42F));
  }

 private:
  std::array<Vec3, 6> waves_;
};

/// Convection cells, thick in the middle and thin along their seams. Both have a mean near 1/2.
void fill_cell_row(int y, float* large, float* small) {
  constexpr uint32_t kSeed = 1;
  for (int x = 0; x < kCellMapSide; x += kLanes) {
    const Float3 unit = Float3{count_from(x), splat(y), 0.0F} * (1.0F / kCellMapSide);
    const auto noise = [&](Float3 at, double cells, uint32_t part) {
      return tiling_noise<Domain::kPlane>(at, {cells, cells, 1}, derive_seed(kSeed, part));
    };
    const Float3 bent = tiling_stir<Domain::kPlane>(
        tiling_stir<Domain::kPlane>(unit, 4 * kCellsAcross, 0.25, kSeed), kCellsAcross, 0.2,
        kSeed + 1);
    const auto cells = [&](double finer, uint32_t part) {
      const Vec3 counts{std::round(finer * kCellsAcross), std::round(finer * kCellsAcross), 1};
      const Nearest nearest =
          tiling_cells<Domain::kPlane>(bent, counts, 0.3F, derive_seed(kSeed, part));
      // Rounded at both ends, or the seam would be a drawn line.
      const Float seam =
          ease(saturate((nearest.second - nearest.first) * (1 / kSeamWidth))) * 0.45F;
      return mul_add(seam * mul_add(nearest.trait, kCellVariety, 1.0F), 0.6F,
                     mul_add(nearest.first, -0.55F, 0.015F));
    };
    const std::array sizes{cells(1, 4), cells(2.2, 5), cells(4.6, 6)};
    const Float ground = mul_add(
        noise(bent, 18, 7), 0.12F,
        mul_add(noise(bent, 47, 8), 0.1F,
                mul_add(noise(bent, 109, 9), 0.075F, mul_add(noise(bent, 241, 10), 0.045F, 0.5F))));
    store(mul_add(sizes[0], 0.72F, mul_add(sizes[1], 0.48F, mul_add(sizes[2], 0.25F, ground))),
          large + x);
    store(mul_add(sizes[1], 0.7F, mul_add(sizes[2], 0.35F, ground)), small + x);
  }
}

void add_waves(float height, uint32_t seed, int y, float* large, float* small) {
  RandomSequence day(seed, 0);
  const Vec2 crests{kCellsAcross * day.between(0.5, 0.8), kCellsAcross * day.between(-0.3, 0.3)};
  const WaveTrain rolls(day, crests);
  const WaveTrain ripples(day,
                          {2 * crests.x, 2 * crests.y + kCellsAcross * day.between(-0.6, 0.6)});
  const Vec2 shift{day.next(), day.next()};
  for (int x = 0; x < kCellMapSide; x += kLanes) {
    const Float3 unit = Float3{count_from(x), splat(y), 0.0F} * (1.0F / kCellMapSide);
    const Float groups = parabolic_wave(mul_add(unit.x, 2.0F, unit.y + splat(shift.x))) +
                         parabolic_wave(mul_add(unit.y, 3.0F, splat(shift.y) - unit.x));
    const Float waviness = saturate(mul_add(groups, 0.42F, 0.6F)) * height;
    store(mul_add(rolls.at(unit), waviness, load(large + x)), large + x);
    store(mul_add(ripples.at(unit), waviness, load(small + x)), small + x);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(fill_cell_row);
HWY_EXPORT(add_waves);

NoiseMap make_cell_map(float waves, uint32_t seed) {
  using Row = std::array<std::array<float, kCellMapSide>, 2>;
  // Cells cost far more than waves do, so all decks share them, each from its own corner.
  static const std::vector<Row> kCells = [] {
    std::vector<Row> rows(kCellMapSide);
    for (int y = 0; y < kCellMapSide; ++y)
      HWY_DYNAMIC_DISPATCH(fill_cell_row)(y, rows[y][0].data(), rows[y][1].data());
    return rows;
  }();
  NoiseMap map(kCellMapSide);
  parallel_for(kCellMapSide, [&](int y) {
    Row row = kCells[(y + (seed >> 16U)) % kCellMapSide];
    for (auto& cells : row)
      std::rotate(cells.begin(), cells.begin() + seed % kCellMapSide, cells.end());
    HWY_DYNAMIC_DISPATCH(add_waves)(waves, seed, y, row[0].data(), row[1].data());
    map.set_row(y, row[0].data(), row[1].data());
  });
  return map;
}

}  // namespace welkin
#endif
