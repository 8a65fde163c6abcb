#include "transport/air_shade.h"

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/air_shade.cpp"
#include <hwy/foreach_target.h>

#include "transport/looks-inl.h"
#include "transport/shadow_map-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

constexpr int kSlices = AirShade::kSlices;

// Slices end at kNearM (exp(n kGrowth) - 1) beyond the place where the ray comes down to the
// clouds. The last reaches to the ray's end.
constexpr float kNearM = 250;
constexpr float kGrowth = 0.135F;

// Green has twelve bits, and red and blue have ten each for their ratio to green. Shade takes a low
// sun's red out of the haze, so those two reach far in opposite ways.
constexpr float kCodesPerLog = 400;
constexpr float kCodesPerTint = 200;
constexpr float kGreenOne = 2900;
constexpr float kRedOne = 790;
constexpr float kBlueOne = 230;

HWY_INLINE UInt encode(Color ratio) {
  const auto code = [](Float x, float per_log, float one, float last) {
    return to_uint(clamp(mul_add(quick_log(x), per_log, one + 0.5F), 0.0F, last));
  };
  return code(ratio.y, kCodesPerLog, kGreenOne, 4095) +
         shift_left<12>(code(ratio.x / ratio.y, kCodesPerTint, kRedOne, 1023)) +
         shift_left<22>(code(ratio.z / ratio.y, kCodesPerTint, kBlueOne, 1023));
}

HWY_INLINE Float3 split(UInt texel) {
  return {to_float(shift_right<12>(texel) & 1023U), to_float(texel & 4095U),
          to_float(shift_right<22>(texel))};
}

HWY_INLINE Color decode(Float3 codes) {
  const Float green = (codes.y - kGreenOne) * (1 / kCodesPerLog);
  return {exp(mul_add(codes.x - kRedOne, 1 / kCodesPerTint, green)), exp(green),
          exp(mul_add(codes.z - kBlueOne, 1 / kCodesPerTint, green))};
}

// Haze toward a low sun is a purer orange than RGB can show, and a ratio to its blue of 0 would
// mean nothing. So ratios are taken between paler channels.
constexpr float kPaling = 0.1F;

HWY_INLINE Color paler(Color c) {
  const Float green = mul_add(c.x, kPaling, c.y);
  return {c.x, green, mul_add(green, kPaling, c.z)};
}

HWY_INLINE Color purer(Color c) {
  return {c.x, mul_add(c.x, -kPaling, c.y), mul_add(c.y, -kPaling, c.z)};
}

/// Or where it passes closest to them.
template <class Real>
HWY_INLINE Real entry_m(const AirShade& shade, Real cos_zenith) {
  const double eye_m = shade.planet_m + shade.eye_m.z;
  const Real rise_m = cos_zenith * static_cast<float>(eye_m);
  const auto power_m2 =
      static_cast<float>(std::max(sphere_power(eye_m, shade.planet_m + shade.top_m), 0.0));
  return max(-rise_m - safe_sqrt(rise_m * rise_m - power_m2), Real(0.0F));
}

/// Sums the haze along all the rays of one row, shaded and clear.
class RowMarch {
 public:
  RowMarch(const TransportScene& scene, std::span<const ShadowMap> maps, int row, AirShade& shade)
      : scene_(scene),
        maps_(maps),
        shade_(shade),
        row_(row),
        groups_(shade.azimuths / kBlockSize),
        sums_(groups_) {
    const bool to_ground = row >= shade.sky_rows;
    const double tangent =
        to_ground ? std::lerp(shade.horizon, -1,
                              square((row - shade.sky_rows) / (shade.ground_rows - 1.0)))
                  : std::lerp(shade.horizon, 1, square(row / (shade.sky_rows - 1.0)));
    // Each side of the horizon keeps clear of it, so that rounding cannot swap them.
    elevation_rad_ = 2 * std::atan(tangent) + (to_ground ? -2e-6 : 2e-6);
    const double eye_m = scene.planet_m + scene.eye_m.z;
    const double rise_m = eye_m * std::sin(elevation_rad_);
    end_m_ = to_ground
                 ? cross_sphere(rise_m, sphere_power(eye_m, scene.planet_m)).near_m
                 : cross_sphere(rise_m, sphere_power(eye_m, scene.planet_m + kAirHeightM)).far_m;
    // Clear haze is smooth, so it is looked up only between groups of rays.
    posts_.count = groups_ + 1;
    posts_.opacity.fill(1);
    for (int group = 0; group <= groups_; ++group)
      posts_.direction.set(group, direction(group * kBlockSize));
    for (int i = 0; i < shade.azimuths; ++i) {
      const Vec3 d = direction(i);
      sums_[i / kBlockSize].east[i % kBlockSize] = static_cast<float>(d.x);
      sums_[i / kBlockSize].north[i % kBlockSize] = static_cast<float>(d.y);
    }
  }

