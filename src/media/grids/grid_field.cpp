#include "media/grids/grid_field.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/grids/grid_field.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// The creases between voxels would show in a light that was any less soft.
constexpr float kLeastSoftVoxels = 3;

struct GridSample {
  Float density;
  Float majorant;
  Float radius;  ///< Within which the majorant holds.
};

HWY_INLINE Float3 floor_each(Float3 p) { return {floor(p.x), floor(p.y), floor(p.z)}; }
HWY_INLINE Float least_of(Float3 p) { return min(p.x, min(p.y, p.z)); }

HWY_INLINE UInt cell_number(Float3 cell, int rows, int columns) {
  return to_uint(mul_add(mul_add(cell.x, splat(rows), cell.y), splat(columns), cell.z));
}

/// `offset` is that of the brick, and `p` is in its voxels.
HWY_INLINE Float interpolate_codes(const uint16_t* codes, UInt offset, Float3 p) {
  constexpr uint32_t kRowBytes = Bricks::kSide * sizeof(uint16_t);
  constexpr uint32_t kSliceBytes = Bricks::kSide * kRowBytes;
  const Float3 voxel = floor_each(p);
  const Float3 t = p - voxel;
  const UInt first = offset + shift_left<1>(cell_number(voxel, Bricks::kSide, Bricks::kSide));
  // One word holds a voxel and the next.
  const auto row = [&](uint32_t bytes) {
    const UInt pair = gather_bytes(codes, first + bytes);
    return lerp(to_float(pair & 0xffffU), to_float(shift_right<16>(pair)), t.z);
  };
  return lerp(lerp(row(0), row(kRowBytes), t.y),
              lerp(row(kSliceBytes), row(kSliceBytes + kRowBytes), t.y), t.x);
}

/// The point, from the table's first voxel, and the radius are in this level's voxels.
HWY_INLINE GridSample look_up_bricks(const Bricks& bricks, Float3 point, Mask wanted) {
  auto side = static_cast<float>(bricks.cell_side());
  const auto within = [&](Float x, int axis) {
    return clamp(x, 0.0F, static_cast<float>(bricks.cells[axis]) * side - 1);
  };
  Float3 p = select(wanted, Float3{within(point.x, 0), within(point.y, 1), within(point.z, 2)},
                    splat(Vec3{}));
  const Float outside = max(abs(point.x - p.x), max(abs(point.y - p.y), abs(point.z - p.z)));
  Float3 cell = floor_each(p * (1 / side));
  p = mul_add(cell, -side, p);
  Float entry =
      to_float(gather(bricks.entries.data(), cell_number(cell, bricks.cells[1], bricks.cells[2])));
  Float own_side = side;
  for (int tier = 0; tier < bricks.depth && !none(entry >= 0.0F); ++tier) {
    const Mask goes_on = entry >= 0.0F;
    side /= Bricks::kNodeSide;
    cell = select(goes_on, floor_each(p * (1 / side)), splat(Vec3{}));
    p = mul_add(cell, -side, p);
    own_side = select(goes_on, side, own_side);
    const UInt index = shift_left<9>(to_uint(max(entry, 0.0F))) +
                       cell_number(cell, Bricks::kNodeSide, Bricks::kNodeSide);
    entry = select(goes_on, to_float(gather(&bricks.entries[bricks.first_node], index)), entry);
  }
  const Float to_face = min(least_of(p), least_of(Float3{own_side, own_side, own_side} - p));
  const Float clear = max(mul_add(-1.0F - entry, own_side, to_face), outside);
  const Mask cloudy = entry >= 0.0F;
  if (none(cloudy)) return {0.0F, 0.0F, clear};
  const UInt brick = to_uint(max(entry, 0.0F));
  const UInt range = gather(bricks.ranges.data(), brick);
  const Float code = interpolate_codes(&bricks.codes[0], gather(bricks.offsets.data(), brick),
                                       select(cloudy, p, splat(Vec3{})));
  return {
      select(cloudy, code * to_float(shift_right<16>(range)) * (1 / kFullCode / kFullCode), 0.0F),
      select(cloudy, to_float(range & 0xffffU) * (1 / kFullCode), 0.0F),
      select(cloudy, to_face + float{kLeafSide}, clear)};
}

/// What a batch asks of the grids.
struct GridQuery {
  Float width_m;  ///< Of the voxels that will do.
  bool is_soft;
  Mask wanted;
};

