#include "optics/pattern.h"

namespace welkin {

double water_index(double wavelength_um) {
  // Cauchy's formula, through 1.3428 at 405 nm and 1.3300 at 707 nm.
  return 1.32380 + 3.13e-3 / square(wavelength_um);
}

double ice_index(double wavelength_um) {
  // The same, through 1.3194 at 400 nm and 1.3069 at 700 nm (Warren and Brandt 2008).
  return 1.30084 + 2.97e-3 / square(wavelength_um);
}

double cosine_at_position(double position) {
  if (position <= 0 || position >= 1) return position <= 0 ? 1 : -1;
  const double chord = bisect(0, 2, [&](double guess) { return angle_position(guess) - position; });
  return 1 - square(chord) / 2;
}

int angle_bin(double cosine) {
  return locate(angle_position(safe_sqrt(2 - 2 * cosine)) * kAngleBins, kAngleBins + 1).index;
}

const std::vector<double>& bin_edge_cosines() {
  static const std::vector<double> kCosines = [] {
    std::vector<double> cosines;
    for (int edge = 0; edge <= kAngleBins; ++edge)
      cosines.push_back(cosine_at_position(1.0 * edge / kAngleBins));
    return cosines;
  }();
  return kCosines;
}

const std::vector<double>& bin_edges_rad() {
  static const std::vector<double> kAngles = [] {
    std::vector<double> angles = bin_edge_cosines();
    for (double& angle : angles) angle = std::acos(angle);
    return angles;
  }();
  return kAngles;
}

double bin_solid_angle_sr(int bin) {
  const std::vector<double>& cosines = bin_edge_cosines();
  return 2 * kPi * (cosines[bin] - cosines[bin + 1]);
}

void Pattern::add(const Pattern& other, double share) {
  for (int bin = 0; bin < kAngleBins; ++bin) add_scaled(other.shares[bin], share, shares[bin]);
}

void Pattern::normalize() {
  Bands total{};
  for (const Bands& bin : shares) add_scaled(bin, 1, total);
  for (Bands& bin : shares) {
    for (int band = 0; band < kBlockSize; ++band) bin[band] /= total[band];
  }
}

void Pattern::add_diffraction(double diameter_um, double share) {
  const std::vector<double>& cosines = bin_edge_cosines();
  for (int band = 0; band < kBlockSize; ++band) {
    // Far out, Airy's pattern leaves 2 / (pi x angle) of its light beyond an angle. Exponential
    // sizes have a mean 1 / x of 1.5 over the mean x. This curve has that tail.
    const double width = 3 * band_wavelength_um(band) / (square(kPi) * diameter_um);
    const auto beyond = [&](int edge) {
      return width / std::sqrt(square(width) + 2 - 2 * cosines[edge]);
    };
    const double scale = share / (1 - beyond(kAngleBins));
    for (int bin = 0; bin < kAngleBins; ++bin)
      shares[bin][band] += scale * (beyond(bin) - beyond(bin + 1));
  }
}

double Pattern::at(double cosine, int band) const {
  const int bin = angle_bin(cosine);
  return shares[bin][band] / bin_solid_angle_sr(bin);
}

std::vector<double> legendre_moments(const std::vector<double>& shares, int count) {
  // By parts: each edge adds its jump in value times the integral of P_l up to it, which is
  // (1 - c^2) P_l'(c) / (l (l + 1)). The slopes have a recurrence of their own.
  using Edges = std::array<double, kAngleBins>;
  Edges cosines{}, slopes{}, slopes_before{};
  std::vector<double> moments(count);
  for (int bin = 0; bin < kAngleBins; ++bin) {
    moments[0] += shares[bin];
    if (bin == 0) continue;
    cosines[bin] = bin_edge_cosines()[bin];
    const double jump =
        shares[bin - 1] / bin_solid_angle_sr(bin - 1) - shares[bin] / bin_solid_angle_sr(bin);
    slopes[bin] = 2 * kPi * jump * (1 - square(cosines[bin]));
  }
  for (int l = 1; l < count; ++l) {
    const double rise = (2.0 * l + 1) / l;
    const double fall = (l + 1.0) / l;
    constexpr int kAbreast = 8;
    std::array<double, kAbreast> sums{};
    for (int first = 0; first < kAngleBins; first += kAbreast) {
#pragma GCC unroll 8
      for (int lane = 0; lane < kAbreast; ++lane) {
        const int edge = first + lane;
        const double slope = slopes[edge];
        sums[lane] += slope;
        slopes[edge] = rise * cosines[edge] * slope - fall * slopes_before[edge];
        slopes_before[edge] = slope;
      }
    }
    for (const double sum : sums) moments[l] += sum / (l * (l + 1.0));
  }
  return moments;
}

}  // namespace welkin
