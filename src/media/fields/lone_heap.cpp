#include "media/fields/lone_heap.h"

#include "core/random.h"

namespace welkin {
namespace {

// Tuned by eye against photographs of cumulus and congestus.
constexpr int kPlumes = 30;
constexpr int kSummits = 4;
constexpr double kLean = 0.1;
constexpr double kThermalSpacing = 0.8;  // In radii of a plume, as is the next.
constexpr double kThermalWander = 0.42;

/// Each ball draws from its own sequence, so that none changes when others come or go.
void add_thermal(const Ball& ball, double finest, uint32_t seed, std::vector<Ball>& balls) {
  if (ball.center_m.z + 2 * ball.radius_m < 0) return;
  balls.push_back(ball);
  RandomSequence random(seed, 0);
  for (uint32_t bud = 0; bud < 5; ++bud) {
    const double radius =
        ball.radius_m * (bud < 2 ? random.between(0.42, 0.58) : random.between(0.22, 0.38));
    const double elevation_rad = std::asin(random.between(-0.25, 0.95));
    const Vec3 outward = direction_from_angles(random.between(0, 2 * kPi), elevation_rad);
    // The smallest sink into their parent before they are left out.
    const double out = 0.9 * ball.radius_m - std::max(1.3 * finest - radius, 0.0) / 0.3;
    if (radius > finest)
      add_thermal({ball.center_m + outward * out, radius}, finest, derive_seed(seed, bud), balls);
  }
}

/// Thermals are counted from the top, so a plume grows by raising new ones through the base.
void add_plume(Vec3 top, double radius, double finest, uint32_t seed, std::vector<Ball>& balls) {
  RandomSequence random(seed, 0);
  Vec3 at = top - Vec3{0, 0, 1.3 * radius};
  for (uint32_t thermal = 0; at.z > -2.5 * radius; ++thermal) {
    const double own = radius * (thermal == 0 ? 0.95 : random.between(0.7, 1.25));
    const Vec3 aside = direction_from_angles(random.between(0, 2 * kPi), 0);
    add_thermal({at + aside * (kThermalWander * radius) + Vec3{kLean * at.z, 0, 0}, own}, finest,
                derive_seed(seed, thermal), balls);
    at.z -= kThermalSpacing * radius;
  }
}

double reach_above_base(const Ball& ball) {
  return safe_sqrt(square(ball.radius_m) - square(std::min(ball.center_m.z, 0.0)));
}

/// Moves the balls in and out until the outline is as wide from every side.
void fit_outline(double height, std::vector<Ball>& balls) {
  constexpr int kSides = 12;
  constexpr int kRounds = 5;
  std::array<Vec3, kSides> sides;
  for (int side = 0; side < kSides; ++side)
    sides[side] = direction_from_angles(2 * kPi * side / kSides, 0);
  for (int round = 0; round < kRounds; ++round) {
    std::array<double, kSides> reach{};
    double top = 0;
    for (const Ball& ball : balls) {
      const double radius = reach_above_base(ball);
      // A ball counts for less as it sinks through the base, or the fit would jump.
      const double risen = std::min(3 * radius / ball.radius_m, 1.0);
      for (int side = 0; side < kSides; ++side)
        reach[side] = std::max(reach[side], risen * (dot(ball.center_m, sides[side]) + radius));
      top = std::max(top, ball.center_m.z + ball.radius_m);
    }
    for (Ball& ball : balls) {
      double weights = 1e-9;
      double growth = 0;
      for (int side = 0; side < kSides; ++side) {
        const double weight =
            square(square(square(std::max(dot(ball.center_m, sides[side]), 0.0))));
        weights += weight;
        growth += weight * (1 / reach[side] - 1);
      }
      ball.center_m.x *= 1 + growth / weights;
      ball.center_m.y *= 1 + growth / weights;
      ball.center_m.z +=
          (height - top) * std::clamp((ball.center_m.z + ball.radius_m) / top, 0.0, 1.0);
    }
  }
}

}  // namespace

std::vector<Ball> grow_lone_heap(double height, double finest, uint32_t seed) {
  RandomSequence random(seed, 0);
  const double towering = std::clamp((height - 0.7) / 1.3, 0.0, 1.0);
  std::array<Vec3, kSummits> summits;
  for (int i = 0; i < kSummits; ++i) {
    const double out = i == 0 ? random.between(0.05, 0.25) : random.between(0.42, 0.7);
    summits[i] = direction_from_angles(random.between(0, 2 * kPi), 0) * out;
    summits[i].z = i == 0 ? 1 : random.between(0.42, 0.8);
  }
  std::vector<Ball> balls;
  for (uint32_t i = 0; i < kSummits; ++i) {
    const double radius = std::min(std::lerp(0.26, 0.34, towering) * (i == 0 ? 1.1 : 0.8),
                                   0.5 * height * summits[i].z);
    add_plume({summits[i].x - kLean * height / 2, summits[i].y, height * summits[i].z}, radius,
              finest, derive_seed(seed, i + 1), balls);
  }
  const double turn_rad = random.between(0, 2 * kPi);
  for (uint32_t i = 0; i < kPlumes; ++i) {
    const double out = 0.84 * std::sqrt((i + random.between(0.2, 1)) / kPlumes);
    Vec3 top =
        direction_from_angles(turn_rad + i * kGoldenAngleRad + random.between(-0.3, 0.3), 0) * out;
    // Weaker plumes crowd round the summits, and the rest make a skirt.
    top.z = 0.13 * std::sqrt(height);
    for (const Vec3& summit : summits) {
      const double apart = square(top.x - summit.x) + square(top.y - summit.y);
      top.z = std::max(top.z, 0.9 * height * summit.z * std::exp(-apart / square(0.5)));
    }
    top.z *= random.between(0.6, 1.1);
    const double radius = std::min(random.between(0.15, 0.27), 0.06 + 0.4 * top.z);
    add_plume(top, radius, finest, derive_seed(seed, i + kSummits + 1), balls);
  }
  fit_outline(height, balls);
  return balls;
}

}  // namespace welkin
