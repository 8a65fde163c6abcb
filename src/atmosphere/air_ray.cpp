#include "atmosphere/air_ray.h"

#include <utility>

#include "atmosphere/air_span-inl.h"
#include "core/math.h"

namespace welkin {
namespace {

/// Goes along a ray through the air, one segment at a time.
class AirWalk {
 public:
  AirWalk(const AirMedium& medium, const AirRay& ray)
      : medium_(medium),
        cos_zenith_(ray.cos_zenith),
        sin_zenith_(complement(ray.cos_zenith)),
        eye_m_(medium.radius_m + ray.altitude_m),
        span_(span_of(ray.to_ground)) {
    far_m = start_m();
    far = density_at(far_m);
  }

  /// Moves on to this share of the span, and returns the air on the way, by Simpson's rule.
  Amounts step_to(double share) {
    near_m = std::exchange(far_m, span_.distance_m(share));
    near = std::exchange(far, density_at(far_m));
    const Amounts mid = density_at((near_m + far_m) / 2);
    const auto simpson = [&](float Amounts::*part) {
      return static_cast<float>((near.*part + 4 * mid.*part + far.*part) * (far_m - near_m) / 6);
    };
    return {simpson(&Amounts::air), simpson(&Amounts::aerosol), simpson(&Amounts::ozone)};
  }

  [[nodiscard]] RayPoint point_at(double distance_m) const {
    const double across_m = distance_m * sin_zenith_;
    const double up_m = eye_m_ + distance_m * cos_zenith_;
    const double radius_m = std::sqrt(square(across_m) + square(up_m));
    return {std::max(radius_m - medium_.radius_m, 0.0),
            static_cast<float>((eye_m_ * cos_zenith_ + distance_m) / radius_m),
            static_cast<float>(across_m / radius_m), static_cast<float>(up_m / radius_m)};
  }

  // The ends of the last segment, and their densities.
  double near_m = 0;
  double far_m = 0;
  Amounts near;
  Amounts far;

 private:
  [[nodiscard]] HWY_NAMESPACE::Crossings<double> cross(double altitude_m) const {
    return HWY_NAMESPACE::cross_sphere(
        eye_m_ * cos_zenith_, HWY_NAMESPACE::sphere_power(eye_m_, medium_.radius_m + altitude_m));
  }
  [[nodiscard]] double start_m() const { return std::max(cross(kAirHeightM).near_m, 0.0); }
  [[nodiscard]] HWY_NAMESPACE::AirSpan<double> span_of(bool to_ground) const {
    return {eye_m_ * cos_zenith_, start_m(),
            std::max(start_m(), to_ground ? cross(0).near_m : cross(kAirHeightM).far_m)};
  }
  [[nodiscard]] Amounts density_at(double distance_m) const {
    return medium_.density_at(point_at(distance_m).altitude_m);
  }

  const AirMedium& medium_;
  double cos_zenith_;
  double sin_zenith_;
  double eye_m_;
  HWY_NAMESPACE::AirSpan<double> span_;
};

}  // namespace

SegmentedRay cut_into_segments(const AirMedium& medium, const AirRay& ray, int count) {
  const auto green_depth = [&](const Amounts& amounts) {
    return medium.air_scattering_per_m[kGreenBand] * amounts.air +
           medium.scaled_aerosol_extinction_per_m[kGreenBand] * amounts.aerosol + 1e-30;
  };
  AirWalk walk(medium, ray);
  SegmentedRay result;
  result.segments.reserve(count);
  for (int i = 1; i <= count; ++i) {
    const Amounts amounts_m = walk.step_to(static_cast<double>(i) / count);
    // What the ray's start sees of the segment falls off along it, as the air thins and hides
    // itself.
    const double falloff =
        green_depth(amounts_m) + std::log(green_depth(walk.near) / green_depth(walk.far));
    const double centre = std::abs(falloff) < 1e-3 ? 0.5 : 1 / falloff - 1 / std::expm1(falloff);
    result.segments.push_back(
        {walk.point_at(std::lerp(walk.near_m, walk.far_m, centre)), amounts_m});
  }
  result.end = walk.point_at(walk.far_m);
  return result;
}

Amounts amounts_along_m(const AirMedium& medium, const AirRay& ray, int count) {
  AirWalk walk(medium, ray);
  Amounts sum;
  for (int i = 1; i <= count; ++i) {
    const Amounts more = walk.step_to(static_cast<double>(i) / count);
    sum = {sum.air + more.air, sum.aerosol + more.aerosol, sum.ozone + more.ozone};
  }
  return sum;
}

}  // namespace welkin
