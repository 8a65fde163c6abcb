// How droplets, drops and crystals scatter. Values are per steradian, and a cosine of 1 is forward.
#pragma once

#include <variant>
#include <vector>

namespace welkin {

/// Henyey and Greenstein 1941.
struct HgPhase {
  double g = 0.85;
  bool operator==(const HgPhase&) const = default;
};

struct IsotropicPhase {
  bool operator==(const IsotropicPhase&) const = default;
};

struct DoubleHgPhase {
  double g1 = 0.85;
  double g2 = -0.3;
  double weight = 0.9;  ///< The share of the first lobe.
  bool operator==(const DoubleHgPhase&) const = default;
};

/// Water droplets of log-normal sizes.
struct MiePhase {
  double droplet_diameter_um = 12;  ///< The mean, weighted by area.
  double spread = 0.15;             ///< The standard deviation of its logarithm.
  bool operator==(const MiePhase&) const = default;
};

/// Round drops, with the sizes of Marshall and Palmer 1948.
struct RainPhase {
  double drop_diameter_mm = 1;  ///< The mean, weighted by area: 0.73 R^0.21 at R mm/h.
  bool operator==(const RainPhase&) const = default;
};

/// Hexagonal crystals.
struct IcePhase {
  double halo = 0.5;    ///< The share that is regular. The rest are rough.
  double plates = 0.1;  ///< The share of the regular ones that float level.
  bool operator==(const IcePhase&) const = default;
};

using Phase = std::variant<HgPhase, IsotropicPhase, DoubleHgPhase, MiePhase, RainPhase, IcePhase>;

/// A Henyey-Greenstein lobe, mixed with a second one that is multiplied by 1 + alpha cosine^2
/// (Draine 2003).
struct PhaseLobes {
  double g1 = 0;
  double g2 = 0;
  double alpha = 0;
  double share2 = 0;

  /// What the second lobe is multiplied by, so that it integrates to its share.
  [[nodiscard]] double scale2() const { return share2 / (1 + alpha * (1 + 2 * g2 * g2) / 3); }
  bool operator==(const PhaseLobes&) const = default;
};

/// For droplets, drops and crystals this is a grey and smooth fit, whose first lobe is the peak.
PhaseLobes lobes_of(const Phase& phase);

double phase_value(const PhaseLobes& lobes, double cosine);

/// The share of scattered light that is turned to this cosine or a lower one.
double phase_share_below(const PhaseLobes& lobes, double cosine);

/// The means of P_0 to P_(count - 1) over the scattered light: 1, the mean cosine, and so on.
std::vector<double> legendre_moments(const PhaseLobes& lobes, int count);

/// A phase function made ready for the kernels in phase-inl.h.
struct PhaseSampler {
  static constexpr int kQuantiles = 4097;

  explicit PhaseSampler(const PhaseLobes& of);
  explicit PhaseSampler(const Phase& phase) : PhaseSampler(lobes_of(phase)) {}

  PhaseLobes lobes;
  std::vector<float> quantiles;  ///< Cosines of the second lobe, if its alpha is not 0.
};

}  // namespace welkin
