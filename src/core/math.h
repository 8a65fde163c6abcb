#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace welkin {

inline constexpr double kPi = std::numbers::pi;
inline constexpr float kPiF = std::numbers::pi_v<float>;

inline constexpr double kEarthRadiusM = 6360e3;

inline constexpr double kGoldenAngleRad = 2 * kPi * (2 - std::numbers::phi);

constexpr double radians(double angle_deg) { return angle_deg * kPi / 180; }
constexpr double degrees(double angle_rad) { return angle_rad * 180 / kPi; }
constexpr double square(double x) { return x * x; }
constexpr int divide_up(int count, int size) { return (count + size - 1) / size; }

/// Rounding can push a quantity that should be zero just below it.
inline double safe_sqrt(double x) { return std::sqrt(std::max(x, 0.0)); }

/// The sine of an angle in [0, pi] from its cosine, or the reverse.
inline double complement(double cosine) { return safe_sqrt(1 - cosine * cosine); }

struct Vec2 {
  double x = 0;
  double y = 0;
  bool operator==(const Vec2&) const = default;
};

/// In world space x is east, y north and z up.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;
  bool operator==(const Vec3&) const = default;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(Vec3 a, double s) { return {a.x * s, a.y * s, a.z * s}; }
inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalize(Vec3 a) { return a * (1 / length(a)); }

/// The angle between unit vectors. Unlike acos(dot), it stays exact for small angles.
inline double angle_between(Vec3 a, Vec3 b) {
  return 2 * std::asin(std::min(1.0, length(a - b) / 2));
}

/// Azimuth runs clockwise from north.
inline Vec3 direction_from_angles(double azimuth_rad, double elevation_rad) {
  const double level = std::cos(elevation_rad);
  return {level * std::sin(azimuth_rad), level * std::cos(azimuth_rad), std::sin(elevation_rad)};
}

/// A right-handed view: `right` is level, and `up` leans toward the zenith.
struct Frame3 {
  Vec3 right;
  Vec3 up;
  Vec3 forward;
};

inline Frame3 look_toward(double azimuth_rad, double elevation_rad) {
  return {direction_from_angles(azimuth_rad + kPi / 2, 0),
          direction_from_angles(azimuth_rad, elevation_rad + kPi / 2),
          direction_from_angles(azimuth_rad, elevation_rad)};
}

/// The same for a unit vector.
inline Frame3 look_toward(Vec3 direction) {
  return look_toward(std::atan2(direction.x, direction.y),
                     std::asin(std::clamp(direction.z, -1.0, 1.0)));
}

/// A place between entries `index` and `index + 1` of a table.
struct Between {
  int index = 0;
  float fraction = 0;
};

/// Clamps `position` to a table of `count` entries, at least two.
inline Between locate(double position, int count) {
  const double inside = std::clamp(position, 0.0, count - 1.0);
  const int index = std::min(static_cast<int>(inside), count - 2);
  return {index, static_cast<float>(inside - index)};
}

/// The x in [low, high] at which the rising function `f` crosses zero.
template <class Function>
double bisect(double low, double high, Function f) {
  for (int i = 0; i < 50; ++i) {
    const double middle = (low + high) / 2;
    (f(middle) < 0 ? low : high) = middle;
  }
  return (low + high) / 2;
}

}  // namespace welkin