  void run(const HazeTable& haze, const AirLight& diffuse, const DirectionFactors& correct) {
    correct_columns(correct);
    const double first_m = entry_m(shade_, std::sin(elevation_rad_));
    double near_m = 0;
    for (int slice = 0; slice < kSlices; ++slice) {
      // From under the clouds the first slice is empty, and takes the ratio of the next.
      const double own_m = first_m + std::max(kNearM * std::expm1(slice * double{kGrowth}), 1.0);
      const double far_m = slice + 1 < kSlices ? std::min(own_m, end_m_) : end_m_;
      if (slice > 0 && far_m <= near_m) {
        std::copy_n(texels(slice - 1), shade_.azimuths, texels(slice));
        continue;
      }
      before_ = after_;
      posts_.distance_m.fill(static_cast<float>(far_m));
      haze.look(posts_, after_);
      add_slice(slice, near_m, far_m, diffuse);
      near_m = far_m;
    }
  }

 private:
  struct Group {
    Block east, north;
    std::array<Block, 3> shaded, clear;
  };

  [[nodiscard]] Vec3 direction(int column) const {
    return direction_from_angles(2 * kPi * column / shade_.azimuths, elevation_rad_);
  }

  [[nodiscard]] double altitude_m(double distance_m) const {
    return length(direction(0) * distance_m + scene_.eye_m + Vec3{0, 0, scene_.planet_m}) -
           scene_.planet_m;
  }

  void correct_columns(const DirectionFactors& correct) {
    for (int first = 0; first < shade_.azimuths; first += kBatchSize) {
      const int count = std::min(shade_.azimuths - first, kBatchSize);
      Vec3Batch directions{};
      for (int i = 0; i < count; ++i) {
        const Group& group = sums_[(first + i) / kBlockSize];
        directions.set(
            i, {group.east[i % kBlockSize], group.north[i % kBlockSize], posts_.direction.z[0]});
      }
      correct(directions, count, by_direction_.emplace_back());
    }
  }

  [[nodiscard]] uint32_t* texels(int slice) const {
    return &shade_.texels[(static_cast<size_t>(row_) * kSlices + slice) * shade_.azimuths];
  }

  [[nodiscard]] HWY_INLINE Float mean_sunlight(Float3 ray, double near_m, double far_m) const {
    constexpr int kSteps = 3;
    Float sum = 0.0F;
    for (int step = 0; step < kSteps; ++step) {
      const Float3 point_m =
          mul_add(ray, splat(std::lerp(near_m, far_m, (step + 0.5) / kSteps)), splat(scene_.eye_m));
      sum += sunlight_at(maps_, point_m);
    }
    return sum * (1.0F / kSteps);
  }

  /// The ratio of the diffuse light for a ray, between those of the looks.
  [[nodiscard]] HWY_INLINE Color diffuse_ratio(const AirLight::Ratios& ratios, Float3 bearing,
                                               Float3 ray, Float sunlight) const {
    const std::array shares = look_shares(ray.z, dot(ray, bearing), dot(ray, splat(scene_.sun)));
    Color sum = splat(Rgb{});
    for (int look = 0; look < AirLight::kLooks; ++look) {
      sum =
          mul_add(mul_add(splat(ratios[look].gain_in_sun), sunlight, splat(ratios[look].in_shadow)),
                  shares[look], sum);
    }
    return sum;
  }

  void add_slice(int slice, double near_m, double far_m, const AirLight& diffuse_light) {
    const bool above_shadows =
        std::min(altitude_m(near_m), altitude_m(far_m)) > scene_.top_m && scene_.sun.z > 0.2;
    const auto rise = static_cast<float>(std::sin(elevation_rad_));
    const double middle_m = (near_m + far_m) / 2;
    const AirLight::Ratios ratios = diffuse_light.in_air(altitude_m(middle_m));
    const Float3 bearing = splat(sun_bearing(scene_.sun));
    AirPlace place =
        diffuse_light.place_of(0, middle_m * std::cos(elevation_rad_), altitude_m(middle_m));
    const bool is_low = altitude_m(middle_m) < scene_.top_m;
    FloatBatch by_place;
    for (int post = 0; post <= groups_; ++post) {
      place.turn = static_cast<float>(post) / static_cast<float>(groups_);
      by_place[post] = diffuse_light.by_place().at(place);
    }
    for (int i = 0; i < shade_.azimuths; i += kLanes) {
      const int post = i / kBlockSize;
      const int lane = i % kBlockSize;
      Group& group = sums_[post];
      const auto gain = [&](RgbBatch HazeBatch::*part) {
        const auto at = [&](int p) { return splat((after_.*part).at(p) - (before_.*part).at(p)); };
        return lerp(at(post), at(post + 1), count_from(lane) * (1.0F / kBlockSize));
      };
      const Float3 ray{load(&group.east[lane]), load(&group.north[lane]), rise};
      const Float sunlight = above_shadows ? 1.0F : mean_sunlight(ray, near_m, far_m);
      Color ratio =
          diffuse_ratio(ratios, bearing, ray, sunlight) *
          lerp(by_place[post], by_place[post + 1], count_from(lane) * (1.0F / kBlockSize));
      if (is_low) ratio = ratio * load(by_direction_[i / kBatchSize], i % kBatchSize);
      const Color diffuse = clip_negative(gain(&HazeBatch::diffuse));
      const Color direct = clip_negative(paler(gain(&HazeBatch::radiance) - diffuse));
      const auto add = [&](std::array<Block, 3>& sums, Color more) {
        const auto channel = [&](Block& sum, Float x) {
          store(load(&sum[lane]) + x, &sum[lane]);
          return load(&sum[lane]) + 1e-25F;
        };
        return Color{channel(sums[0], more.x), channel(sums[1], more.y), channel(sums[2], more.z)};
      };
      const Color shaded = add(group.shaded, mul_add(direct, sunlight, paler(diffuse * ratio)));
      const Color clear = add(group.clear, direct + paler(diffuse));
      store(encode({shaded.x / clear.x, shaded.y / clear.y, shaded.z / clear.z}),
            texels(slice) + i);
    }
  }

