// Rays pile up without limit at a bow. Airy 1838 found what the waves do there instead: the
// difference is added to the rays, and moves light without making any (van de Hulst 1957, 13.2).
#include "optics/raindrops.h"

#include "core/parallel.h"

namespace welkin {
namespace {

constexpr int kMostChords = 5;  // Longer rays hold 0.1% of the light.

struct DropRay {
  double deviation_rad;  ///< Not folded, so it may pass half a turn.
  double energy;
};

/// `impact` is the distance from the drop's axis, in radii. A ray without chords is reflected.
DropRay ray_through_drop(double impact, int chords, double index) {
  const Reflectance surface(complement(impact), complement(impact / index), index);
  const auto left = [&](double reflectance) {
    double energy = chords == 0 ? reflectance : square(1 - reflectance);
    for (int chord = 1; chord < chords; ++chord) energy *= reflectance;
    return energy;
  };
  return {2 * std::asin(impact) - 2 * chords * std::asin(impact / index) + (chords - 1) * kPi,
          (left(surface.across) + left(surface.along)) / 2};
}

double scattering_angle_rad(double deviation_rad) {
  return std::abs(std::remainder(deviation_rad, 2 * kPi));
}

/// Spreads the light between neighbouring rays evenly over the angles between them.
void add_drop_rays(int chords, int band, std::vector<double>& shares) {
  const int rays = chords == 2 || chords == 3 ? 2000 : 700;
  const double index = water_index(band_wavelength_um(band));
  const std::vector<double>& edges_rad = bin_edges_rad();
  double impact_before = 0;
  DropRay before = ray_through_drop(0, chords, index);
  for (int i = 1; i <= rays; ++i) {
    const double impact = std::sin(kPi / 2 * i / rays);
    const DropRay ray = ray_through_drop(impact, chords, index);
    const double energy =
        (square(impact) - square(impact_before)) * (ray.energy + before.energy) / 2;
    const auto [low, high] = std::minmax(
        {scattering_angle_rad(before.deviation_rad), scattering_angle_rad(ray.deviation_rad)});
    // Even in the cosine, or the light would pile up at the poles.
    const double cos_low = std::cos(low);
    const double cos_high = std::cos(high);
    for (int bin = angle_bin(cos_low); bin < kAngleBins && edges_rad[bin] < high; ++bin) {
      const double overlap = std::min(cos_low, bin_edge_cosines()[bin]) -
                             std::max(cos_high, bin_edge_cosines()[bin + 1]);
      if (overlap > 0) shares[bin] += energy * overlap / (cos_low - cos_high);
    }
    impact_before = impact;
    before = ray;
  }
}

constexpr double kAiryDark = -5;  // In Airy's variable, which rises toward the lit side of a bow.
constexpr double kAiryLit = 9;
constexpr int kAirySteps = 700;

/// The integral of 2 pi Ai(-z)^2 up to each z, less that of the rays' 1 / sqrt(z). Fringes far out
/// cancel between sizes, so they are faded.
std::vector<double> airy_excess() {
  std::vector<double> table;
  for (int i = 0; i <= kAirySteps; ++i) {
    const double z = std::lerp(kAiryDark, kAiryLit, 1.0 * i / kAirySteps);
    // The power series of y = Ai(-z), from y'' = -z y.
    std::array<double, 3> coefficients{0.355028053887817, 0.258819403792807, 0};
    double value = coefficients[0];
    double slope = 0;
    double power = 1;
    for (int n = 1; n < 100; ++n) {
      double& coefficient = coefficients[n % 3];
      if (n >= 3) coefficient /= -n * (n - 1.0);
      slope += n * coefficient * power;
      power *= z;
      value += coefficient * power;
    }
    const double fade = std::clamp(2 - 2 * z / kAiryLit, 0.0, 1.0);
    table.push_back(fade * (2 * kPi * (z * square(value) + square(slope))));
    table.back() -= fade * 2 * safe_sqrt(z);
  }
  return table;
}

void add_bow_waves(int chords, int band, double diameter_mm, const std::vector<double>& excess,
                   std::vector<double>& shares) {
  const double index = water_index(band_wavelength_um(band));
  const double impact = std::sqrt((square(chords) - square(index)) / (square(chords) - 1));
  const DropRay bow = ray_through_drop(impact, chords, index);
  // Near the bow, the deviation grows by this times the square of the change in impact.
  const double curvature = impact * (1 - 1 / square(chords)) / std::pow(complement(impact), 3);
  const double bow_rad = scattering_angle_rad(bow.deviation_rad);
  const double lit_side = std::sin(bow.deviation_rad) > 0 ? 1 : -1;
  constexpr int kSizes = 40;
  constexpr double kLargest = 12;  // Sizes are in thirds of the mean.
  for (int i = 0; i < kSizes; ++i) {
    const double thirds = kLargest * (i + 0.5) / kSizes;
    const double area_share = square(thirds) * std::exp(-thirds) / 2 * kLargest / kSizes;
    const double size = kPi * thirds / 3 * diameter_mm * 1000 / band_wavelength_um(band);
    const double width_rad = std::cbrt(curvature / square(size));
    const double scale = area_share * 2 * bow.energy * impact * std::sqrt(width_rad / curvature);
    double before = 0;
    for (int edge = 0; edge <= kAngleBins; ++edge) {
      const double z = lit_side * (bin_edges_rad()[edge] - bow_rad) / width_rad;
      double here = 0;
      if (z > kAiryDark && z < kAiryLit && edge > 0 && edge < kAngleBins) {
        const Between at =
            locate((z - kAiryDark) / (kAiryLit - kAiryDark) * kAirySteps, kAirySteps + 1);
        here = std::lerp(excess[at.index], excess[at.index + 1], double{at.fraction});
      }
      if (edge > 0) shares[edge - 1] += lit_side * scale * (here - before);
      before = here;
    }
  }
}

}  // namespace

Pattern raindrop_pattern(double diameter_mm) {
  const std::vector<double> excess = airy_excess();
  Pattern rays;
  parallel_for(kBlockSize, [&](int band) {
    std::vector<double> shares(kAngleBins);
    for (int chords = 0; chords <= kMostChords; ++chords) add_drop_rays(chords, band, shares);
    for (const int chords : {2, 3}) add_bow_waves(chords, band, diameter_mm, excess, shares);
    for (int bin = 0; bin < kAngleBins; ++bin) rays.shares[bin][band] = std::max(shares[bin], 0.0);
  });
  rays.normalize();
  Pattern pattern;
  pattern.add(rays, 0.5);
  pattern.add_diffraction(diameter_mm * 1000, 0.5);
  return pattern;
}

}  // namespace welkin
