// In the small-angle limit, scattering multiplies Legendre moments (Goudsmit and Saunderson 1940),
// so all orders of the peak sum to an exponential in each.
#include "transport/glow_table.h"

#include <numeric>
#include <utility>

#include "atmosphere/air_medium.h"
#include "core/math.h"
#include "core/parallel.h"

namespace welkin {
namespace {

constexpr int kDepths = 33;   // Evenly spaced in the square root of depth.
constexpr int kAngles = 160;  // Likewise in that of the chord.
constexpr double kDeepest = 16;

/// The series for one depth, without its Legendre polynomials.
std::vector<double> series_at(double depth, const std::vector<double>& moments,
                              const std::vector<double>& truncated_moments,
                              const Similarity& similar, double albedo) {
  const double true_depth = depth / similar.extinction_scale;
  std::vector<double> terms(moments.size());

  for (int l = 0; l < std::ssize(terms); ++l) {
    const double truncated =
        l < std::ssize(truncated_moments) ? (1 - similar.peak) * truncated_moments[l] : 0;
    const double peak = moments[l] - truncated;
    const double gain = true_depth * albedo * std::clamp(peak, 0.0, similar.peak);
    const double loss = true_depth * albedo * similar.peak;
    const double peak_alone =
        gain < 1e-6 ? std::exp(-loss) : (std::exp(gain - loss) - std::exp(-loss)) / gain;
    const double sun_width = std::exp(-l * (l + 1) * square(kSunRadiusRad) / 8);
    terms[l] = (2 * l + 1) / (4 * kPi) * sun_width * albedo / similar.extinction_scale *
               (peak * peak_alone + truncated * std::exp(gain - loss));
  }
  return terms;
}

}  // namespace

GlowTable::GlowTable(const Medium& medium, const Similarity& similar)
    : values_(size_t{kDepths} * kAngles) {
  const std::vector<double>& moments = medium.phase->moments;
  std::vector<double> truncated_moments = legendre_moments(similar.truncated.lobes, 160);
  while (std::abs(truncated_moments.back()) < 1e-12) truncated_moments.pop_back();
  std::array<std::vector<double>, kDepths> series;
  parallel_for(kDepths, [&](int row) {
    series[row] = series_at(kDeepest * square(row / (kDepths - 1.0)), moments, truncated_moments,
                            similar, medium.albedo);
  });
  parallel_for(kAngles, [&](int column) {
    const double cosine = 1 - 2 * std::pow(column / (kAngles - 1.0), 4);
    std::vector<double> polynomials{1, cosine};
    for (int l = 1; polynomials.size() < moments.size(); ++l) {
      polynomials.push_back(((2 * l + 1) * cosine * polynomials[l] - l * polynomials[l - 1]) /
                            (l + 1));
    }
    for (int row = 0; row < kDepths; ++row) {
      const double sum =
          std::inner_product(polynomials.begin(), polynomials.end(), series[row].begin(), 0.0);
      values_[column * kDepths + row] = static_cast<float>(std::max(sum, 0.0));
    }
  });
}

float GlowTable::at(float depth, float chord) const {
  const Between row = locate(std::sqrt(depth * float{1 / kDeepest}) * (kDepths - 1), kDepths);
  const Between column = locate(std::sqrt(chord / 2) * (kAngles - 1), kAngles);
  const auto along = [&](const float* pair) {
    return pair[0] + (pair[1] - pair[0]) * row.fraction;
  };
  const float* corner = &values_[column.index * kDepths + row.index];
  return along(corner) + (along(corner + kDepths) - along(corner)) * column.fraction;
}

void GlowTable::look(const FloatBatch& depth, const Vec3Batch& direction, Vec3 sun, int count,
                     RgbBatch& phase) const {
  for (int i = 0; i < count; ++i)
    phase.set(i, Rgb{1, 1, 1} * at(depth[i], static_cast<float>(length(direction.at(i) - sun))));
}

}  // namespace welkin
