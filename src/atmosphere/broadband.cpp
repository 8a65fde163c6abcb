#include "atmosphere/broadband.h"

#include "atmosphere/column_table.h"
#include "core/math.h"

namespace welkin {
namespace {

/// Means over the tables of Bird and Riordan 1984 (SERI/TR-215-2436), with 1.42 cm of water.
struct SolarBand {
  double wavelength_nm;
  double w_per_m2;  ///< Above the air, at 1 AU.
  double ozone_per_cm;
  double gas_depth;     ///< Straight up from sea level. Lines saturate, so it grows with
  double gas_exponent;  ///< this power of the air mass.
};

constexpr std::array<SolarBand, 15> kSolarBands{{
    {308, 9.0, 3.15, 0, 1},
    {323, 11.9, 0.578, 0, 1},
    {345, 28.3, 0.0366, 0, 1},
    {381, 44.8, 0, 0, 1},
    {420, 66.9, 0, 0, 1},
    {460, 79.7, 0.0063, 0, 1},
    {500, 76.6, 0.0303, 0, 1},
    {545, 93.8, 0.0817, 0, 1},
    {600, 105.1, 0.115, 0.00511, 0.63},
    {659, 92.1, 0.0602, 0.0106, 0.56},
    {738, 130.1, 0.0114, 0.0522, 0.52},
    {838, 103.7, 0, 0.0338, 0.54},
    {979, 144.6, 0, 0.141, 0.45},
    {1264, 186.1, 0, 0.449, 0.32},
    {2080, 166.6, 0, 0.429, 0.22},
}};

constexpr double kSolarLux = 133100;  // Of the same sun.

/// What those tables lack from red on, such as O4 and the water vapour's continuum. It grows with
/// the root of the air mass, and is fitted to the direct beam of ASTM G173-03, whose 900 W/m2 hold
/// about 1% of aureole.
constexpr double kTraceGasDepth = 0.045;

/// Optical depths along some line.
struct SlantDepths {
  double air;
  double aerosol;
  double ozone;
  double gases;
};

/// Shares of the light above the air. Both are for a surface that faces the sun.
struct PassedLight {
  double direct;
  double diffuse;
};

/// The diffuse light is Eddington's for a slab that only scatters, once the forward part of the
/// aerosol's light is counted as passed. Absorbers dim it along the sun's way; but the gases lie
/// low, so half of it has been scattered before it meets them.
PassedLight pass_air(const SlantDepths& slant, const SlantDepths& upright, const AirMedium& medium,
                     double ground_albedo) {
  const double albedo = medium.aerosol_scattering_per_m[kGreenBand] /
                        (medium.aerosol_extinction_per_m[kGreenBand] + 1e-30);
  const double g = medium.aerosol_asymmetry;
  // Of Cornette and Shanks's function.
  const double mean_cosine = 3 * g * (4 + g * g) / (5 * (2 + g * g));
  const auto reflecting = [&](const SlantDepths& depths) {
    return depths.air + depths.aerosol * albedo * (1 - mean_cosine);
  };
  const double depth = reflecting(upright) + 1e-12;
  const double cosine = depth / (reflecting(slant) + 1e-12);
  const double through =
      (2.0 / 3 + cosine + (2.0 / 3 - cosine) * std::exp(-depth / cosine)) / (4.0 / 3 + depth);
  const double bounces = 1 / (1 - ground_albedo * depth / (4.0 / 3 + depth));
  const double unabsorbed = std::exp(-slant.aerosol * (1 - albedo) - slant.ozone);
  const double unscattered = std::exp(-slant.air - slant.aerosol * albedo);
  return {unabsorbed * std::exp(-slant.gases) * unscattered,
          unabsorbed * std::exp(-(slant.gases + upright.gases) / 2) *
              std::max(through * bounces - unscattered, 1e-9)};
}

}  // namespace

WattsPerLumen watts_per_lumen(const AirMedium& medium, double altitude_m, double sun_cos_zenith) {
  constexpr double kLowestCosine = 0.005;  // Twilight takes the colour of the light at sunset.
  constexpr double kVapourHeightM = 2200;
  constexpr double kCmPerMolecule = 1 / 2.687e23;  // Of ozone, for one over a square metre.
  constexpr double kMostWattsPerLumen = 1;  // A beam that is all infrared has no light to scale.
  const double cosine = std::max(sun_cos_zenith, kLowestCosine);
  const std::array amounts_m{amounts_to_space_m(medium, altitude_m, cosine, 32),
                             amounts_to_space_m(medium, altitude_m, 1, 32)};
  const double density =
      medium.air_scattering_per_m[kGreenBand] / air_scattering_per_m()[kGreenBand];
  const double ozone_per_m3 =
      medium.ozone_absorption_per_m[kGreenBand] / ozone_cross_section_m2()[kGreenBand];
  const double green_nm = band_wavelength_nm(kGreenBand);
  const double angstrom = std::log((medium.aerosol_extinction_per_m[0] + 1e-30) /
                                   (medium.aerosol_extinction_per_m[kGreenBand] + 1e-30)) /
                          std::log(green_nm / band_wavelength_nm(0));
  const double gas_mass_per_m =
      density * std::exp(-altitude_m / kVapourHeightM) / (amounts_m[1].air + 1e-30);
  const auto pass = [&](double wavelength_nm, double ozone_per_m, const SolarBand& lines) {
    constexpr double kRayleighExponent = 4.08;
    const auto depths = [&](const Amounts& along) {
      const double mass = along.air * gas_mass_per_m;
      const double gases = lines.gas_depth * std::pow(mass, lines.gas_exponent) +
                           (lines.gas_depth > 0 ? kTraceGasDepth * std::sqrt(mass) : 0);
      return SlantDepths{along.air * medium.air_scattering_per_m[kGreenBand] *
                             std::pow(green_nm / wavelength_nm, kRayleighExponent),
                         along.aerosol * medium.aerosol_extinction_per_m[kGreenBand] *
                             std::pow(green_nm / wavelength_nm, angstrom),
                         along.ozone * ozone_per_m, gases};
    };
    const auto band = static_cast<int>(std::clamp((wavelength_nm - 390) / 20, 0.0, kBands - 1.0));
    return pass_air(depths(amounts_m[0]), depths(amounts_m[1]), medium, medium.ground_albedo[band]);
  };

  PassedLight watts{};
  for (const SolarBand& band : kSolarBands) {
    const PassedLight share =
        pass(band.wavelength_nm, band.ozone_per_cm * ozone_per_m3 * kCmPerMolecule, band);
    watts = {watts.direct + band.w_per_m2 * share.direct,
             watts.diffuse + band.w_per_m2 * share.diffuse};
  }
  const auto lux = [&](double PassedLight::*part) {
    return kSolarLux * luminance(to_rgb(make_spectrum([&](int band) {
             return pass(band_wavelength_nm(band), medium.ozone_absorption_per_m[band], {}).*part;
           })));
  };
  const auto ratio = [&](double power, double light) {
    return light > 0 ? std::min(power / light, kMostWattsPerLumen) : 0;
  };
  const double direct_lux = lux(&PassedLight::direct);
  const double diffuse_lux = lux(&PassedLight::diffuse);
  return {ratio(watts.direct, direct_lux), ratio(watts.diffuse, diffuse_lux),
          ratio(watts.direct + watts.diffuse, direct_lux + diffuse_lux)};
}

}  // namespace welkin
