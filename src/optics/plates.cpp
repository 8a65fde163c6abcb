#include "optics/plates.h"

#include "optics/prism.h"

namespace welkin {
namespace {

constexpr double kPlateLength = 0.3;
constexpr int kAzimuths = 900;
constexpr double kAzimuthStepRad = kPi / kAzimuths;

// Standard deviations, the sun's width included. A tilt turns reflected light twice as far as
// itself, and refracted light far less.
constexpr double kSidewaysRad = radians(0.3);
constexpr double kRefractedRad = radians(1.4);
constexpr double kReflectedRad = radians(2.2);
// Small plates diffract further, which pales a sun dog and draws it out.
constexpr double kSmallPlatesRad = radians(1.5);
constexpr double kSmallShare = 0.6;
constexpr double kWidthsShown = 4;

/// Blurs along the ring, on which 0 and 180 degrees are mirrors.
std::vector<Bands> blur_azimuths(const std::vector<Bands>& energies, double width_rad) {
  const double wide_rad = std::hypot(width_rad, kSmallPlatesRad);
  const int reach = std::min(static_cast<int>(3 * wide_rad / kAzimuthStepRad) + 1, kAzimuths - 1);
  std::vector<double> weights;
  double total = 0;
  for (int i = -reach; i <= reach; ++i) {
    const auto bell = [&](double rad) {
      return std::exp(-square(i * kAzimuthStepRad / rad) / 2) / rad;
    };
    total += weights.emplace_back(std::lerp(bell(width_rad), bell(wide_rad), kSmallShare));
  }
  std::vector<Bands> blurred(kAzimuths);
  for (int to = 0; to < kAzimuths; ++to) {
    for (int i = -reach; i <= reach; ++i) {
      const int from = std::min(std::max(to + i, -1 - to - i), 2 * kAzimuths - 1 - to - i);
      add_scaled(energies[from], weights[i + reach] / total, blurred[to]);
    }
  }
  return blurred;
}

/// Rings 0 and 1 keep the sun's slope, and 2 and 3 come through one level face and one side. The
/// odd ones are mirrored in the horizon.
constexpr int kRingCount = 4;

struct RingTally {
  std::array<std::vector<Bands>, kRingCount> energies;  ///< By azimuth.
  double total = 0;                                     ///< On the rings or not.
};

RingTally trace_plates(double rise) {
  constexpr int kRays = 30000;
  Bands from_green;
  for (int band = 0; band < kBlockSize; ++band)
    from_green[band] = ice_index(band_wavelength_um(band)) - Prism::index();
  RingTally tally;
  tally.energies.fill(std::vector<Bands>(kAzimuths));
  RandomSequence random(0, 0);
  std::vector<PrismExit> exits;
  for (int i = 0; i < kRays; ++i) {
    const std::array<double, 4> u = even_point(i);
    // Rays run backward, which is the same by symmetry. The turn is stratified, since it alone
    // decides where a ray can land.
    const Vec3 from = direction_from_angles((i + 0.5) / kRays * kPi / 6, std::asin(rise));
    Prism{kPlateLength}.trace(from, {u[0], u[2]}, random, exits);
    for (const PrismExit& exit : exits) {
      tally.total += 2 * exit.energy;  // As much again is diffracted.
      const Vec3 to = exit.direction;
      if (dot(from, to) > 1 - 1e-10) continue;
      const bool is_arc = std::abs(std::abs(to.z) - std::abs(rise)) > 1e-9;
      std::vector<Bands>& ring = tally.energies[(is_arc ? 2 : 0) + (to.z * rise < 0 ? 1 : 0)];
      const double azimuth_rad = std::atan2(cross(from, to).z, from.x * to.x + from.y * to.y);
      const double per_index = cross(to, exit.per_index).z / std::max(1 - square(to.z), 1e-4);
      for (int band = 0; band < kBlockSize; ++band) {
        double angle_rad = std::abs(azimuth_rad + per_index * from_green[band]);
        if (angle_rad > kPi) angle_rad = std::abs(std::remainder(angle_rad, 2 * kPi));
        ring[std::min(static_cast<int>(angle_rad / kAzimuthStepRad), kAzimuths - 1)][band] +=
            exit.energy;
      }
    }
  }
  return tally;
}

Bands ring_elevations_rad(int ring, double rise) {
  const bool enters_level_face = square(rise) < square(Prism::index()) - 1;
  Bands elevations_rad;
  for (int band = 0; band < kBlockSize; ++band) {
    // A level face adds n^2 - 1 to the square of the rise on the way in, and takes it going out.
    const double gain = square(ice_index(band_wavelength_um(band))) - 1;
    const double arc = safe_sqrt(square(rise) + (enters_level_face ? gain : -gain));
    const double sine = ring < 2 ? rise : std::copysign(std::min(arc, 1.0), rise);
    elevations_rad[band] = std::asin(ring % 2 == 0 ? sine : -sine);
  }
  return elevations_rad;
}

}  // namespace

PlateHalos::PlateHalos(double sun_elevation_rad) {
  constexpr std::array kWidthsRad{kRefractedRad, kReflectedRad, kSidewaysRad, kReflectedRad};
  const double rise = std::sin(std::clamp(sun_elevation_rad, radians(-89), radians(89)));
  const RingTally tally = trace_plates(rise);
  for (int i = 0; i < kRingCount; ++i) {
    double energy = 0;
    for (const Bands& step : tally.energies[i]) energy += step[kBlockSize / 2];
    if (energy == 0) continue;
    share_ += energy / tally.total;
    Ring& ring = rings_.emplace_back();
    ring.elevation_rad = ring_elevations_rad(i, rise);
    ring.width_rad = kWidthsRad[i];
    const auto [low_rad, high_rad] = std::ranges::minmax(ring.elevation_rad);
    ring.low_sine = std::sin(std::max(low_rad - kWidthsShown * ring.width_rad, -kPi / 2));
    ring.high_sine = std::sin(std::min(high_rad + kWidthsShown * ring.width_rad, kPi / 2));
    // The arcs have no edges along them to keep, so there the blur also hides the rays' noise.
    const double round_ring = std::max(std::cos((low_rad + high_rad) / 2), 0.05);
    ring.energies =
        blur_azimuths(tally.energies[i], (i < 2 ? kSidewaysRad : radians(2)) / round_ring);
    for (int band = 0; band < kBlockSize; ++band) {
      const double round = std::max(std::cos(ring.elevation_rad[band]), ring.width_rad);
      const double step_sr = 2 * kAzimuthStepRad * round * std::sqrt(2 * kPi) * ring.width_rad;
      for (Bands& step : ring.energies) step[band] /= tally.total * step_sr;
    }
  }
}

Block PlateHalos::at(Vec3 view, Vec3 sun) const {
  Block values{};
  for (const Ring& ring : rings_) {
    if (!ring.holds(view.z)) continue;
    const double elevation_rad = std::asin(view.z);
    const double azimuth_rad = std::atan2(cross(sun, view).z, sun.x * view.x + sun.y * view.y);
    const Between step = locate(std::abs(azimuth_rad) / kAzimuthStepRad - 0.5, kAzimuths);
    double across = 0;
    for (int band = 0; band < kBlockSize; ++band) {
      if (band == 0 || ring.elevation_rad[band] != ring.elevation_rad[band - 1])
        across = std::exp(-square((elevation_rad - ring.elevation_rad[band]) / ring.width_rad) / 2);
      const double first = ring.energies[step.index][band];
      values[band] += static_cast<float>(
          across * (first + (ring.energies[step.index + 1][band] - first) * step.fraction));
    }
  }
  return values;
}

}  // namespace welkin
