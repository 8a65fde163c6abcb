// Reads the view tables for batches of rays.
#include "atmosphere/view_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "atmosphere/view_lookup.cpp"
#include <hwy/foreach_target.h>

#include "atmosphere/air_span-inl.h"
#include "core/block-inl.h"
#include "core/phase-inl.h"
#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

struct Place {
  Mask on_ground;
  Mask in_space;
  UInt texel;
  Float row;  ///< From the horizon.
  Float row_fraction;
  Float azimuth_fraction;
};

HWY_INLINE Place place_of(const ViewTable& table, Vec2 sun_bearing, Float3 direction) {
  const ViewTable::Size& size = table.size;
  const Float level = sqrt(mul_add(direction.x, direction.x, direction.y * direction.y));
  const Float height = direction.z / (1.0F + level) - table.horizon;
  const Mask on_ground = height < 0.0F;
  const Float along = sqrt(abs(height) * select(on_ground, 1 / (1 + table.horizon),
                                                1 / (table.ceiling - table.horizon)));
  const Float last_row = select(on_ground, splat(size.ground_rows - 1), splat(size.sky_rows - 1));
  const Float position = min(along, 1.0F) * last_row;
  const Float row = min(floor(position), last_row - 1.0F);

  // Half the chord between the two bearings is sin(azimuth / 2).
  const Float per_level = 1.0F / max(level, 1e-12F);
  const Float dx = direction.x * per_level - splat(sun_bearing.x);
  const Float dy = direction.y * per_level - splat(sun_bearing.y);
  const Cell azimuth =
      locate(sqrt(mul_add(dx, dx, dy * dy)) * splat((size.azimuths - 1) / 2.0), size.azimuths);
  const UInt first =
      to_uint((row + select(on_ground, splat(size.sky_rows), 0.0F)) * splat(size.azimuths));
  return {on_ground,
          (along > 1.0F) & !on_ground & (Float(table.ceiling) < 1.0F),
          first + azimuth.index,
          row,
          position - row,
          azimuth.fraction};
}

/// The cosine of a row's zenith angle.
HWY_INLINE Float rise_of_row(const ViewTable& table, Mask on_ground, Float row) {
  const Float along = row * select(on_ground, splat(1.0 / (table.size.ground_rows - 1)),
                                   splat(1.0 / (table.size.sky_rows - 1)));
  const Float tangent = lerp(table.horizon, select(on_ground, -1.0F, table.ceiling), along * along);
  return 2.0F * tangent / mul_add(tangent, tangent, 1.0F);
}

Vec2 bearing_of(Vec3 direction) {
  const double azimuth_rad = std::atan2(direction.x, direction.y);
  return {std::sin(azimuth_rad), std::cos(azimuth_rad)};
}

HWY_INLINE Rgb color_at(const Block& texel, ViewTable::Channel channel) {
  return {texel[channel], texel[channel + 1], texel[channel + 2]};
}

/// A batch of lookups. They are done one ray at a time, since a texel is one load where its
/// channels would be nine gathers.
struct Lookups {
  std::array<uint32_t, kBatchSize> texel;
  FloatBatch row_fraction, azimuth_fraction, phase;

  HWY_INLINE void set(int i, const ViewTable& table, Float3 direction, const Place& place) {
    store(place.texel, &texel[i]);
    store(place.row_fraction, &row_fraction[i]);
    store(place.azimuth_fraction, &azimuth_fraction[i]);
    store(cornette_shanks(min(dot(direction, splat(table.sun)), 1.0F), table.aerosol_asymmetry),
          &phase[i]);
  }

  /// `fetch(texel, side)` reads one direction of the table, in the first or the second row.
  template <class Fetch>
  HWY_INLINE Block blend(int i, int azimuths, Fetch fetch) const {
    const uint32_t t = texel[i];
    return to_block(
        lerp(lerp(fetch(t, 0), fetch(t + 1, 0), azimuth_fraction[i]),
             lerp(fetch(t + azimuths, 1), fetch(t + azimuths + 1, 1), azimuth_fraction[i]),
             row_fraction[i]));
  }

  /// One of the smooth channels, with the aureole.
  [[nodiscard]] HWY_INLINE Rgb light(int i, const Block& value, ViewTable::Channel channel) const {
    return welkin::clip_negative(color_at(value, channel) +
                                 color_at(value, ViewTable::kAureole) * phase[i]);
  }
};

void look_at_sky(const ViewTable& table, const Vec3Batch& directions, SkyBatch& sky) {
  const Vec2 bearing = bearing_of(table.sun);
  Lookups lookups;
  FloatBatch in_air;
  for (int i = 0; i < kBatchSize; i += kLanes) {
    const Float3 direction = load(directions, i);
    const Place place = place_of(table, bearing, direction);
    lookups.set(i, table, direction, place);
    store(select(place.in_space, 0.0F, 1.0F), &in_air[i]);
  }
  const auto fetch = [&](uint32_t texel, int /*side*/) { return load(table.texels[texel]); };
  for (int i = 0; i < kBatchSize; ++i) {
    const Block value = in_air[i] > 0 ? lookups.blend(i, table.size.azimuths, fetch) : Block{};
    sky.radiance.set(i, lookups.light(i, value, ViewTable::kSmooth));
    sky.sunlit_ground.set(i, color_at(value, ViewTable::kThird));
    sky.skylit_ground.set(i, color_at(value, ViewTable::kFourth));
  }
}

