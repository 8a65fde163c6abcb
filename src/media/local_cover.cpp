#include "media/local_cover.h"

#include <numeric>
#include <utility>

#include "core/parallel.h"
#include "media/fields/union.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/local_cover.cpp"
#include <hwy/foreach_target.h>

#include "media/bounds-inl.h"
#include "noise/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// What is asked for at each point of a batch.
struct Wishes {
  FloatBatch cover;
  FloatBatch even_m;  ///< It is the same within this distance,
  FloatBatch step_m;  ///< and changes little over this one.
};

HWY_INLINE void note_change(Float distance_m, Float step_m, int i, Wishes& wishes) {
  const Float even_m = max(distance_m, 0.0F);
  store(min(load(&wishes.even_m[i]), even_m), &wishes.even_m[i]);
  store(min(load(&wishes.step_m[i]), even_m + step_m), &wishes.step_m[i]);
}

void read_cover_map(const DirectedField& field, const Vec3Batch& places, int count,
                    Wishes& wishes) {
  if (count <= 0) return;
  constexpr float kHalf = 0.5F * DirectedField::kMapSide;
  const Vec2 middle_m = field.plan.map->center_m;
  FloatBatch x, y;
  for (int i = 0; i < count; i += kLanes) {
    const Float east = (load(&places.x[i]) - splat(middle_m.x)) / field.map_texel_m;
    const Float south = (splat(middle_m.y) - load(&places.y[i])) / field.map_texel_m;
    store(clamp(east + (kHalf - 0.5F), 0.0F, 2 * kHalf - 1), &x[i]);
    store(clamp(south + (kHalf - 0.5F), 0.0F, 2 * kHalf - 1), &y[i]);
    note_change((max(abs(east), abs(south)) - kHalf) * field.map_texel_m, field.map_blur_m, i,
                wishes);
  }
  TexelBatch texels;
  field.map->look(x, y, count, texels);
  for (int i = 0; i < count; i += kLanes)
    store(mul_add(load(&wishes.cover[i]), 1.0F - load(&texels.second[i]), load(&texels.first[i])),
          &wishes.cover[i]);
}

void find_wishes(const DirectedField& field, const Vec3Batch& places, int count, Wishes& wishes) {
  for (int i = 0; i < count; i += kLanes) {
    store(splat(field.plan.cover), &wishes.cover[i]);
    store(kFarM, &wishes.even_m[i]);
    store(kFarM, &wishes.step_m[i]);
  }
  if (field.map) read_cover_map(field, places, count, wishes);
  const auto per_bay_m = static_cast<float>(2.2 / field.plan.scale_m);
  FloatBatch inlets;
  std::array<bool, kBatchSize / kLanes> has_inlets{};
  for (const CoverStrip& strip : field.plan.strips) {
    const Vec3 along_m{strip.to_m.x - strip.from_m.x, strip.to_m.y - strip.from_m.y, 0};
    const Float3 per_length = splat(along_m * (1 / (dot(along_m, along_m) + 1e-6)));
    const auto radius_m = static_cast<float>(strip.radius_m);
    const auto bay = static_cast<float>(std::min(0.5 * field.plan.scale_m / strip.radius_m, 0.25));
    const Float3 from_m = splat(Vec3{strip.from_m.x, strip.from_m.y, 0});
    for (int i = 0; i < count; i += kLanes) {
      const Float3 place_m{load(&places.x[i]), load(&places.y[i]), 0.0F};
      const Float3 p = place_m - from_m;
      const Float out =
          length(mul_add(splat(along_m), -saturate(dot(p, per_length)), p)) * (1 / radius_m);
      note_change((abs(out - 0.75F) - 0.25F) * radius_m, radius_m / 14, i, wishes);
      if (none(out < 1.0F)) continue;
      // Bays in the rim of a region keep it from looking drawn.
      Float kept = 0.0F;
      if (!none((out > 0.5F) & (out < 1.0F))) {
        if (!std::exchange(has_inlets[i / kLanes], true))
          store(saturate(mul_add(bozo<Domain::kPlane>(place_m * per_bay_m, 1), 1.5F, 0.5F)),
                &inlets[i]);
        kept = saturate(mul_add(load(&inlets[i]), -bay, out - 0.5F) * (1 / (0.5F - bay)));
      }
      const Float cover = load(&wishes.cover[i]);
      store(select(out < 1.0F, lerp(splat(strip.cover), cover, ease(kept)), cover),
            &wishes.cover[i]);
    }
  }
}

