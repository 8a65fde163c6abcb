// What the air and the ground are made of.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "atmosphere/spectrum.h"
#include "core/math.h"

namespace welkin {

struct Aerosol {
  double optical_depth = 0.06;  ///< Vertical, at 550 nm.
  double angstrom_exponent = 1.3;
  double albedo = 0.95;
  double asymmetry = 0.7;
  double scale_height_m = 1200;
};

enum class Conditions : uint8_t { kAlpine, kClear, kAverage, kUrban, kHazy };

Aerosol usual_aerosol(Conditions conditions);

struct Fog {
  double visibility_m = 1500;  ///< At the ground.
  double height_m = 60;
};

/// How the air thins with height.
enum class AirProfile : uint8_t { kStandard, kExponential };

struct Air {
  double air_density = 1;
  double ozone_du = 300;
  Aerosol aerosol;
  std::optional<Conditions> conditions = {};
  std::optional<Fog> fog = {};
  double airglow = 1;
  double stars = 1;
  AirProfile air_profile = AirProfile::kStandard;
  bool has_coarse_tables = false;  ///< It follows from the quality, and is no key of the file.
};

/// Grey, a colour, or a curve over wavelength in nanometres.
using Albedo = std::variant<double, Rgb, std::vector<Stop<double>>>;

inline constexpr double kAirHeightM = 100e3;
inline constexpr double kAirScaleHeightM = 8000;  ///< The depth of all the air, were it uniform.
inline constexpr double kSunRadiusRad = 0.004675;

/// The highest degree of spherical harmonic in which scattered light is carried.
inline constexpr int kDegree = 11;

/// Densities relative to each constituent's peak, or their integrals along a ray in metres.
struct Amounts {
  float air = 0;
  float aerosol = 0;
  float ozone = 0;
};

/// Coefficients at each constituent's peak density.
struct AirMedium {
  AirMedium(const Air& air, const Albedo& ground, double planet_radius_m = kEarthRadiusM);

  [[nodiscard]] Amounts density_at(double altitude_m) const;

  /// Whether it neither dims nor scatters, over a black ground.
  [[nodiscard]] bool is_empty() const;

  Spectrum air_scattering_per_m{};
  Spectrum ozone_absorption_per_m{};
  Spectrum aerosol_scattering_per_m{};
  Spectrum aerosol_extinction_per_m{};
  Spectrum ground_albedo{};

  /// Delta-M (Wiscombe 1977): the part of the aerosol's forward peak that `kDegree` cannot resolve
  /// counts as unscattered. All light travels under this extinction but the sun's own disc.
  Spectrum scaled_aerosol_extinction_per_m{};

  /// Legendre moments of the phase functions; the aerosol's are less that peak.
  std::array<float, kDegree + 1> air_moments{1, 0, 0.1F};
  std::array<float, kDegree + 1> aerosol_moments{};

  /// The logarithm of the air's relative density, at even steps from the ground to `kAirHeightM`.
  std::array<float, 11> log_air_density{};

  float aerosol_asymmetry;
  double aerosol_scale_height_m;
  double radius_m;
  bool has_coarse_tables;

  bool operator==(const AirMedium&) const = default;
};

}  // namespace welkin