void look_through_haze(const ViewTable& table, const RayPoints& points, HazeBatch& haze) {
  const Vec2 bearing = bearing_of(table.sun);
  const Float top_power =
      splat(sphere_power(table.eye_radius_m, table.planet_radius_m + kAirHeightM));
  const Float ground_power = splat(sphere_power(table.eye_radius_m, table.planet_radius_m));
  Lookups lookups;
  std::array<std::array<uint32_t, kBatchSize>, 2> slice;
  std::array<FloatBatch, 2> slice_fraction;
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 direction = load(points.direction, i);
    const Place place = place_of(table, bearing, direction);
    lookups.set(i, table, direction, place);
    const auto coordinate = [&](Float rise) __attribute__((always_inline)) {
      const Float rise_m = rise * splat(table.eye_radius_m);
      const Crossings<Float> top = cross_sphere(rise_m, top_power);
      const Float end_m =
          select(place.on_ground, cross_sphere(rise_m, ground_power).near_m, top.far_m);
      const AirSpan<Float> span(rise_m, max(top.near_m, 0.0F), end_m);
      // Within a slice, haze grows with the distance and not with the coordinate.
      const Float distance_m = load(&points.distance_m[i]);
      const float step = 1 / static_cast<float>(table.size.steps);
      const Float first =
          floor(saturate(span.coordinate(distance_m)) * splat(table.size.steps)) * step;
      const Float first_m = span.distance_m(first);
      const Float share =
          (distance_m - first_m) / max(span.distance_m(first + step) - first_m, 1e-6F);
      return mul_add(saturate(share), step, first);
    };
    // Far along, rows are alike at the same share of their length. Near an eye in the air they are
    // alike at the same distance, and the share would draw a line at eye level.
    const Float shared = coordinate(direction.z);
    const Float nearness = select(top_power < 0.0F, saturate(mul_add(shared, -4.0F, 1.4F)), 0.0F);
    for (int side = 0; side < 2; ++side) {
      Float own = shared;
      if (!none(nearness > 0.0F))
        own =
            lerp(shared,
                 saturate(coordinate(rise_of_row(table, place.on_ground, place.row + splat(side)))),
                 nearness);
      const Cell cell = locate(own * splat(table.size.steps), table.size.slices);
      store(cell.index, &slice[side][i]);
      store(cell.fraction, &slice_fraction[side][i]);
    }
  }
  for (int i = 0; i < points.count; ++i) {
    // Haze gains most at the start of a long slice. Tuned for no step at the horizon from 1,500 m.
    constexpr float kSaturation = 0.75F;
    constexpr int kSeen = ViewTable::kThird + 1;
    for (int side = 0; side < 2 && points.opacity[i] > 0; ++side) {
      const size_t texel = lookups.texel[i] + side * table.size.azimuths;
      const Block* ends = &table.texels[texel * table.size.slices + slice[side][i]];
      const float passed = std::sqrt((ends[1][kSeen] + 1e-20F) / (ends[0][kSeen] + 1e-20F));
      float& share = slice_fraction[side][i];
      share /= 1 - (1 - share) * kSaturation * (1 - passed);
    }
    const auto fetch = [&](uint32_t texel, int side) {
      const size_t first = size_t{texel} * table.size.slices + slice[side][i];
      return lerp(load(table.texels[first]), load(table.texels[first + 1]),
                  slice_fraction[side][i]);
    };
    const Block value =
        points.opacity[i] > 0 ? lookups.blend(i, table.size.azimuths, fetch) : Block{};
    haze.radiance.set(i, lookups.light(i, value, ViewTable::kSmooth));
    haze.diffuse.set(i, color_at(value, ViewTable::kSmooth) - color_at(value, ViewTable::kFourth));
    haze.transmittance.set(i, color_at(value, ViewTable::kThird));
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(look_at_sky);
HWY_EXPORT(look_through_haze);

namespace {

constexpr ViewTable::Size kFineSky{
    .sky_rows = 144, .ground_rows = 64, .azimuths = 48, .steps = 64, .slices = 1};
constexpr ViewTable::Size kCoarseSky{
    .sky_rows = 64, .ground_rows = 20, .azimuths = 20, .steps = 28, .slices = 1};
constexpr ViewTable::Size kFineHaze{
    .sky_rows = 64, .ground_rows = 40, .azimuths = 24, .steps = 48, .slices = 49};
constexpr ViewTable::Size kCoarseHaze{
    .sky_rows = 32, .ground_rows = 16, .azimuths = 12, .steps = 28, .slices = 29};

}  // namespace

SkyTable::SkyTable(const Atmosphere& atmosphere)
    : table_(build_view_table(atmosphere,
                              atmosphere.medium.has_coarse_tables ? kCoarseSky : kFineSky)) {}

void SkyTable::look(const Vec3Batch& directions, SkyBatch& sky) const {
  HWY_DYNAMIC_DISPATCH(look_at_sky)(table_, directions, sky);
}

HazeTable::HazeTable(const Atmosphere& atmosphere)
    : table_(build_view_table(atmosphere,
                              atmosphere.medium.has_coarse_tables ? kCoarseHaze : kFineHaze)) {}

void HazeTable::look(const RayPoints& points, HazeBatch& haze) const {
  HWY_DYNAMIC_DISPATCH(look_through_haze)(table_, points, haze);
}

}  // namespace welkin
#endif
