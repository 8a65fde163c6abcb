#include "media/fields/lone_heap.h"

#include "core/random.h"

namespace welkin {
namespace {

// Tuned by eye against photographs of cumulus and congestus.
constexpr int kSummits = 5;
constexpr int kScraps = 18;
constexpr double kLean = 0.1;
constexpr double kThermalSpacing = 0.8;  // In radii of a plume, as is the next.
constexpr double kThermalWander = 0.48;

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
    const double own = radius * (thermal == 0 ? 1 : random.between(0.65, 1.2));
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
  constexpr int kSides = 8;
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
  const double towering = std::clamp((height - 1) / 1.1, 0.0, 1.0);
  const double turn_rad = random.between(0, 2 * kPi);
  std::vector<Ball> balls;
  uint32_t plumes = 0;
  const auto add = [&](Vec3 top, double radius) {
    top.x -= kLean * height / 2;
    add_plume(top, std::min(radius, 0.04 + 0.42 * top.z), finest, derive_seed(seed, ++plumes),
              balls);
  };
  // A few strong updraughts, each with weaker ones crowding round it, and saddles between them.
  for (int summit = 0; summit < kSummits; ++summit) {
    const double strength = summit == 0 ? 1 : random.between(0.3, 0.62) + 0.3 / summit;
    const double out = summit == 0 ? random.between(0.15, 0.35) : 0.85 - 0.45 * strength;
    const double way_rad = turn_rad + 2 * kPi * (summit + random.between(-0.25, 0.25)) / kSummits;
    const Vec3 foot = direction_from_angles(way_rad, 0) * out;
    const double radius = std::lerp(0.36, 0.33, towering) * std::pow(strength, 0.6);
    add(foot + Vec3{0, 0, height * strength}, radius);
    for (int flank = 0; flank < (summit == 0 ? 6 : 3); ++flank) {
      const Vec3 way = direction_from_angles(random.between(0, 2 * kPi), 0);
      const double share = random.between(0.4, 0.9);
      add(foot + way * (radius * (1.9 - 1.15 * share)) + Vec3{0, 0, height * strength * share},
          radius * random.between(0.5, 0.85));
    }
  }
  // Low lumps and scraps make the rim ragged.
  for (int i = 0; i < kScraps; ++i) {
    const Vec3 way = direction_from_angles(turn_rad + i * kGoldenAngleRad, 0);
    const double out = random.between(0.55, 0.97);
    const double size = (1.15 - out) * random.between(0.25, 0.75);
    const double lift = std::min(height, 1.0) * 0.22 * std::pow(random.next(), 3);
    const double radius = std::min(0.5 * size, 0.25 * height);
    add_thermal({way * out + Vec3{0, 0, 0.55 * radius + lift}, radius}, finest,
                derive_seed(seed, ++plumes), balls);
  }
  fit_outline(height, balls);
  return balls;
}

}  // namespace welkin
