#include "media/rain.h"

#include "core/parallel.h"
#include "media/march.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/rain.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"
#include "noise/tiling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// Tuned by eye against photographs of rain shafts.
constexpr float kHeaviestStreak = 2;  // As a multiple of the mean.
constexpr float kStreakContrast = 2.6F;
constexpr float kStreakTexels = 2.6F;  // Of the noise, in one of the map.
constexpr float kFinestStreakM = 30;   // For a texel of the noise. Finer streaks look ruled.
constexpr float kWidestStreakM = 70;
constexpr float kStreakStretch = 5;

void sample_rain(const RainField& field, const FieldPoints& points, FieldValues& values) {
  if (points.count <= 0) return;
  constexpr float kHalf = 0.5F * RainField::kSide;
  const float per_m = 1 / field.texel_m;
  const float streak_m = std::clamp(field.texel_m / kStreakTexels, kFinestStreakM, kWidestStreakM);
  FloatBatch x, y, beyond_texels;
  Vec3Batch in_noise;
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(points, i);
    const Float fallen_m = max(-p.z, 0.0F);
    // Drops keep the cloud's speed at first, so a shaft curves.
    const Float3 source_m =
        mul_add(splat(field.slant), fallen_m * fallen_m / (-500.0F - fallen_m), p);
    store(clamp(mul_add(source_m.x, per_m, kHalf), 0.0F, 2 * kHalf - 1), &x[i]);
    store(clamp(mul_add(source_m.y, per_m, kHalf), 0.0F, 2 * kHalf - 1), &y[i]);
    store(mul_add(max(abs(source_m.x), abs(source_m.y)), per_m, -kHalf), &beyond_texels[i]);
    const Float3 q = (source_m + splat(field.in_noise_m)) * (1 / streak_m);
    // Gusts sway the curtains.
    const Float sway = parabolic_wave(mul_add(q.z, 0.028F, (q.x + q.y * 0.7F) * 0.021F)) * 1.5F;
    store(Float3{q.z * (1 / kStreakStretch), q.x + sway, mul_add(sway, -0.8F, q.y)}, in_noise, i);
  }
  TexelBatch map, streaks;
  field.map->look(x, y, points.count, map);
  field.noise->look(in_noise.x.data(), in_noise.y.data(), in_noise.z.data(), points.count, streaks);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float z_m = load(&points.z[i]);
    const Float share = load(&map.first[i]);
    const Float streak = clamp((load(&streaks.second[i]) - 0.5F) * kStreakContrast, -1.0F, 1.0F);
    // Light rain, at the edge of a shaft, breaks into streaks and evaporates first.
    const Float broken = saturate(mul_add(streak, mul_add(share, -2.0F, 2.0F), 1.0F));
    const Float fall_m = mul_add(streak, 0.2F, mul_add(share, 0.3F, 0.5F)) * field.fall_m;
    const Float left = ease(saturate(mul_add(z_m / fall_m, 2.2F, 2.2F))) *
                       saturate(1.0F - z_m * (1 / field.top_m));
    const Float clear_m = max(mul_add(load(&map.second[i]), RainField::kFurthestTexels, -2.5F),
                              load(&beyond_texels[i])) *
                          (0.55F * field.texel_m);
    store(1.0F, &values.inside[i]);
    store(share * broken * left * (1.0F + streak) * (1 / kHeaviestStreak), &values.peak[i]);
    store(max(clear_m, 0.0F) +
              std::min(std::max(0.5F * field.texel_m, 1.3F * streak_m), field.fall_m / 6),
          &values.step_m[i]);
    store(0.0F, &values.majorant[i]);
    store(clear_m, &values.majorant_m[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sample_rain);

namespace {

constexpr int kRainSide = RainField::kSide;
static_assert(kRainSide == kBatchSize);

/// The integral of the density up each column of a grid round `middle_m`, by y and x.
std::vector<FloatBatch> weigh_columns(const Medium& cloud, Vec3 middle_m, double texel_m) {
  const double planet_m = cloud.bounds.planet_radius_m;
  std::vector<FloatBatch> columns_m(kRainSide);
  parallel_for(kRainSide, [&](int y) {
    RaySegments segments;
    for (int x = 0; x < kRainSide; ++x) {
      const Vec3 q = (Vec3{middle_m.x, middle_m.y, 0} +
                      Vec3{x - kRainSide / 2.0, y - kRainSide / 2.0, 0} * texel_m) *
                     (0.5 / (planet_m + middle_m.z));
      const Vec3 up = Vec3{2 * q.x, 2 * q.y, 1 - dot(q, q)} * (1 / (1 + dot(q, q)));
      segments.add((up - Vec3{0, 0, 1}) * planet_m, up, kFarM);
    }
    segments.footprint_m.fill(static_cast<float>(std::max(texel_m, cloud.bounds.height_m()) / 12));
    march(cloud, 1, {}, segments);
    columns_m[y] = segments.depth;
  });
  return columns_m;
}

/// Turns each column into its share of the full rate. Drops need a deep cloud to grow in.
void share_out_rain(double height_m, std::vector<FloatBatch>& columns) {
  constexpr double kDriestShare = 0.35;  // Of the usual column's depth.
  constexpr double kLeastHeightShare = 0.06;
  double sum = 1e-9;
  double squares = 0;
  for (const FloatBatch& row : columns) {
    for (const double column_m : row) {
      sum += column_m;
      squares += column_m * column_m;
    }
  }
  const double usual_m = std::max(squares / sum, kLeastHeightShare * height_m);
  for (FloatBatch& row : columns) {
    for (float& column : row) {
      const double t = std::clamp((column / usual_m - kDriestShare) / (1 - kDriestShare), 0.0, 1.0);
      column = static_cast<float>(t * t * (3 - 2 * t));
    }
  }
}

/// Eddies carry the small drops aside, so a shaft stands in a skirt of light rain.
void spread_rain(double texel_m, std::vector<FloatBatch>& shares) {
  constexpr double kSkirtM = 450;
  constexpr int kWidestSkirtTexels = 12;  // The map has no room for more.
  constexpr float kSkirtShare = 0.7F;
  const auto half = static_cast<float>(std::min(kSkirtM / texel_m, 1.0 * kWidestSkirtTexels));
  std::vector<FloatBatch> skirt = shares;
  // Each pass blurs the columns with a box, and swaps the axes.
  for (int pass = 0; pass < 4; ++pass) {
    std::vector<FloatBatch> turned(kRainSide);
    for (int y = 0; y < kRainSide; ++y) {
      FloatBatch sum{};
      for (int from = std::max(y - kWidestSkirtTexels, 0);
           from < std::min(y + kWidestSkirtTexels + 1, kRainSide); ++from) {
        const float weight = std::min(half + 1 - static_cast<float>(std::abs(from - y)), 1.0F);
        for (int x = 0; weight > 0 && x < kRainSide; ++x) sum[x] += weight * skirt[from][x];
      }
      for (int x = 0; x < kRainSide; ++x) turned[x][y] = sum[x] / (2 * half + 1);
    }
    skirt = std::move(turned);
  }
  for (int y = 0; y < kRainSide; ++y) {
    for (int x = 0; x < kRainSide; ++x)
      shares[y][x] = std::lerp(shares[y][x], skirt[y][x], kSkirtShare);
  }
}

/// The rain ends within the map.
void fade_to_rim(std::vector<FloatBatch>& shares) {
  constexpr double kFadingTexels = 30;
  for (int y = 0; y < kRainSide; ++y) {
    for (int x = 0; x < kRainSide; ++x) {
      const double from_rim =
          kRainSide / 2.0 - 2 - std::hypot(x - kRainSide / 2, y - kRainSide / 2);
      shares[y][x] *= static_cast<float>(std::clamp(from_rim / kFadingTexels, 0.0, 1.0));
    }
  }
}

std::shared_ptr<const NoiseMap> make_rain_map(const std::vector<FloatBatch>& shares) {
  constexpr float kStep = 1 / RainField::kFurthestTexels;
  std::vector<FloatBatch> distances(kRainSide);
  for (int y = 0; y < kRainSide; ++y)
    std::ranges::transform(shares[y], distances[y].begin(),
                           [](float share) { return share > 0 ? 0.0F : 1.0F; });
  // Two sweeps give the distance in moves of a king, which is never more than the true one.
  for (const int way : {1, -1}) {
    const int first = way > 0 ? 1 : kRainSide - 2;
    for (int y = first; y >= 0 && y < kRainSide; y += way) {
      for (int x = first; x >= 0 && x < kRainSide; x += way) {
        const FloatBatch& before = distances[y - way];
        distances[y][x] = std::min(
            distances[y][x], kStep + std::min({distances[y][x - way], before[x - way], before[x],
                                               before[std::clamp(x + way, 0, kRainSide - 1)]}));
      }
    }
  }
  // The sweeps pass over the border.
  for (FloatBatch& row : distances) row.front() = row.back() = 0;
  for (const int y : {0, kRainSide - 1}) distances[y].fill(0);
  auto map = std::make_shared<NoiseMap>(kRainSide);
  for (int y = 0; y < kRainSide; ++y) map->set_row(y, shares[y].data(), distances[y].data());
  return map;
}

}  // namespace

double rain_extinction_per_m(double mm_per_h) { return 0.365e-3 * std::pow(mm_per_h, 0.63); }

RainPhase rain_phase(double mm_per_h) {
  return {std::clamp(0.73 * std::pow(mm_per_h, 0.21), 0.2, 3.0)};
}

Medium shed_rain(const Rain& rain, const Medium& cloud, const CloudLayerPlan& plan,
                 const CloudShape& shape, std::shared_ptr<const NoiseVolume> noise, double time_s,
                 Vec2 camera_m) {
  constexpr double kFallMPerS = 6;
  constexpr double kSteepestSlant = 0.7;
  constexpr double kCloudInMap = 0.7;  // The rest of the map is where the rain fades out.
  const Vec3 origin_m = plan.wind.drift_m(time_s) +
                        Vec3{plan.offset_m.x - camera_m.x, plan.offset_m.y - camera_m.y, 0};
  // The map's texels drift with the cloud, or the rain would shimmer.
  double texel_m = std::clamp(plan.local_cover.scale_m / 8, 250.0, 600.0);
  Vec3 middle_m{std::remainder(origin_m.x, texel_m), std::remainder(origin_m.y, texel_m), 0};
  if (shape.box) {
    const Vec3 size_m = shape.box->high_m - shape.box->low_m;
    texel_m = std::max(size_m.x, size_m.y) / (kCloudInMap * kRainSide);
    middle_m = origin_m + (shape.box->low_m + shape.box->high_m) * 0.5;
  }
  // Ellipsoids have no level base.
  middle_m.z = std::holds_alternative<ShapesModel>(plan.model) ? cloud.bounds.low_m : plan.base_m;
  std::vector<FloatBatch> columns = weigh_columns(cloud, middle_m, texel_m);
  share_out_rain(cloud.bounds.height_m(), columns);
  spread_rain(texel_m, columns);
  fade_to_rim(columns);

  const double speed = plan.wind.speed_m_per_s;
  const RainField field{
      make_rain_map(columns),
      std::move(noise),
      static_cast<float>(texel_m),
      static_cast<float>(rain.fall_m),
      static_cast<float>(std::min(0.4 * cloud.bounds.height_m(), 900.0)),
      plan.wind.drift_m(kSteepestSlant / (speed + 2 * kFallMPerS)),
      Vec3{middle_m.x - origin_m.x, middle_m.y - origin_m.y, kFallMPerS * time_s}};
  Bounds bounds{cloud.bounds.planet_radius_m, std::max(middle_m.z - rain.fall_m, 0.0),
                middle_m.z + field.top_m};
  const double reach_m = texel_m * kRainSide / 2 + kSteepestSlant * (middle_m.z - bounds.low_m);
  bounds.box = box_in_world(
      {{-reach_m, -reach_m, bounds.low_m - middle_m.z}, {reach_m, reach_m, field.top_m}}, middle_m,
      bounds.planet_radius_m);
  return {.bounds = bounds,
          .placement = {middle_m},
          .field =
              [field](const FieldPoints& points, FieldValues& values) {
                HWY_DYNAMIC_DISPATCH(sample_rain)(field, points, values);
              },
          .extinction_per_m = HWY_NAMESPACE::kHeaviestStreak * rain_extinction_per_m(rain.mm_per_h),
          .is_rain = true};
}

}  // namespace welkin
#endif
