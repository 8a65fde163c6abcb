#include "optics/crystals.h"

#include "optics/prism.h"

namespace welkin {
namespace {

constexpr double kCrystalDiameterUm = 70;
constexpr Prism kRegularPrism{.length = 2};
constexpr Prism kRoughPrism{.length = 1, .roughness = 0.5};  // For a mean cosine near 0.75.

/// Radiance by scattering angle, in even steps, as it is gathered from rays.
class AngleTally {
 public:
  static constexpr int kSteps = 1800;
  static constexpr double kStepRad = kPi / kSteps;

  void add(double angle_rad, double energy) {
    energies_[std::clamp(static_cast<int>(angle_rad / kStepRad), 0, kSteps - 1)] += energy;
  }

  /// Adds it to one band, through a Gaussian whose width is a function of the angle.
  template <class Width>
  void spread(const Width& width_rad, int band, Pattern& pattern, double share = 1) const {
    const std::vector<double>& edges_rad = bin_edges_rad();
    std::vector<double> radiance(kSteps);
    for (int step = 0; step < kSteps; ++step) {
      const double width = width_rad((step + 0.5) * kStepRad) / kStepRad;
      const int reach = static_cast<int>(3.5 * width) + 1;
      double energy = 0;
      double solid_angle = 0;
      for (int i = std::max(step - reach, 0); i < std::min(step + reach + 1, kSteps); ++i) {
        // Near enough to a Gaussian, and far cheaper.
        const double weight = square(square(1 - square((i - step) / (reach + 1.0))));
        energy += weight * energies_[i];
        solid_angle += weight * rings_sr()[i];
      }
      radiance[step] = energy / solid_angle;
    }
    for (int bin = 0; bin < kAngleBins; ++bin) {
      const Between at = locate((edges_rad[bin] + edges_rad[bin + 1]) / 2 / kStepRad - 0.5, kSteps);
      pattern.shares[bin][band] +=
          share * bin_solid_angle_sr(bin) *
          std::lerp(radiance[at.index], radiance[at.index + 1], double{at.fraction});
    }
  }

 private:
  static const std::vector<double>& rings_sr() {
    static const std::vector<double> kRings = [] {
      std::vector<double> rings(kSteps);
      for (int i = 0; i < kSteps; ++i)
        rings[i] = 2 * kPi * kStepRad * std::sin((i + 0.5) * kStepRad);
      return rings;
    }();
    return kRings;
  }

  std::vector<double> energies_ = std::vector<double>(kSteps);
};

/// Calls `take` with the direction of each ray and with each part of it that leaves.
template <class Take>
void trace_tumbling(const Prism& prism, int rays, const Take& take) {
  RandomSequence random(0, 0);
  std::vector<PrismExit> exits;
  for (int i = 0; i < rays; ++i) {
    const std::array<double, 4> u = even_point(i);
    // By symmetry, these directions stand for all.
    const Vec3 direction = direction_from_angles(u[0] * kPi / 6, std::asin(u[1]));
    prism.trace(direction, {u[2], u[3]}, random, exits);
    for (const PrismExit& exit : exits) take(direction, exit);
  }
}

/// Light whose colours do not part, smoothed enough to hide the noise of the rays.
Pattern grey_pattern(const AngleTally& tally) {
  Pattern pattern;
  tally.spread([](double angle_rad) { return radians(2) + 0.04 * angle_rad; }, 0, pattern);
  for (Bands& bin : pattern.shares) bin.fill(bin[0]);
  return pattern;
}

Pattern rough_rays() {
  AngleTally tally;
  trace_tumbling(kRoughPrism, 30000, [&](Vec3 from, const PrismExit& exit) {
    tally.add(angle_between(from, exit.direction), exit.energy);
  });
  Pattern pattern = grey_pattern(tally);
  pattern.normalize();
  return pattern;
}

/// The least deviation by a wedge, which is the inner edge of its halo.
double halo_radius_rad(double wedge_rad, double index) {
  return 2 * std::asin(index * std::sin(wedge_rad / 2)) - wedge_rad;
}

Pattern regular_rays() {
  constexpr std::array kWedgesRad{kPi / 3, kPi / 2};
  std::array<std::array<AngleTally, kBlockSize>, kWedgesRad.size()> halos;
  AngleTally reflected;
  double undeviated = 0;
  Bands indices;
  for (int band = 0; band < kBlockSize; ++band) indices[band] = ice_index(band_wavelength_um(band));
  const double wide_halo_rad = halo_radius_rad(kWedgesRad[1], Prism::index());
  const double green = Prism::index();
  trace_tumbling(kRegularPrism, 80000, [&](Vec3 from, const PrismExit& exit) {
    const double angle_rad = angle_between(from, exit.direction);
    if (angle_rad < 1e-5) {
      undeviated += exit.energy;
    } else if (exit.reflections > 0) {
      reflected.add(angle_rad, exit.energy);
    } else {
      const double per_index = -dot(from, exit.per_index) / std::sin(angle_rad);
      // Only a wedge of two side faces leaves the slope to the axis as it was.
      const bool is_wide = angle_rad >= wide_halo_rad && std::abs(exit.direction.z - from.z) > 1e-9;
      for (int band = 0; band < kBlockSize; ++band)
        halos[is_wide ? 1 : 0][band].add(angle_rad + per_index * (indices[band] - green),
                                         exit.energy);
    }
  });
  Pattern pattern = grey_pattern(reflected);
  for (size_t wedge = 0; wedge < halos.size(); ++wedge) {
    for (int band = 0; band < kBlockSize; ++band) {
      // Diffraction by the faces softens the edge. Further out, the blur only hides noise.
      const double edge_rad = halo_radius_rad(kWedgesRad[wedge], indices[band]);
      const auto width_rad = [&](double angle_rad) {
        const double beyond_rad = angle_rad - edge_rad;
        return radians(0.2) +
               (beyond_rad > 0 && beyond_rad < 0.7 ? std::min(0.16 * beyond_rad, 0.02) : 0);
      };
      // Small crystals diffract far more. They make the halo as broad and pale as in photographs.
      constexpr double kSmallCrystalShare = 0.7;
      halos[wedge][band].spread(width_rad, band, pattern, 1 - kSmallCrystalShare);
      halos[wedge][band].spread([](double) { return radians(1.4); }, band, pattern,
                                kSmallCrystalShare);
    }
  }
  // What passes through parallel faces is still diffracted by them.
  pattern.add_diffraction(kCrystalDiameterUm / 2, undeviated);
  pattern.normalize();
  return pattern;
}

}  // namespace

Pattern crystal_pattern(double regular_share) {
  static const Pattern kRough = rough_rays();
  static const Pattern kRegular = regular_rays();
  Pattern pattern;
  pattern.add(kRegular, regular_share / 2);
  pattern.add(kRough, (1 - regular_share) / 2);
  pattern.add_diffraction(kCrystalDiameterUm, 0.5);
  return pattern;
}

}  // namespace welkin
