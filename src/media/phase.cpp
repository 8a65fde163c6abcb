#include "media/phase.h"

#include "core/math.h"
#include "core/overloaded.h"
#include "core/phase-inl.h"

namespace welkin {
namespace {

using HWY_NAMESPACE::henyey_greenstein;

/// The integral of a Henyey-Greenstein lobe times 1 + alpha c^2, for c from -1 to `cosine`.
double lobe_integral(double g, double alpha, double cosine) {
  // With r = sqrt(1 + g^2 - 2 g c), the powers of 1 + c integrate to forms that have no g to divide
  // by.
  const double a = 1 + g;
  const double r = std::sqrt(square(1 - g) + 2 * g * (1 - cosine));
  const double q = (1 + cosine) / (a + r);
  const double zeroth = (1 - g) * q / r;
  const double first = zeroth * a * q;
  const double second = first * q * (3 * a + r) / 3;
  return zeroth + alpha * (second - 2 * first + zeroth);
}

/// The moments of a function times the cosine, from its own: one fewer.
std::vector<double> times_cosine(const std::vector<double>& moments) {
  std::vector<double> result{moments[1]};
  for (int l = 1; l + 1 < std::ssize(moments); ++l) {
    result.push_back(((l + 1) * moments[l + 1] + l * moments[l - 1]) / (2 * l + 1));
  }
  return result;
}

constexpr double kLargestFittedUm = 50;

/// Jendersie and d'Eon 2023, for diameters from 5 um.
PhaseLobes droplet_fit(double d) {
  return {.g1 = std::exp(-0.0990567 / (d - 1.67154)),
          .g2 = std::exp(-2.20679 / (d + 3.91029) - 0.428934),
          .alpha = std::exp(3.62489 - 8.29288 / (d + 5.52825)),
          .share2 = std::exp(-0.599085 / (d - 0.641583) - 0.665888)};
}

/// Diffraction, and a lobe with the mean cosine of rays through rough prisms.
constexpr PhaseLobes kIceFit{.g1 = 0.997, .g2 = 0.52, .share2 = 0.5};

}  // namespace

PhaseLobes lobes_of(const Phase& phase) {
  return match(
      phase, [](HgPhase hg) { return PhaseLobes{.g1 = hg.g}; },
      [](IsotropicPhase) { return PhaseLobes(); },
      [](DoubleHgPhase hg) {
        return PhaseLobes{.g1 = hg.g1, .g2 = hg.g2, .share2 = 1 - hg.weight};
      },
      [](MiePhase mie) { return droplet_fit(mie.droplet_diameter_um); },
      [](RainPhase) { return droplet_fit(kLargestFittedUm); }, [](IcePhase) { return kIceFit; });
}

double phase_value(const PhaseLobes& lobes, double cosine) {
  return (1 - lobes.share2) * henyey_greenstein(cosine, lobes.g1) +
         lobes.scale2() * henyey_greenstein(cosine, lobes.g2) * (1 + lobes.alpha * cosine * cosine);
}

double phase_share_below(const PhaseLobes& lobes, double cosine) {
  return (1 - lobes.share2) * lobe_integral(lobes.g1, 0, cosine) +
         lobes.scale2() * lobe_integral(lobes.g2, lobes.alpha, cosine);
}

std::vector<double> legendre_moments(const PhaseLobes& lobes, int count) {
  std::vector<double> powers(count + 2);
  for (int l = 0; l < count + 2; ++l) powers[l] = std::pow(lobes.g2, l);
  std::vector<double> moments = times_cosine(times_cosine(powers));
  for (int l = 0; l < count; ++l) {
    moments[l] = (1 - lobes.share2) * std::pow(lobes.g1, l) +
                 lobes.scale2() * (powers[l] + lobes.alpha * moments[l]);
  }
  return moments;
}

PhaseSampler::PhaseSampler(const PhaseLobes& of) : lobes(of) {
  if (lobes.alpha == 0) return;
  PhaseLobes second = lobes;
  second.share2 = 1;
  double cosine = -1;
  for (int i = 0; i < kQuantiles; ++i) {
    // Newton's method, from the quantile before.
    for (int step = 0; step < 4; ++step) {
      const double excess = phase_share_below(second, cosine) - i / (kQuantiles - 1.0);
      cosine = std::clamp(cosine - excess / (2 * kPi * phase_value(second, cosine)), -1.0, 1.0);
    }
    quantiles.push_back(static_cast<float>(cosine));
  }
}

}  // namespace welkin
