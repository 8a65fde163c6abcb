// A pattern depends only on the index and on the size in wavelengths. So the bands share one row of
// sizes, which each weighs in its own way, at three indices that they lie between.
#include "optics/droplets.h"

#include "core/parallel.h"
#include "optics/mie.h"

namespace welkin {
namespace {

constexpr double kSpreadsCovered = 3.2;
constexpr std::array kIndexBands{0, 5, kBlockSize - 1};  // Evenly spaced in the index.

/// Fine enough to average out the fringes between the rays that leave a droplet.
constexpr double kFinestSizeStep = 0.35;
constexpr int kMostSizes = 500;

double size_in_band(double diameter_um, int band) {
  return kPi * diameter_um / band_wavelength_um(band);
}

/// What a band takes from one of the indices, by linear interpolation.
double share_of_index(int node, int band) {
  const auto index_at = [](int at) { return water_index(band_wavelength_um(at)); };
  if (band == kIndexBands[node]) return 1;
  const int other = kIndexBands[band < kIndexBands[node] ? node - 1 : node + 1];
  return std::max(
      0.0, (index_at(band) - index_at(other)) / (index_at(kIndexBands[node]) - index_at(other)));
}

/// At each angle, this index's part of the cross section of the droplets.
std::vector<Bands> sum_sizes(const MieAngles& angles, int steps, int node, double diameter_um,
                             double spread) {
  const double reach = std::exp(kSpreadsCovered * spread);
  const int last_node = std::ssize(kIndexBands) - 1;
  const double least =
      size_in_band(diameter_um, kIndexBands[std::min(node + 1, last_node)]) / reach;
  const double most = size_in_band(diameter_um, kIndexBands[std::max(node - 1, 0)]) * reach;
  const double log_range = std::log(most / least);
  const int count = std::clamp(
      static_cast<int>(log_range * std::sqrt(least * most) / kFinestSizeStep), 100, kMostSizes);
  std::vector<Bands> sums(steps + 1);
  for (int i = 0; i < count; ++i) {
    const double size = least * std::exp(log_range * (i + 0.5) / count);
    Bands weights;
    for (int band = 0; band < kBlockSize; ++band) {
      const double deviations = std::log(size / size_in_band(diameter_um, band)) / spread;
      weights[band] = share_of_index(node, band) * log_range / count / square(size) *
                      std::exp(-square(deviations) / 2);
    }
    const std::vector<float> values =
        angles.intensities(MieSeries(size, water_index(band_wavelength_um(kIndexBands[node]))));
    for (int step = 0; step <= steps; ++step) add_scaled(weights, values[step], sums[step]);
  }
  return sums;
}

/// The polynomial in the cosine through values at evenly spaced angles, in barycentric form.
Bands interpolate_angles(const std::vector<Bands>& values, const std::vector<double>& cosines,
                         double cosine) {
  Bands sum{};
  double total = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    if (cosine == cosines[i]) return values[i];
    const double end_weight = i == 0 || i + 1 == values.size() ? 0.5 : 1;
    const double weight = (i % 2 == 0 ? end_weight : -end_weight) / (cosine - cosines[i]);
    add_scaled(values[i], weight, sum);
    total += weight;
  }
  for (double& value : sum) value = std::max(value / total, 0.0);
  return sum;
}

}  // namespace

Pattern droplet_pattern(double diameter_um, double spread) {
  const double median_um = diameter_um * std::exp(-square(spread) / 2);
  const int terms = mie_term_count(size_in_band(median_um, 0) * std::exp(kSpreadsCovered * spread));
  // The intensity is a polynomial of degree 2 `terms`, so these angles hold all of it.
  const int steps = 2 * terms + 1;
  const MieAngles angles(steps, terms);
  std::array<std::vector<Bands>, kIndexBands.size()> parts;
  parallel_for(std::ssize(parts),
               [&](int node) { parts[node] = sum_sizes(angles, steps, node, median_um, spread); });
  std::vector<Bands> values(steps + 1);
  std::vector<double> cosines;
  for (int step = 0; step <= steps; ++step) {
    for (const std::vector<Bands>& part : parts) add_scaled(part[step], 1, values[step]);
    cosines.push_back(std::cos(kPi * step / steps));
  }
  Pattern pattern{.moment_count = std::min(steps, Pattern::kMostMoments)};
  parallel_for(kAngleBins, [&](int bin) {
    const double middle = (bin_edge_cosines()[bin] + bin_edge_cosines()[bin + 1]) / 2;
    add_scaled(interpolate_angles(values, cosines, middle), bin_solid_angle_sr(bin),
               pattern.shares[bin]);
  });
  pattern.normalize();
  return pattern;
}

}  // namespace welkin
