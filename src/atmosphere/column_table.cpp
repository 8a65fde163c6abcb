#include "atmosphere/column_table.h"

#include "atmosphere/air_ray.h"
#include "core/parallel.h"
#include "core/sphere-inl.h"

namespace welkin {

Amounts amounts_to_space_m(const AirMedium& medium, double altitude_m, double cos_zenith,
                           int segments) {
  return amounts_along_m(medium, {altitude_m, cos_zenith}, segments);
}

Spectrum beam_transmittance(const AirMedium& medium, double altitude_m, double cos_zenith,
                            int segments) {
  const Amounts air = amounts_to_space_m(medium, altitude_m, cos_zenith, segments);
  return make_spectrum([&](int band) {
    return std::exp(-air.air * medium.air_scattering_per_m[band] -
                    air.aerosol * medium.aerosol_extinction_per_m[band] -
                    air.ozone * medium.ozone_absorption_per_m[band]);
  });
}

ColumnTable::ColumnTable(const AirMedium& medium) : amounts_m(size_t{kAltitudes} * kDirections) {
  if (medium.is_empty()) return;
  parallel_for(kAltitudes, [&](int row) {
    const double altitude_m = kAirHeightM * square(row / (kAltitudes - 1.0));
    const double horizon =
        HWY_NAMESPACE::horizon_cosine(medium.radius_m + altitude_m, medium.radius_m);
    for (int column = 0; column < kDirections; ++column) {
      const double cos_zenith = std::lerp(horizon, 1, square(column / (kDirections - 1.0)));
      amounts_m[row * kDirections + column] =
          amounts_to_space_m(medium, altitude_m, cos_zenith, medium.has_coarse_tables ? 10 : 32);
    }
  });
}

}  // namespace welkin