/// The radius is in metres. `step_m` is lowered to what this grid allows.
HWY_INLINE void add_pyramid(const PlacedPyramid& grid, Float3 point_m, const GridQuery& query,
                            GridSample& sum, Float& step_m) {
  constexpr float kShortestStep = 0.4F;  // In voxels, for a footprint that resolves them.
  const GridPyramid& pyramid = *grid.pyramid;
  const auto& rows = grid.index_from_frame;
  const Float3 index{dot(point_m, splat(rows[0])), dot(point_m, splat(rows[1])),
                     dot(point_m, splat(rows[2]))};
  const auto count = static_cast<int>(pyramid.fine.size()) + (query.is_soft ? 1 : 0);
  const Float width =
      max(query.width_m * (1 / grid.longest_voxel_m), query.is_soft ? kLeastSoftVoxels : 0);
  Float level = 0.0F;
  if (const Mask is_wide = width > 1.0F; !none(is_wide))
    level = select(is_wide,
                   min(quick_log(max(width, 1.0F)) * splat(std::numbers::log2e), splat(count - 1)),
                   0.0F);
  Float majorant = 0.0F;
  Float radius_m = kFarM;
  Float voxel_m = 0.0F;
  for (int n = 0; n < count && !none(query.wanted & (level > splat(n - 1))); ++n) {
    const Float weight = select(query.wanted, saturate(1.0F - abs(level - splat(n))), 0.0F);
    const Mask counts = weight > 1e-5F;
    if (none(counts)) continue;
    // Blurring a level makes it as smooth as the next.
    const bool is_blurred = query.is_soft && n >= 2;
    const Bricks& bricks = is_blurred ? pyramid.soft[n - 2] : pyramid.fine[n];
    const double side = 1 << (is_blurred ? n - 1 : n);
    const Vec3 low{1.0 * bricks.low[0], 1.0 * bricks.low[1], 1.0 * bricks.low[2]};
    const GridSample own = look_up_bricks(
        bricks, mul_add(index, splat(1 / side), splat(grid.index_of_middle * (1 / side) - low)),
        counts);
    const Float side_m = splat(side * grid.shortest_voxel_m);
    sum.density =
        select(counts, mul_add(own.density, weight * grid.share, sum.density), sum.density);
    majorant = select(counts, max(majorant, own.majorant), majorant);
    radius_m = select(counts, min(radius_m, own.radius * side_m), radius_m);
    voxel_m = select(counts, mul_add(weight, side_m, voxel_m), voxel_m);
  }
  sum.majorant = mul_add(majorant, grid.share, sum.majorant);
  sum.radius = min(sum.radius, radius_m);
  const Float fine_m = voxel_m * clamp(width * 3.0F, kShortestStep, 1.0F);
  step_m = select(query.wanted, min(step_m, max(fine_m, select(majorant > 0.0F, 0.0F, radius_m))),
                  step_m);
}

/// A copy's last voxel fades out as the next copy's first fades in, so near a seam both are added.
HWY_INLINE void add_copies(const GridField& field, Float3 p, const GridQuery& query,
                           GridSample& sum, Float& step_m) {
  constexpr float kReachVoxels = 5;  // Of the coarser of two blurred levels.
  const Vec2 period_m = *field.period_m;
  const auto wrap = [](Float x, double period) {
    return mul_add(floor(mul_add(x, splat(1 / period), 0.5F)), splat(-period), x);
  };
  p = {wrap(p.x, period_m.x), wrap(p.y, period_m.y), p.z};
  const float voxel_m =
      std::ranges::max(field.grids, {}, &PlacedPyramid::longest_voxel_m).longest_voxel_m;
  const Float reach_m = max(query.width_m * kReachVoxels,
                            (query.is_soft ? kLeastSoftVoxels * kReachVoxels : 2.0F) * voxel_m);
  for (int copy = 0; copy < 4; ++copy) {
    const Float3 shift_m{(copy & 1) != 0 ? copysign(splat(period_m.x), p.x) : 0.0F,
                         (copy & 2) != 0 ? copysign(splat(period_m.y), p.y) : 0.0F, 0.0F};
    const Float3 own = p - shift_m;
    const Float gap_m =
        max(abs(own.x) - splat(period_m.x / 2), abs(own.y) - splat(period_m.y / 2)) - reach_m;
    const Mask near = gap_m < 2 * voxel_m;
    // The copies on the far side are at least half a period away.
    const Float free_m =
        select(near, splat(std::max(std::min(period_m.x, period_m.y) / 2 - voxel_m, 0.0)), gap_m);
    sum.radius = min(sum.radius, free_m);
    step_m = min(step_m, max(free_m, voxel_m));
    if (none(near & query.wanted)) continue;
    for (const PlacedPyramid& grid : field.grids)
      add_pyramid(grid, own, {query.width_m, query.is_soft, near & query.wanted}, sum, step_m);
  }
}

void sample_grids(const GridField& field, const FieldPoints& points, FieldValues& values) {
  Vec3Batch frame_m;
  for (int i = 0; i < points.count; i += kLanes) {
    const Mask used = count_from(i) < splat(points.count);
    const Float3 offset_m = select(used, load(points, i) - splat(field.middle_m), splat(Vec3{}));
    const Float3 p{dot(offset_m, splat(Vec3{field.east.x, field.east.y, 0})),
                   dot(offset_m, splat(Vec3{-field.east.y, field.east.x, 0})), offset_m.z};
    store(p, frame_m, i);
    const Float footprint_m = select(used, load(&points.footprint_m[i]), 0.0F);
    const GridQuery query{points.blur_m > 0 ? max(footprint_m, points.blur_m)
                                            : min(footprint_m, field.widest_voxel_m),
                          points.blur_m > 0, used};
    GridSample sum{0.0F, 0.0F, kFarM};
    Float step_m = kFarM;
    if (field.period_m) {
      add_copies(field, p, query, sum, step_m);
    } else {
      for (const PlacedPyramid& grid : field.grids) add_pyramid(grid, p, query, sum, step_m);
    }
    // The light's features take `inside` for the share of the neighbourhood that is cloud.
    const Float peak = points.blur_m > 0 ? clamp(sum.density, field.usual_density, 1.0F) : 1.0F;
    store(sum.density / peak, &values.inside[i]);
    store(peak, &values.peak[i]);
    store(step_m, &values.step_m[i]);
    store(min(sum.majorant, 1.0F), &values.majorant[i]);
    store(sum.radius, &values.majorant_m[i]);
  }
  if (field.noise && points.blur_m == 0) add_grid_detail(field, frame_m, points, values);
  // A view ray knows a gap in the cloud by an `inside` below 0.
  for (int i = 0; i < points.count; i += kLanes) {
    const Float inside = load(&values.inside[i]);
    store(select(inside > 0.0F, inside, -1e-12F), &values.inside[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sample_grids);

void GridField::sample(const FieldPoints& points, FieldValues& values) const {
  HWY_DYNAMIC_DISPATCH(sample_grids)(*this, points, values);
}

}  // namespace welkin
#endif
