#include "media/fields/lone_heap.h"

#include "core/random.h"

namespace welkin {
namespace {

// Tuned by eye against photographs of cumulus and congestus.
constexpr double kLean = 0.1;
constexpr double kThermalSpacing = 0.8;  // In radii of a plume, as is the next.
constexpr double kThermalWander = 0.48;

/// Each ball draws from its own sequence, so that none changes when others come or go.
void add_thermal(const Ball& ball, double finest, uint32_t seed, std::vector<Ball>& balls) {
  if (ball.center_m.z + 2 * ball.radius_m < 0) return;
  balls.push_back(ball);
  RandomSequence random(seed, 0);
  for (uint32_t bud = 0; bud < 7; ++bud) {
    const double radius =
        ball.radius_m * (bud < 3 ? random.between(0.42, 0.6) : random.between(0.22, 0.38));
    const double elevation_rad = std::asin(random.between(-0.25, 0.95));
    const Vec3 outward = direction_from_angles(random.between(0, 2 * kPi), elevation_rad);
    // The smallest sink into their parent before they are left out.
    const double out = ball.radius_m - 0.55 * radius - std::max(1.3 * finest - radius, 0.0) / 0.3;
    if (radius > finest)
      add_thermal({ball.center_m + outward * out, radius}, finest, derive_seed(seed, bud), balls);
  }
}

/// Thermals are counted from the top, so a plume grows by raising new ones through the base.
void add_plume(Vec3 top, double radius, double finest, uint32_t seed, std::vector<Ball>& balls) {
  RandomSequence random(seed, 0);
  Vec3 at = top - Vec3{0, 0, 1.3 * radius};
  for (uint32_t thermal = 0; at.z > -2.5 * radius; ++thermal) {
    const double own = radius * (thermal == 0 ? 1 : random.between(0.75, 1.3));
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
  constexpr double kFrailRadius = 0.1;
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
      // Erosion takes the smallest away.
      const double left = radius - std::max(kFrailRadius - ball.radius_m, 0.0);
      for (int side = 0; side < kSides; ++side)
        reach[side] = std::max(reach[side], risen * (dot(ball.center_m, sides[side]) + left));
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

struct Build {
  double spread;    ///< Of weaker updraughts from their parent, in their own radii.
  double taper;     ///< The power of their width with which their height falls.
  double steepest;  ///< The most height for each squared radius.
  double slimmest;  ///< The least radius of a plume for its height.
};

/// Seen from above. The centre's z is its share of the cloud's height.
using Updraught = Ball;

/// Weaker updraughts crowd round each one, and so on.
void add_updraught(const Updraught& own, int generation, const Build& build, uint32_t seed,
                   std::vector<Updraught>& all) {
  all.push_back(own);
  RandomSequence random(seed, 0);
  const uint32_t count = generation == 0 ? 5 : generation < 3 ? 2 : 0;
  const double turn_rad = random.between(0, 2 * kPi);
  for (uint32_t i = 0; i < count; ++i) {
    const double share = random.between(0.36, 0.76);
    const double apart = 0.75 + share * random.between(0.1, build.spread);
    const Vec3 way =
        direction_from_angles(turn_rad + 2 * kPi * (i + random.between(0, 0.7)) / count, 0);
    Vec3 center = own.center_m + way * (apart * own.radius_m);
    center.z *= random.between(0.6, 1.15) * std::pow(share, build.taper);
    add_updraught({center, share * own.radius_m}, generation + 1, build, derive_seed(seed, i), all);
  }
}

/// They span about -1 to 1.
std::vector<Updraught> lay_out_updraughts(const Build& build, uint32_t seed) {
  std::vector<Updraught> all;
  add_updraught({{0, 0, 1}, 1}, 0, build, seed, all);
  // New updraughts rise on one flank, so the tallest stands off the middle.
  const Vec3 flank = direction_from_angles(RandomSequence(seed, 4).between(0, 2 * kPi), 0);
  for (Updraught& each : all) {
    const double along = dot(each.center_m, flank);
    each.center_m = each.center_m + flank * (0.2 * std::abs(along));
  }
  Vec3 middle;
  double width = 0;
  for (const auto axis : {&Vec3::x, &Vec3::y}) {
    double low = 0;
    double high = 0;
    for (const Updraught& each : all) {
      low = std::min(low, each.center_m.*axis - each.radius_m);
      high = std::max(high, each.center_m.*axis + each.radius_m);
    }
    middle.*axis = (low + high) / 2;
    width += (high - low) / 2;
  }
  for (Updraught& each : all) {
    const Vec3 place = (each.center_m - middle) * (2 / width);
    each = {{place.x, place.y, each.center_m.z}, each.radius_m * 2 / width};
  }
  return all;
}

}  // namespace

std::vector<Ball> grow_lone_heap(double height, bool is_massive, double finest, uint32_t seed) {
  const double towering = std::clamp((height - 1) / 1.1, 0.0, 1.0);
  RandomSequence random(seed, 1);
  // From one tower on a skirt of small ones, to a crowd of nearly equal towers.
  const double taper = random.between(0.45, 1);
  const Build build =
      is_massive ? Build{1.3, taper, 13, 0.2}
                 : Build{std::lerp(1.1, 1.5, towering), taper, 8, std::lerp(0.3, 0.19, towering)};
  std::vector<Ball> balls;
  uint32_t plumes = 0;
  const auto add = [&](Vec3 top, double radius) {
    top.x -= kLean * top.z / 2;
    add_plume(top, std::clamp(radius, std::min(build.slimmest * top.z, 0.42), 0.03 + 0.45 * top.z),
              finest, derive_seed(~seed, ++plumes), balls);
  };
  for (const auto& [center, radius] : lay_out_updraughts(build, seed)) {
    // Dry air mixes into a narrow updraught and soon stops it.
    const double top = center.z == 1
                           ? height
                           : std::min(center.z * height, radius * (1.6 + build.steepest * radius));
    add({center.x, center.y, top}, 0.62 * radius);
    for (int flank = 0; flank < 3; ++flank) {
      const Vec3 aside = direction_from_angles(random.between(0, 2 * kPi), 0) * (0.7 * radius);
      add({center.x + aside.x, center.y + aside.y, top * random.between(0.5, 0.92)}, 0.42 * radius);
    }
  }
  fit_outline(height, balls);
  return balls;
}

}  // namespace welkin
