#include "atmosphere/air_medium.h"

#include "core/math.h"
#include "core/overloaded.h"
#include "core/phase-inl.h"
#include "core/quadrature.h"

namespace welkin {
namespace {

// Ozone lies in a tent from 10 to 40 km (Bruneton 2017).
constexpr double kOzonePeakM = 25e3;
constexpr double kOzoneHalfWidthM = 15e3;
constexpr double kMoleculesPerDobsonM2 = 2.687e20;

/// The US Standard Atmosphere of 1976, every 10 km. Twilight comes from above 30 km, where this is
/// half of an exponential's air or less. The value at 10 km is lowered from 0.338, so that both
/// profiles hold the same air and give the same day.
constexpr std::array kStandardDensity{1.0,     0.3105,  7.26e-2, 1.503e-2, 3.26e-3, 8.38e-4,
                                      2.53e-4, 6.76e-5, 1.51e-5, 2.79e-6,  4.57e-7};
constexpr double kProfileStepM = kAirHeightM / (kStandardDensity.size() - 1);

/// Legendre moments of the Cornette-Shanks function, to degree `kDegree + 1`.
std::array<double, kDegree + 2> aerosol_phase_moments(float asymmetry) {
  std::array<double, kDegree + 2> moments{};
  for (const auto [angle, weight] : gauss_legendre(96, 0, kPi)) {
    const double cosine = std::cos(angle);
    const double share =
        HWY_NAMESPACE::cornette_shanks(cosine, asymmetry) * 2 * kPi * std::sin(angle) * weight;
    for (int l = 0; l <= kDegree + 1; ++l) moments[l] += share * legendre(l, cosine);
  }
  return moments;
}

}  // namespace

Aerosol usual_aerosol(Conditions conditions) {
  constexpr std::array<Aerosol, 5> kUsual{{{0.015, 1.4, 0.97, 0.65, 1500},
                                           {},
                                           {0.14, 1.3, 0.93, 0.7, 1300},
                                           {0.28, 1.4, 0.85, 0.68, 1100},
                                           {0.5, 0.9, 0.96, 0.74, 1400}}};
  return kUsual[static_cast<size_t>(conditions)];
}

AirMedium::AirMedium(const Air& air, const Albedo& ground, double planet_radius_m)
    : aerosol_asymmetry(static_cast<float>(air.aerosol.asymmetry)),
      aerosol_scale_height_m(air.aerosol.scale_height_m),
      radius_m(planet_radius_m),
      has_coarse_tables(air.has_coarse_tables) {
  ground_albedo = match(
      ground, [](double grey) { return make_spectrum([&](int) { return grey; }); },
      [](Rgb color) { return reflectance_from_color(color); },
      [](const std::vector<Stop<double>>& curve) { return resample(curve); });

  for (int i = 0; i < std::ssize(kStandardDensity); ++i) {
    log_air_density[i] = static_cast<float>(air.air_profile == AirProfile::kStandard
                                                ? std::log(kStandardDensity[i])
                                                : -i * kProfileStepM / kAirScaleHeightM);
  }

  const auto moments = aerosol_phase_moments(aerosol_asymmetry);
  const double peak = aerosol_asymmetry > 0 ? moments.back() : 0;
  for (int l = 0; l <= kDegree; ++l) aerosol_moments[l] = static_cast<float>(moments[l] - peak);

  const Spectrum standard_air = welkin::air_scattering_per_m();
  const Spectrum cross_section = ozone_cross_section_m2();
  const double ozone_per_m3 = air.ozone_du * kMoleculesPerDobsonM2 / kOzoneHalfWidthM;
  const Aerosol& haze = air.aerosol;
  for (int band = 0; band < kBands; ++band) {
    const double extinction = haze.optical_depth / haze.scale_height_m *
                              std::pow(band_wavelength_nm(band) / 550, -haze.angstrom_exponent);
    air_scattering_per_m[band] = static_cast<float>(standard_air[band] * air.air_density);
    ozone_absorption_per_m[band] = static_cast<float>(cross_section[band] * ozone_per_m3);
    aerosol_extinction_per_m[band] = static_cast<float>(extinction);
    aerosol_scattering_per_m[band] = static_cast<float>(extinction * haze.albedo);
    scaled_aerosol_extinction_per_m[band] =
        static_cast<float>(extinction * (1 - haze.albedo * peak));
  }
}

bool AirMedium::is_empty() const {
  const Spectrum none{};
  return air_scattering_per_m == none && ozone_absorption_per_m == none &&
         aerosol_extinction_per_m == none && ground_albedo == none;
}

Amounts AirMedium::density_at(double altitude_m) const {
  const auto height = static_cast<float>(std::max(altitude_m, 0.0));
  // The floor keeps the products that follow clear of slow subnormal numbers.
  const auto density = [](float logarithm) { return std::exp(std::max(logarithm, -40.0F)); };
  const float steps = height * static_cast<float>(1 / kProfileStepM);
  const int below = locate(steps, kStandardDensity.size()).index;
  const float slope = log_air_density[below + 1] - log_air_density[below];
  return {density(log_air_density[below] + slope * (steps - static_cast<float>(below))),
          density(-height / static_cast<float>(aerosol_scale_height_m)),
          static_cast<float>(std::max(0.0, 1 - std::abs(height - kOzonePeakM) / kOzoneHalfWidthM))};
}

}  // namespace welkin
