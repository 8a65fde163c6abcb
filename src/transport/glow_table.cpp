// In the small-angle limit, scattering multiplies Legendre moments (Goudsmit and Saunderson 1940),
// so all orders of the peak sum to an exponential in each.
#include "transport/glow_table.h"

#include <utility>

#include "atmosphere/air_medium.h"
#include "core/math.h"
#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/glow_table.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

constexpr int kGlowDepths = 32;  // Evenly spaced in the square root of depth.
constexpr int kGlowColumn = 3 * kGlowDepths;
constexpr double kDeepestGlow = 16;

/// Sums two columns of series, given term by term. Each has its own `count` polynomials.
void sum_glow_series(const std::vector<float>& terms, const float* polynomials, size_t count,
                     float* columns) {
  constexpr size_t kAbreast = 6;  // A column is a multiple of this many vectors on every target.
  for (size_t first = 0; first < kGlowColumn; first += kAbreast * kLanes) {
    std::array<Float, 2 * kAbreast> sums;
    for (Float& sum : sums) sum = 0.0F;
    for (size_t l = 0; l < count; ++l) {
      const float* term = &terms[l * kGlowColumn + first];
#pragma GCC unroll 12
      for (size_t i = 0; i < sums.size(); ++i)
        sums[i] = mul_add(load(term + i / 2 * kLanes), polynomials[i % 2 * count + l], sums[i]);
    }
#pragma GCC unroll 12
    for (size_t i = 0; i < sums.size(); ++i)
      store(max(sums[i], 0.0F), columns + i % 2 * kGlowColumn + first + i / 2 * kLanes);
  }
}

