#include "media/fields/distance_tile.h"

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/distance_tile.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

constexpr float kFurthestVoxels = DistanceTile::kFurthestVoxels;

/// `balls` are in voxels, and y is counted from this row.
void fill_tile_row(const std::vector<std::array<float, 4>>& balls, int row, DistanceTile& tile) {
  const int levels = tile.levels;
  const auto wrap = static_cast<size_t>(tile.side - 1);
  std::vector<float> columns(static_cast<size_t>(tile.side) * levels, kFurthestVoxels);
  for (const auto& [ball_x, ball_y, ball_z, radius] : balls) {
    for (int z = 0; z < levels; z += kLanes) {
      const float gap = std::clamp(ball_z, static_cast<float>(z) * tile.level_voxels,
                                   static_cast<float>(z + kLanes - 1) * tile.level_voxels) -
                        ball_z;
      const float reach = radius + kFurthestVoxels;
      const float half_squared = reach * reach - ball_y * ball_y - gap * gap;
      if (half_squared < 0) continue;
      const float half = std::sqrt(half_squared);
      const Float up = mul_add(count_from(z), tile.level_voxels, -ball_z);
      const Float aside = mul_add(up, up, ball_y * ball_y);
      for (auto x = static_cast<int>(std::ceil(ball_x - half));
           static_cast<float>(x) <= ball_x + half; ++x) {
        const float along = static_cast<float>(x) - ball_x;
        float* nearest = &columns[(static_cast<size_t>(x) & wrap) * levels + z];
        // Most balls are no nearer than an earlier one, which shows without a root.
        const Float squared = aside + along * along;
        const Float beaten = load(nearest) + radius;
        const Mask nearer = squared < beaten * abs(beaten);
        if (!none(nearer)) store(select(nearer, sqrt(squared) - radius, load(nearest)), nearest);
      }
    }
  }
  uint8_t* codes = &tile.codes[size_t{tile.row_bytes} * row];
  const hn::Rebind<uint8_t, UIntTag> bytes;
  for (size_t x = 0; x <= wrap; ++x) {
    for (int z = 0; z < levels; z += kLanes) {
      const auto code = [&](size_t column) {
        const Float value =
            mul_add(load(&columns[column * levels + z]), DistanceTile::kCodesPerVoxel,
                    DistanceTile::kSurfaceCode + 0.5F);
        return hn::DemoteTo(bytes, hn::ConvertTo(IntTag(), value.v));
      };
      hn::StoreInterleaved2(code(x), code((x + 1) & wrap), bytes, codes + 2 * (x * levels + z));
    }
  }
}

void blend_tile_cells(const TileCells& cells, int count, FloatBatch& distance_voxels) {
  for (int i = 0; i < count; i += kLanes) {
    const Float3 t = load(cells.fractions, i);
    const auto face = [&](UInt word) {
      return lerp(
          lerp(to_float(word & 255U), to_float(shift_right<8>(word) & 255U), t.x),
          lerp(to_float(shift_right<16>(word) & 255U), to_float(shift_right<24>(word)), t.x), t.z);
    };
    const Float code = lerp(face(load(&cells.south[i])), face(load(&cells.north[i])), t.y);
    store((code - DistanceTile::kSurfaceCode) * (1 / DistanceTile::kCodesPerVoxel),
          &distance_voxels[i]);
  }
}

/// The loops are short, so that the processor overlaps many misses of the cache.
void look_up_tile(const DistanceTile& tile, const Vec3Batch& points, int count,
                  FloatBatch& distance_voxels) {
  const auto wrap = static_cast<uint32_t>(tile.side - 1);
  TileCells cells;
  for (int i = 0; i < count; i += kLanes) {
    const Float3 p = load(points, i);
    const Cell level = locate(p.z, tile.levels);
    store((to_uint(floor(p.y)) & wrap) * tile.row_bytes +
              shift_left<1>((to_uint(floor(p.x)) & wrap) * static_cast<uint32_t>(tile.levels) +
                            level.index),
          &cells.south[i]);
    store(Float3{p.x - floor(p.x), p.y - floor(p.y), level.fraction}, cells.fractions, i);
  }
  for (int i = 0; i < divide_up(count, kLanes) * kLanes; ++i) tile.fetch(cells.south[i], i, cells);
  blend_tile_cells(cells, count, distance_voxels);
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(fill_tile_row);
HWY_EXPORT(blend_tile_cells);
HWY_EXPORT(look_up_tile);

DistanceTile::DistanceTile(const std::vector<Ball>& balls, double side_m, double height_m,
                           int side_voxels, int level_count)
    : side(side_voxels),
      levels(level_count),
      level_voxels(static_cast<float>(height_m / (levels - 1) * side / side_m)),
      // An odd number of cache lines, or every row of a column would fight for one set of the
      // cache.
      row_bytes(2 * levels * side + 23 * 64),
      codes(size_t{row_bytes} * (side + 1)) {
  std::vector<std::vector<std::array<float, 4>>> by_row(side);
  for (const Ball& ball : balls) {
    const Vec3 c = ball.center_m * (side / side_m);
    const double radius = ball.radius_m * (side / side_m);
    const double reach = radius + kFurthestVoxels;
    for (auto y = static_cast<int>(std::ceil(c.y - reach)); y <= c.y + reach; ++y) {
      by_row[static_cast<size_t>(y) % side].push_back(
          {static_cast<float>(c.x), static_cast<float>(c.y - y), static_cast<float>(c.z),
           static_cast<float>(radius)});
    }
  }
  parallel_for(side, [&](int row) {
    HWY_DYNAMIC_DISPATCH(fill_tile_row)(by_row[row], row, *this);
  });
  std::copy_n(&codes[0], 2 * levels * side, &codes[size_t{row_bytes} * side]);
}

void DistanceTile::look(const Vec3Batch& points, int count, FloatBatch& distance_voxels) const {
  HWY_DYNAMIC_DISPATCH(look_up_tile)(*this, points, count, distance_voxels);
}

void TileCells::blend(int count, FloatBatch& distance_voxels) const {
  HWY_DYNAMIC_DISPATCH(blend_tile_cells)(*this, count, distance_voxels);
}

}  // namespace welkin
#endif
