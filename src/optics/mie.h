// Scattering by a sphere (Mie 1908), in the form of Bohren and Huffman 1983, chapter 4.
#pragma once

#include <complex>
#include <vector>

namespace welkin {

struct MieSeries {
  /// `x` is the circumference in wavelengths. An index that absorbs has a positive imaginary part.
  MieSeries(double x, std::complex<double> index);

  /// Cross sections, over the sphere's own.
  [[nodiscard]] double extinction_efficiency() const;
  [[nodiscard]] double scattering_efficiency() const;

  [[nodiscard]] double mean_cosine() const;

  double size;
  std::vector<std::complex<double>> a, b;  ///< Of orders 1 and up.
};

/// How many terms a series has (Wiscombe 1980).
int mie_term_count(double size);

/// Sums series at angles that are evenly spaced from 0 to 180 degrees.
class MieAngles {
 public:
  /// `steps` is odd, so that the angles pair off about 90 degrees.
  MieAngles(int steps, int most_terms);

  /// (|S1|^2 + |S2|^2) / 2 at each angle: the cross section for a steradian, times the square of
  /// the wave number.
  [[nodiscard]] std::vector<float> intensities(const MieSeries& series) const;

 private:
  int steps_;
  int most_terms_;
  std::vector<float> functions_;  // For each block of angles below 90 degrees, term by term.
};

}  // namespace welkin
