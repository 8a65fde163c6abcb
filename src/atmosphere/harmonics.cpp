#include "atmosphere/harmonics.h"

#include <utility>

#include "core/math.h"

namespace welkin {
namespace {

/// What does not depend on the angle, for each harmonic.
struct HarmonicRecurrence {
  HarmonicRecurrence() {
    for (int m = 0, k = 0; m <= kDegree; ++m) {
      to_diagonal[m] = m > 0 ? std::sqrt((2 * m + 1) / (2.0 * m)) : 1;
      for (int l = m + 1; l <= kDegree + 1; ++l, ++k) {
        of_current[k] = std::sqrt((4.0 * l * l - 1) / (l * l - m * m));
        of_previous[k] = l > m + 1 ? of_current[k] / of_current[k - 1] : 0;
      }
    }
  }

  std::array<double, kDegree + 1> to_diagonal{};
  std::array<double, kHarmonics> of_current{};
  std::array<double, kHarmonics> of_previous{};
};

}  // namespace

// The recurrences for normalised associated Legendre functions (Press et al. 2007, section 6.7).
PolarHarmonics polar_harmonics(double cos_zenith) {
  static const HarmonicRecurrence kFactors;
  const double sin_zenith = complement(cos_zenith);
  PolarHarmonics values{};
  double diagonal = std::sqrt(1 / (4 * kPi));
  for (int m = 0, k = 0; m <= kDegree; ++m) {
    if (m > 0) diagonal *= sin_zenith * kFactors.to_diagonal[m];
    double previous = 0;
    double current = m == 0 ? diagonal : diagonal * std::numbers::sqrt2;
    for (int l = m; l <= kDegree; ++l, ++k) {
      values[k] = static_cast<float>(current);
      previous = std::exchange(current, kFactors.of_current[k] * cos_zenith * current -
                                            kFactors.of_previous[k] * previous);
    }
  }
  return values;
}

}  // namespace welkin