  const TransportScene& scene_;
  std::span<const ShadowMap> maps_;
  AirShade& shade_;
  int row_;
  int groups_;
  double elevation_rad_;
  double end_m_;
  std::vector<Group> sums_;
  RayPoints posts_;
  std::vector<RgbBatch> by_direction_;  // For every column.
  HazeBatch before_, after_;
};

void march_shade_row(const TransportScene& scene, std::span<const ShadowMap> maps,
                     const HazeTable& haze, const AirLight& diffuse,
                     const DirectionFactors& correct, int row, AirShade& shade) {
  RowMarch(scene, maps, row, shade).run(haze, diffuse, correct);
}

void apply_shade(const AirShade& shade, const RayPoints& points, RgbBatch& haze) {
  const auto azimuths = static_cast<uint32_t>(shade.azimuths);
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 direction = load(points.direction, i);
    const Float level = sqrt(mul_add(direction.x, direction.x, direction.y * direction.y));
    const Float height = direction.z / (1.0F + level) - shade.horizon;
    const Mask on_ground = height < 0.0F;
    const Float last_row =
        select(on_ground, splat(shade.ground_rows - 1), splat(shade.sky_rows - 1));
    const Float position =
        min(sqrt(abs(height) * select(on_ground, 1 / (1 + shade.horizon), 1 / (1 - shade.horizon))),
            1.0F) *
        last_row;
    const Float row = min(floor(position), last_row - 1.0F);
    const Float half_turn =
        acos(clamp(direction.y / max(level, 1e-12F), -1.0F, 1.0F)) * (0.5F / kPiF);
    const Cell column =
        locate(select(direction.x < 0.0F, 1.0F - half_turn, half_turn) * splat(shade.azimuths),
               shade.azimuths + 1);
    const UInt next_column = to_uint(select(to_float(column.index) < splat(shade.azimuths - 1),
                                            to_float(column.index) + 1.0F, 0.0F));
    // One slice short, so that sunlit air behind a deck never counts toward the haze before it.
    const Float beyond_m = max(load(&points.distance_m[i]) - entry_m(shade, direction.z), 0.0F);
    const Cell slice = locate(
        mul_add(quick_log(mul_add(beyond_m, 1 / kNearM, 1.0F)), 1 / kGrowth, -1.0F), kSlices);
    const UInt first =
        (to_uint(row + select(on_ground, splat(shade.sky_rows), 0.0F)) * kSlices + slice.index) *
        azimuths;
    const auto across = [&](uint32_t lines) {
      const auto at = [&](UInt index) {
        return split(gather(&shade.texels[size_t{lines} * azimuths], first + index));
      };
      return lerp(at(column.index), at(next_column), column.fraction);
    };
    const Float3 codes =
        lerp(lerp(across(0), across(1), slice.fraction),
             lerp(across(kSlices), across(kSlices + 1), slice.fraction), position - row);
    store(clip_negative(purer(paler(load(haze, i)) * decode(codes))), haze, i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(march_shade_row);
HWY_EXPORT(apply_shade);

AirShade::AirShade(const TransportScene& scene, std::span<const ShadowMap> maps,
                   const HazeTable& haze, const AirLight& diffuse, const DirectionFactors& correct,
                   double detail)
    : azimuths(static_cast<int>(64 * detail) * kBlockSize),
      sky_rows(static_cast<int>((scene.eye_m.z < scene.top_m ? 150 : 40) * detail)),
      ground_rows(static_cast<int>((scene.eye_m.z < 100 ? 24 : 120) * detail)),
      horizon(static_cast<float>(
          -std::tan(std::acos(scene.planet_m / (scene.planet_m + scene.eye_m.z)) / 2))),
      planet_m(scene.planet_m),
      eye_m(scene.eye_m),
      top_m(scene.top_m),
      texels(static_cast<size_t>(sky_rows + ground_rows) * kSlices * azimuths) {
  parallel_for(sky_rows + ground_rows, [&](int row) {
    HWY_DYNAMIC_DISPATCH(march_shade_row)(scene, maps, haze, diffuse, correct, row, *this);
  });
}

void AirShade::apply(const RayPoints& points, RgbBatch& haze) const {
  HWY_DYNAMIC_DISPATCH(apply_shade)(*this, points, haze);
}

}  // namespace welkin
#endif
