// How particles spread light over scattering angles, band by band.
#pragma once

#include <array>
#include <vector>

#include "core/block.h"
#include "core/math.h"

namespace welkin {

/// Values at 400, 420, ... 700 nm. A peak is a million times the light aside, hence the doubles.
using Bands = std::array<double, kBlockSize>;

constexpr double band_wavelength_um(int band) { return 0.4 + 0.02 * band; }

inline void add_scaled(const Bands& values, double scale, Bands& sum) {
  const Bands copy = values;  // The compiler then knows that the two do not overlap.
  for (int band = 0; band < kBlockSize; ++band) sum[band] += scale * copy[band];
}

/// Of water at 20 C, and of ice for the ordinary ray, in air.
double water_index(double wavelength_um);
double ice_index(double wavelength_um);

/// The shares of light that a surface reflects, for each polarisation.
struct Reflectance {
  /// `index` is that behind the surface over that before it.
  Reflectance(double cos_incident, double cos_refracted, double index)
      : across(square((cos_incident - index * cos_refracted) /
                      (cos_incident + index * cos_refracted))),
        along(square((index * cos_incident - cos_refracted) /
                     (index * cos_incident + cos_refracted))) {}

  [[nodiscard]] double mean() const { return (across + along) / 2; }

  double across;
  double along;
};

inline constexpr double kPositionScale = 1 / (2 * std::numbers::sqrt2 + 4);

/// Takes a scattering angle to a place from 0 to 1 in a table. Its steps are nearly even in the
/// angle, but for much finer ones forward. `chord` is the distance between the unit directions.
inline double angle_position(double chord) {
  return (2 * std::sqrt(chord) + chord + 2 - safe_sqrt(4 - chord * chord)) * kPositionScale;
}

/// The cosine of the angle at that place.
double cosine_at_position(double position);

inline constexpr int kAngleBins = 2048;

/// Bins are even in `angle_position`, and at most 0.2 degrees wide.
int angle_bin(double cosine);
const std::vector<double>& bin_edge_cosines();
const std::vector<double>& bin_edges_rad();
double bin_solid_angle_sr(int bin);

/// A phase function that is constant within each bin.
struct Pattern {
  /// The sun's width smooths away all Legendre moments from this on.
  static constexpr int kMostMoments = 2400;

  std::vector<Bands> shares = std::vector<Bands>(kAngleBins);  ///< Of the light.
  int moment_count = kMostMoments;                             ///< The rest are negligible.

  void add(const Pattern& other, double share);

  /// Makes each band sum to 1.
  void normalize();

  /// Diffraction by outlines of this mean diameter, whose sizes spread too widely to show rings.
  void add_diffraction(double diameter_um, double share);

  /// Per steradian.
  [[nodiscard]] double at(double cosine, int band) const;
};

/// The means of P_0 to P_(count - 1) over light with these shares in the bins.
std::vector<double> legendre_moments(const std::vector<double>& shares, int count);

}  // namespace welkin