HWY_INLINE Float surplus_for(const DirectedField& field, Float cover) {
  Float surplus = -1.0F;
  for (const auto [from, to, per_cover] : field.surplus_slopes)
    surplus = mul_add(clamp(cover, from, to) - from, per_cover, surplus);
  return surplus;
}

/// `points` are on the map, from the clouds' origin.
void sample_with_cover(const DirectedField& field, FieldPoints points, const FloatBatch& cover,
                       FieldValues& values) {
  constexpr double kLastCover = 0.06;  // Below it all cloud thins away, whatever its kind.
  const double own = field.plan.cover;
  const bool has_pattern = !field.surplus_slopes.empty();
  FloatBatch surplus;
  points.surplus = &surplus;
  for (int i = 0; i < points.count; i += kLanes) {
    store(in_field_axes(field.placement, load(points, i)), points, i);
    const Mask changed = abs(load(&cover[i]) - splat(own)) > 0.0F;
    store(none(changed) || !has_pattern
              ? 0.0F
              : select(changed, surplus_for(field, load(&cover[i])), 0.0F),
          &surplus[i]);
  }
  field.clouds(points, values);
  const Float last = splat(!has_pattern ? 1 : own > 0 ? std::min(own, kLastCover) : kLastCover);
  for (int i = 0; i < points.count; i += kLanes)
    store(load(&values.peak[i]) * ease(saturate(load(&cover[i]) / last)), &values.peak[i]);
}

HWY_INLINE Float3 wrap_in_tile(Float3 p, float tile_m) {
  const auto wrap = [&](Float x) { return mul_add(floor(x / tile_m + 0.5F), -tile_m, x); };
  return {wrap(p.x), wrap(p.y), p.z};
}

/// Along the edges of a tile, its clouds die out among those of the next.
void sample_tiles(const DirectedField& field, FieldPoints points, Wishes& wishes,
                  FieldValues& values) {
  const auto tile_m = static_cast<float>(field.plan.tile_m);
  const float band_m = std::min(tile_m / 2, static_cast<float>(1.5 * field.plan.scale_m));
  Vec3Batch home, shares;
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = wrap_in_tile(load(points, i), tile_m);
    store(p, home, i);
    const auto share = [&](Float x) { return saturate((abs(x) - tile_m / 2) / band_m + 0.5F); };
    store(Float3{share(p.x), share(p.y), 0.0F}, shares, i);
    note_change((tile_m - band_m) / 2 - max(abs(p.x), abs(p.y)), band_m / 12, i, wishes);
  }
  for (unsigned copy = 0; copy < 4; ++copy) {
    const float across_x = (copy & 1U) != 0 ? 1 : 0;
    const float across_y = (copy & 2U) != 0 ? 1 : 0;
    FloatBatch cover, weights;
    bool any = false;
    for (int i = 0; i < points.count; i += kLanes) {
      const Float3 p = load(home, i);
      const Float3 share = load(shares, i);
      const Float weight = abs(1 - across_x - share.x) * abs(1 - across_y - share.y);
      // Together the copies leave as much clear as one would. An unbroken deck stays whole.
      const Float whole = load(&wishes.cover[i]);
      const Float own = 1.0F - pow(max(1.0F - whole, 1e-12F), weight);
      store(select(weight < 1.0F, min(own, whole), whole), &cover[i]);
      store(weight, &weights[i]);
      store(Float3{p.x - copysign(across_x * tile_m, p.x), p.y - copysign(across_y * tile_m, p.y),
                   p.z},
            points, i);
      any |= !none(weight > 0.0F);
    }
    if (copy == 0) sample_with_cover(field, points, cover, values);
    if (copy == 0 || !any) continue;
    FieldValues more;
    sample_with_cover(field, points, cover, more);
    for (int i = 0; i < points.count; ++i) {
      if (weights[i] <= 0) continue;
      unite_at(more.inside[i], more.peak[i], i, values);
      values.step_m[i] = std::min(values.step_m[i], more.step_m[i]);
    }
  }
}

