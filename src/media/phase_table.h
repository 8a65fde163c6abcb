#pragma once

#include <optional>
#include <vector>

#include "media/phase.h"
#include "optics/pattern.h"

namespace welkin {

/// A grey distribution of scattering angles that is constant within the bins of optics/pattern.h.
/// Its samples follow its values exactly.
class AngleTable {
 public:
  AngleTable() = default;

  /// In proportion to a weight for each bin.
  explicit AngleTable(const std::vector<double>& weights);

  /// Per steradian.
  [[nodiscard]] double at(double cosine) const;

  /// From a uniform number.
  [[nodiscard]] double sample_cosine(double u) const;

 private:
  std::vector<double> shares_;   // Of the light that is turned less than each bin's edge.
  std::vector<double> values_;   // In each bin.
  std::vector<int> first_bins_;  // For each of as many equal parts of the shares.
};

/// A medium's phase function, in every form that its light is computed from. Grey values are means
/// over the bands.
struct PhaseTable {
  explicit PhaseTable(const Phase& phase);

  /// Grey, and per steradian.
  [[nodiscard]] double at(double cosine) const {
    return peak_share > 0 ? std::lerp(body.at(cosine), peak.at(cosine), peak_share)
                          : body.at(cosine);
  }

  /// What takes a grey value to those of the bands.
  [[nodiscard]] Block tint(double cosine) const;

  /// Legendre's, as far as they matter under the sun's disc, for a mix of bands that sums to 1.
  [[nodiscard]] std::vector<double> moments(const Bands& mix) const;

  double peak_share = 0;  ///< Of the light, in a diffraction peak. That needs its own sampling.
  AngleTable peak;        ///< Empty if its share is 0.
  AngleTable body;
  double mean_cosine = 0;
  double plate_share = 0;  ///< Of level plates. Only the sun's own light tells them from the rest.

 private:
  PhaseLobes lobes_;
  std::optional<Pattern> pattern_;  // If there is none, the lobes are exact.
  std::vector<Block> tints_;
};

}  // namespace welkin