void look_up_glow(const float* values, int angles, const FloatBatch& depth,
                  const Vec3Batch& direction, Vec3 sun, int count, RgbBatch& phase) {
  for (int i = 0; i < count; i += kLanes) {
    // Lanes past the count may hold anything.
    const Mask used = count_from(i) < splat(count);
    const Float chord = length(load(direction, i) - splat(sun));
    const Float back_chord = length(load(direction, i) + splat(sun));
    const Float position =  // As `angle_position` has it.
        (mul_add(sqrt(chord), 2.0F, chord) + 2.0F - back_chord) * splat(kPositionScale);
    const Cell column = locate(select(used, position * splat(angles - 1), 0.0F), angles);
    const Cell row = locate(
        select(used, sqrt(load(&depth[i]) * splat(1 / kDeepestGlow)) * splat(kGlowDepths - 1),
               0.0F),
        kGlowDepths);
    const UInt corner = column.index * kGlowColumn + row.index;
    const auto channel = [&](const float* first) {
      const auto along = [&](const float* pair) {
        return lerp(gather(pair, corner), gather(pair + 1, corner), row.fraction);
      };
      return lerp(along(first), along(first + kGlowColumn), column.fraction);
    };
    store(Color{channel(values), channel(values + kGlowDepths),
                channel(values + ptrdiff_t{2} * kGlowDepths)},
          phase, i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sum_glow_series);
HWY_EXPORT(look_up_glow);

namespace {

using HWY_NAMESPACE::kDeepestGlow;
using HWY_NAMESPACE::kGlowColumn;
using HWY_NAMESPACE::kGlowDepths;

/// The moments of the phase function for red, green and blue sunlight.
std::array<std::vector<double>, 3> channel_moments(const PhaseTable& phase) {
  std::array<Bands, 3> mixes{};
  for (int band = 0; band < kBands; ++band) {
    const Rgb color = filter_color(make_spectrum([&](int other) { return other == band ? 1 : 0; }));
    mixes[0][band] = color.r;
    mixes[1][band] = color.g;
    mixes[2][band] = color.b;
  }
  std::array<std::vector<double>, 3> moments;
  parallel_for(3, [&](int channel) { moments[channel] = phase.moments(mixes[channel]); });
  return moments;
}

/// The series for each channel and depth, without their Legendre polynomials.
std::vector<float> glow_terms(const std::array<std::vector<double>, 3>& moments,
                              const Similarity& similar, double albedo) {
  const std::vector<double> truncated_moments = legendre_moments(similar.truncated.shares, 160);
  std::vector<float> terms(moments[0].size() * kGlowColumn);
  parallel_for(kGlowDepths, [&](int row) {
    const double scatterings =
        albedo * kDeepestGlow * square(row / (kGlowDepths - 1.0)) / similar.extinction_scale;
    const double unscattered = std::exp(-scatterings * similar.peak);
    for (int l = 0; l < std::ssize(moments[0]); ++l) {
      const double truncated =
          l < std::ssize(truncated_moments) ? (1 - similar.peak) * truncated_moments[l] : 0;
      const double sun_width = std::exp(-l * (l + 1) * square(kSunRadiusRad) / 8);
      const double scale = (2 * l + 1) / (4 * kPi) * sun_width * albedo / similar.extinction_scale;
      for (int channel = 0; channel < 3; ++channel) {
        const double peak = moments[channel][l] - truncated;
        const double gain = scatterings * peak;
        const double left = std::exp(gain - scatterings * similar.peak);
        const double peak_alone = std::abs(gain) < 1e-6 ? left : (left - unscattered) / gain;
        terms[l * kGlowColumn + channel * kGlowDepths + row] =
            static_cast<float>(scale * (peak * peak_alone + truncated * left));
      }
    }
  });
  return terms;
}

}  // namespace

GlowSeries::GlowSeries(const Medium& medium, const Similarity& similar) {
  const std::array<std::vector<double>, 3> moments = channel_moments(*medium.phase);
  const std::vector<float> terms = glow_terms(moments, similar, medium.albedo);
  const auto count = static_cast<int>(moments[0].size());
  // Finer features take more moments. The angles are edges of the phase table's bins.
  const int stride = count > 600 ? 1 : count > 160 ? 4 : 8;
  angles = kAngleBins / stride + 1;
  constexpr int kTaskAngles = 8;  // Their recurrences overlap in time.
  values.resize(size_t{kGlowColumn} * kTaskAngles * divide_up(angles, kTaskAngles));
  parallel_for(divide_up(angles, kTaskAngles), [&](int task) {
    const int first = task * kTaskAngles;
    std::array<double, kTaskAngles> cosine{}, now{}, before{};
    for (int i = 0; i < kTaskAngles; ++i)
      cosine[i] = bin_edge_cosines()[std::min((first + i) * stride, kAngleBins)];
    now.fill(1);
    std::vector<float> polynomials(size_t{kTaskAngles} * count);
    for (int l = 0; l < count; ++l) {
      const double fall = l / (l + 1.0);
      for (int i = 0; i < kTaskAngles; ++i) {
        polynomials[i * count + l] = static_cast<float>(now[i]);
        before[i] = std::exchange(now[i], (1 + fall) * cosine[i] * now[i] - fall * before[i]);
      }
    }
    for (size_t i = 0; i < kTaskAngles; i += 2) {
      HWY_DYNAMIC_DISPATCH(sum_glow_series)
      (terms, &polynomials[i * count], count, &values[(first + i) * kGlowColumn]);
    }
  });
  constexpr int kSunDogMoment = 40;
  narrow_peak = moments[1][std::min(kSunDogMoment, count - 1)];
}

std::shared_ptr<const GlowSeries> GlowCache::series_of(const Medium& medium,
                                                       const Similarity& similar) {
  kept_.keep_latest(11);
  return kept_.get({medium.phase, medium.albedo, similar.truncated.ceiling_per_sr},
                   [&] { return GlowSeries(medium, similar); });
}

GlowTable::GlowTable(const Medium& medium, const Similarity& similar, GlowCache& cache)
    : series_(cache.series_of(medium, similar)) {
  const double plate_share = medium.phase->plate_share;
  if (plate_share == 0) return;
  plates_.emplace(std::asin(std::clamp(similar.sun_rise, -1.0, 1.0)));
  series_scale_ = static_cast<float>(1 - plate_share * plates_->share());
  const double per_depth = medium.albedo / similar.extinction_scale;
  plate_scale_ = static_cast<float>(plate_share * per_depth);
  plate_fading_ =
      static_cast<float>(per_depth * std::max(similar.peak - series_->narrow_peak, 0.0));
}

void GlowTable::look(const FloatBatch& depth, const Vec3Batch& direction, Vec3 sun, int count,
                     RgbBatch& phase) const {
  HWY_DYNAMIC_DISPATCH(look_up_glow)
  (series_->values.data(), series_->angles, depth, direction, sun, count, phase);
  if (!plates_) return;
  for (int i = 0; i < count; ++i) {
    phase.set(i, phase.at(i) * series_scale_);
    if (!plates_->may_light(direction.z[i])) continue;
    const Rgb halo = filter_color(plates_->at(direction.at(i), sun));
    phase.set(i, clip_negative(phase.at(i) +
                               halo * (plate_scale_ * std::exp(-plate_fading_ * depth[i]))));
  }
}

}  // namespace welkin
#endif