void sample_directed(const DirectedField& field, const FieldPoints& on_map, FieldValues& values) {
  const auto tile_m = static_cast<float>(field.plan.tile_m);
  FieldPoints points = on_map;
  Vec3Batch places;
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(on_map, i);
    store(tile_m > 0 ? wrap_in_tile(p, tile_m) : p, places, i);
    store(p - splat(field.placement.origin_m), points, i);
  }
  Wishes wishes;
  find_wishes(field, places, points.count, wishes);
  tile_m > 0 ? sample_tiles(field, points, wishes, values)
             : sample_with_cover(field, points, wishes.cover, values);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float even_m = load(&wishes.even_m[i]);
    // One step crosses a clearing.
    const Float clear_m = select(load(&wishes.cover[i]) > 0.0F, 0.0F, even_m);
    store(max(min(load(&values.step_m[i]), load(&wishes.step_m[i])), clear_m), &values.step_m[i]);
    store(min(load(&values.majorant_m[i]), even_m), &values.majorant_m[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sample_directed);

namespace {

/// The weights with which `count` source texels of this size, centred on the map, add up to one of
/// the map's. They are those of a Gaussian of deviation `blur`.
struct MapFilter {
  MapFilter(int texel, int count, double size, double blur) {
    const double at = (texel + 0.5 - DirectedField::kMapSide / 2.0) / size + count / 2.0;
    const double deviation = blur / size;
    first = std::max(static_cast<int>(at - 3.5 * deviation), 0);
    const auto below = [&](int edge) {
      return std::erf((edge - at) / (deviation * std::numbers::sqrt2)) / 2;
    };
    for (int source = first; source < count && source < at + 3.5 * deviation; ++source)
      weights.push_back(static_cast<float>(below(source + 1) - below(source)));
  }

  int first;
  std::vector<float> weights;
};

/// A painted edge would slice clouds, so the map is blurred by a share of their size.
void resample_cover_map(DirectedField& field) {
  constexpr int kSide = DirectedField::kMapSide;
  constexpr double kBlurScales = 0.12;
  const CoverMap& map = *field.plan.map;
  const Raster<float>& source = *map.texels;
  const int longest = std::max(source.width(), source.height());
  const double size = (kSide - 2.0 * DirectedField::kMapMargin) / longest;
  field.map_texel_m = static_cast<float>(map.width_m / source.width() / size);
  const double blur = std::clamp(kBlurScales * field.plan.scale_m / field.map_texel_m, 0.5,
                                 DirectedField::kMapMargin / 3.5);
  field.map_blur_m = static_cast<float>(blur) * field.map_texel_m;
  std::vector<MapFilter> columns;
  columns.reserve(kSide);
  for (int x = 0; x < kSide; ++x) columns.emplace_back(x, source.width(), size, blur);
  const auto texels = std::make_shared<NoiseMap>(kSide);
  parallel_for(kSide, [&](int y) {
    const MapFilter rows(y, source.height(), size, blur);
    std::vector<float> line(source.width());
    for (int row = 0; row < std::ssize(rows.weights); ++row) {
      for (int x = 0; x < source.width(); ++x)
        line[x] += rows.weights[row] * source.at(x, rows.first + row);
    }
    std::array<float, kSide> covers, weights;
    for (int x = 0; x < kSide; ++x) {
      const std::vector<float>& own = columns[x].weights;
      covers[x] = own.empty()
                      ? 0
                      : std::inner_product(own.begin(), own.end(), &line[columns[x].first], 0.0F);
      weights[x] = std::accumulate(own.begin(), own.end(), 0.0F) *
                   std::accumulate(rows.weights.begin(), rows.weights.end(), 0.0F);
    }
    texels->set_row(y, covers.data(), weights.data());
  });
  field.map = texels;
}

std::vector<SurplusSlope> slopes_between(std::span<const Stop<double>> stops) {
  std::vector<SurplusSlope> slopes;
  for (size_t i = 1; i < stops.size(); ++i) {
    const auto from = static_cast<float>(stops[i - 1].position);
    // Where the layer's own cover is 0 or 1, the curve jumps.
    const float to = std::max(static_cast<float>(stops[i].position), from + 1e-6F);
    slopes.push_back(
        {from, to, static_cast<float>(stops[i].value - stops[i - 1].value) / (to - from)});
  }
  return slopes;
}

}  // namespace

LocalCover CoverPlan::variation() const {
  const auto has_more = [&](const CoverStrip& strip) { return strip.cover > cover; };
  if (map || std::ranges::any_of(strips, has_more)) return LocalCover::kMoreOrLess;
  return strips.empty() && tile_m == 0 ? LocalCover::kSame : LocalCover::kLess;
}

Field with_local_cover(const CoverPlan& plan, const CloudShape& shape, const Moment& moment,
                       const Placement& placement) {
  DirectedField field{plan, shape.field_at(moment), slopes_between(shape.surplus_by_cover),
                      placement};
  if (plan.map) resample_cover_map(field);
  return [field = std::move(field)](const FieldPoints& points, FieldValues& values) {
    HWY_DYNAMIC_DISPATCH(sample_directed)(field, points, values);
  };
}

}  // namespace welkin
#endif
