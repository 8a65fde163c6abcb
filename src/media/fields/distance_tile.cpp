#include "media/fields/distance_tile.h"

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/distance_tile.cpp"
#include <hwy/foreach_target.h>

#include "core/byte_lerp-inl.h"
#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

void fill_tile_row(const DistanceGrid& grid, int row, DistanceTile& tile) {
  const hn::CappedTag<uint8_t, kBlockSize> bytes;
  uint8_t* codes = &tile.codes[size_t{tile.row_bytes} * row];
  for (int x = 0; x < grid.side; ++x) {
    const uint8_t* own = &grid.codes[grid.offset_of(x, row)];
    const uint8_t* next = &grid.codes[grid.offset_of(x + 1, row)];
    for (int z = 0; z < grid.levels; z += static_cast<int>(hn::Lanes(bytes))) {
      hn::StoreInterleaved2(hn::LoadU(bytes, own + z), hn::LoadU(bytes, next + z), bytes,
                            codes + ptrdiff_t{2} * (x * grid.levels + z));
    }
  }
}

void blend_tile_cells(const TileCells& cells, int count, FloatBatch& distance_voxels) {
  for (int i = 0; i < count; i += kLanes) {
    const Float3 t = load(cells.fractions, i);
    const ByteLerp up(t.z);
    const auto face = [&](UInt word) { return lerp(up(word), up(shift_right<8>(word)), t.x); };
    const Float code = lerp(face(load(&cells.south[i])), face(load(&cells.north[i])), t.y);
    store(mul_add(code, 1 / (ByteLerp::kGain * DistanceGrid::kCodesPerVoxel),
                  -DistanceGrid::kSurfaceCode / DistanceGrid::kCodesPerVoxel),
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

DistanceTile::DistanceTile(const DistanceGrid& grid)
    : side(grid.side),
      levels(grid.levels),
      level_voxels(grid.level_voxels),
      // An odd number of cache lines, or every row of a column would fight for one set of the
      // cache.
      row_bytes(2 * levels * side + 23 * 64),
      codes(size_t{row_bytes} * (side + 1)) {
  parallel_for(side + 1, [&](int row) { HWY_DYNAMIC_DISPATCH(fill_tile_row)(grid, row, *this); });
}

void DistanceTile::look(const Vec3Batch& points, int count, FloatBatch& distance_voxels) const {
  HWY_DYNAMIC_DISPATCH(look_up_tile)(*this, points, count, distance_voxels);
}

void TileCells::blend(int count, FloatBatch& distance_voxels) const {
  HWY_DYNAMIC_DISPATCH(blend_tile_cells)(*this, count, distance_voxels);
}

}  // namespace welkin
#endif
