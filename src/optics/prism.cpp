#include "optics/prism.h"

#include "optics/pattern.h"

namespace welkin {
namespace {

// The corners are 1 from the axis.
constexpr double kApothem = std::numbers::sqrt3 / 2;
constexpr std::array<Vec3, 4> kFaceNormals{
    {{1, 0, 0}, {0.5, kApothem, 0}, {-0.5, kApothem, 0}, {0, 0, 1}}};  // And their opposites.
constexpr int kEndFace = 3;

struct FacePoint {
  Vec3 point;
  Vec3 normal;  ///< Outward.
};

/// Spreads `spot` evenly over the outline, whose area it also gives.
FacePoint enter_prism(double half_length, Vec3 direction, Vec2 spot, double& area) {
  std::array<double, 4> shown{};
  area = 0;
  for (int face = 0; face < 4; ++face) {
    shown[face] = std::abs(dot(direction, kFaceNormals[face])) *
                  (face == kEndFace ? 3 * kApothem : 2 * half_length);
    area += shown[face];
  }
  double rest = spot.x * area;
  int face = 0;
  while (face < kEndFace && rest >= shown[face]) rest -= shown[face++];
  const double across = std::min(rest / shown[face], 1.0) * 2 - 1;
  const double along = spot.y * 2 - 1;
  const Vec3 normal = kFaceNormals[face] * (dot(direction, kFaceNormals[face]) < 0 ? 1 : -1);
  if (face != kEndFace) {
    return {normal * kApothem +
                Vec3{-normal.y * across / 2, normal.x * across / 2, along * half_length},
            normal};
  }
  // The hexagon's height falls from 2 to 1 toward each side.
  const double out = 2 - std::sqrt(4 - 3 * std::abs(across));
  return {{std::copysign(out * kApothem, across), along * (1 - out / 2), normal.z * half_length},
          normal};
}

FacePoint next_face(double half_length, Vec3 point, Vec3 direction) {
  double nearest = 1e30;
  Vec3 normal;
  for (int face = 0; face < 4; ++face) {
    const double rate = dot(direction, kFaceNormals[face]);
    const double side = std::copysign(1.0, rate);
    const double distance =
        ((face == kEndFace ? half_length : kApothem) - side * dot(point, kFaceNormals[face])) /
        std::max(std::abs(rate), 1e-20);
    if (distance >= nearest) continue;
    nearest = distance;
    normal = kFaceNormals[face] * side;
  }
  return {point + direction * nearest, normal};
}

/// A normal along the ray, tilted at random (Macke, Mueller and Raschke 1996).
Vec3 roughen(Vec3 normal, Vec3 direction, double roughness, RandomSequence& random) {
  if (roughness == 0) return normal;
  while (true) {
    // The items of a braced list are drawn in order.
    const Vec3 push{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    if (dot(push, push) > 1) continue;
    const Vec3 tilted = normalize(normal + push * roughness);
    if (dot(tilted, direction) > 0) return tilted;
  }
}

Vec3 mirrored(Vec3 direction, Vec3 normal) {
  return direction - normal * (2 * dot(direction, normal));
}

}  // namespace

double Prism::index() { return ice_index(0.54); }

void Prism::trace(Vec3 direction, Vec2 spot, RandomSequence& random,
                  std::vector<PrismExit>& exits) const {
  constexpr double kLeastEnergy = 0.004;
  constexpr int kMostReflections = 16;
  const double n = index();
  double area = 0;
  FacePoint at = enter_prism(length, direction, spot, area);
  Vec3 normal = roughen(at.normal * -1, direction, roughness, random);
  const double cos_outside = dot(direction, normal);
  const double cos_inside = std::sqrt(1 - (1 - square(cos_outside)) / square(n));
  const double reflected = Reflectance(cos_outside, cos_inside, n).mean();
  exits.assign(1, {mirrored(direction, normal), {}, area * reflected, 1});
  // Inside, the direction is n long. Refraction then changes only its part along the normal.
  Vec3 inner = direction + normal * (n * cos_inside - cos_outside);
  Vec3 per_index = normal * (1 / cos_inside);
  double energy = 1 - reflected;
  for (int reflections = 0; reflections < kMostReflections && energy > kLeastEnergy;
       ++reflections) {
    at = next_face(length, at.point, inner);
    normal = roughen(at.normal, inner, roughness, random);
    const double along = dot(inner, normal);
    const double cos_squared = square(along) + 1 - square(n);
    if (cos_squared > 0) {
      const double cosine = std::sqrt(cos_squared);
      const double kept = Reflectance(along / n, cosine, 1 / n).mean();
      const double along_per_index = dot(per_index, normal);
      exits.push_back(
          {inner + normal * (cosine - along),
           per_index + normal * ((along * along_per_index - n) / cosine - along_per_index),
           area * energy * (1 - kept), reflections});
      energy *= kept;
    }
    inner = mirrored(inner, normal);
    per_index = mirrored(per_index, normal);
  }
}

std::array<double, 4> even_point(int i) {
  constexpr double kRoot = 1.1673039782614187;
  std::array<double, 4> point{};
  double step = 1;
  for (double& part : point) {
    step /= kRoot;
    part = 0.5 + step * i;
    part -= std::floor(part);
  }
  return point;
}

}  // namespace welkin
