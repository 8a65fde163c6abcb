#include "media/fields/heaps.h"

#include <array>
#include <span>
#include <utility>

#include "core/random.h"

namespace welkin {
namespace {

// Tuned so that outlines from above have the fractal dimension that satellites measure.
constexpr double kLeastSatellite = 0.3;  // As a share of its parent's radius.
constexpr double kMostSatellite = 0.72;
constexpr double kSatelliteSpread = 1.2;  // In its own radii.

Vec3 level_direction(RandomSequence& random) {
  return direction_from_angles(random.between(0, 2 * kPi), 0);
}

/// One cloud: a ragged cluster of updraughts that condense at one level.
class HeapGrower {
 public:
  HeapGrower(const HeapStyle& style, RandomSequence& random, std::vector<Ball>& balls)
      : style_(style), random_(random), balls_(balls) {}

  /// Weaker updraughts crowd round each one, most of all along the wind.
  void add_updraught(Vec3 foot_m, double radius_m, double height_m, bool is_main = true) {
    // Dry air mixes into a narrow updraught and soon stops it.
    const double steepest = std::min(0.75 + radius_m / (3.6 * style_.smallest_m), 3.4);
    height_m =
        std::min({height_m, steepest * radius_m, style_.tallest_m * random_.between(0.8, 1)});
    height_m > 1.1 * radius_m ? add_turret(foot_m, radius_m, height_m)
                              : add_cushion(foot_m, radius_m, height_m);
    for (int i = 0; i < 3; ++i) {
      const double share = random_.between(kLeastSatellite, kMostSatellite);
      const double apart_m = radius_m * (0.75 + share * random_.between(0, kSatelliteSpread));
      const Vec3 way = level_direction(random_);
      const double vigour = random_.between(0.65, 1.15) * std::pow(share, 0.75);
      // Even the smallest cloud has some, or it would be a ball.
      if (share * radius_m < (is_main ? 0.5 : 1) * style_.smallest_m) continue;
      add_updraught(foot_m + Vec3{1.25 * way.x, 0.85 * way.y, 0} * apart_m, share * radius_m,
                    vigour * height_m, false);
    }
  }

 private:
  /// A core, and smaller balls that bud from its top and sides. A large ball is mostly buds.
  void add_budding(Ball ball) {
    ball.center_m.z = std::min(ball.center_m.z, style_.tallest_m - 1.2 * ball.radius_m);
    const double size = std::clamp(ball.radius_m / style_.smallest_bud_m / 1.5 - 1, 0.0, 1.0);
    const double core_m = ball.radius_m * (1 - 0.3 * size);
    balls_.push_back({ball.center_m, core_m});
    const int buds = 4 + static_cast<int>(2 * size);
    const double turn_rad = random_.between(0, 2 * kPi);
    for (int bud = 0; bud < buds; ++bud) {
      const double radius_m = ball.radius_m * (bud % 3 == 0 ? random_.between(0.45, 0.62)
                                                            : random_.between(0.22, 0.42));
      const double elevation_rad = std::asin(std::lerp(-0.3, 0.98, (bud + random_.next()) / buds));
      const Vec3 outward = direction_from_angles(
          turn_rad + bud * kGoldenAngleRad + random_.between(-0.5, 0.5), elevation_rad);
      // Buds that stand further out make spikes.
      const double out_m = core_m + radius_m * random_.between(-0.55, -0.2);
      if (radius_m >= style_.smallest_bud_m)
        add_budding({ball.center_m + outward * out_m, radius_m});
    }
  }

  /// Wider than tall: balls side by side, lower toward the rim.
  void add_cushion(Vec3 foot_m, double radius_m, double height_m) {
    const double ball_m = std::clamp(0.8 * height_m, 0.3 * radius_m, radius_m);
    const int count = static_cast<int>(1.7 * square(radius_m / ball_m));
    const double turn_rad = random_.between(0, 2 * kPi);
    for (int i = 0; i < count; ++i) {
      const double out = std::sqrt((i + 0.5 * random_.next()) / count);
      const double top_m = height_m * (1 - 0.4 * out * out) * random_.between(0.7, 1.15);
      const double own_m = ball_m * random_.between(0.8, 1.1);
      add_budding({foot_m +
                       direction_from_angles(turn_rad + i * kGoldenAngleRad, 0) *
                           (out * (radius_m - 0.5 * ball_m)) +
                       Vec3{0, 0, top_m - 1.1 * own_m},
                   own_m});
    }
  }

  /// Thermals that follow one another up, each to its own height.
  void add_turret(Vec3 foot_m, double radius_m, double height_m) {
    add_cushion(foot_m, radius_m, 0.8 * radius_m);
    for (int thermal = 0; thermal < 5; ++thermal) {
      const double top_m = height_m * (thermal == 0 ? 1 : random_.between(0.35, 0.9));
      double ball_m = radius_m * (thermal == 0 ? 0.76 : random_.between(0.42, 0.64));
      Vec3 at_m =
          foot_m + level_direction(random_) *
                       (thermal == 0 ? 0.1 * radius_m : (1.25 - 0.8 * top_m / height_m) * radius_m);
      for (at_m.z = 0.7 * ball_m;
           at_m.z + 0.8 * ball_m < top_m && ball_m > style_.smallest_bud_m;) {
        add_budding({at_m, ball_m});
        at_m = at_m + (Vec3{0, 0, 0.85} + level_direction(random_) * 0.38) * ball_m;
        ball_m *= random_.between(0.85, 1.06);
      }
    }
  }

  const HeapStyle& style_;
  RandomSequence& random_;
  std::vector<Ball>& balls_;
};

/// Where the air converges on this day: in clusters, and in streets along the wind.
class Convergence {
 public:
  explicit Convergence(uint32_t seed) {
    RandomSequence random(~seed, 0);
    for (Swell& swell : swells_) {
      const Vec3 way = level_direction(random);
      const Vec3 crests = way * random.between(1.5, 6);
      swell = {{std::round(crests.x), std::round(crests.y), 0}, random.next(), 0.4};
    }
    swells_[0].crests = {0, std::round(random.between(6, 10)), 0};
    swells_[0].height = random.between(0, 1.3);
  }

  /// On the unit square. Its deviation is about 1.
  [[nodiscard]] double at(Vec3 point) const {
    double sum = 0;
    for (const Swell& swell : swells_)
      sum += swell.height * std::sin(2 * kPi * (dot(point, swell.crests) + swell.phase));
    return sum;
  }

 private:
  struct Swell {
    Vec3 crests;
    double phase;
    double height;
  };
  std::array<Swell, 10> swells_{};
};

/// What the clouds so far hide of the square.
class Shade {
 public:
  explicit Shade(double side_m) : per_m_(kSide / side_m), hidden_(size_t{kSide} * kSide) {}

  [[nodiscard]] double cover() const { return static_cast<double>(total_) / (kSide * kSide); }

  [[nodiscard]] bool hides(Vec3 point_m) const {
    return hidden_[static_cast<int>(point_m.y * per_m_) * kSide +
                   static_cast<int>(point_m.x * per_m_)];
  }

  void add(const Ball& ball) {
    const Vec3 c = ball.center_m * per_m_;
    const double radius = safe_sqrt(square(ball.radius_m * per_m_) - square(std::min(c.z, 0.0)));
    for (auto y = static_cast<int>(std::ceil(c.y - radius)); y <= c.y + radius; ++y) {
      const double half = safe_sqrt(square(radius) - square(y - c.y));
      for (auto x = static_cast<int>(std::ceil(c.x - half)); x <= c.x + half; ++x) {
        hide((x + kSide) % kSide, (y + kSide) % kSide);
      }
    }
  }

 private:
  static constexpr int kSide = 512;

  void hide(int x, int y) {
    if (hidden_[y * kSide + x]) return;
    hidden_[y * kSide + x] = true;

    ++total_;
  }

  double per_m_;
  std::vector<bool> hidden_;

  int total_ = 0;
};

}  // namespace

std::vector<Ball> grow_heaps(const HeapStyle& style, uint32_t seed) {
  // The number of clouds falls with a power of their size (Zhao and Di Girolamo 2007).
  constexpr double kPower = -1.2;
  constexpr int kMostHeaps = 40000;
  constexpr double kDensestPacking = 0.93;  // Swelling closes the rest.
  // A cloud grows while the cover rises by this much, and this share of what it was at its birth.
  constexpr double kLeastYouth = 0.05;
  constexpr double kYouthShare = 0.2;
  // On average a cloud that is growing has 0.3 of its area.
  const double last_birth = (style.cover + 0.7 * kLeastYouth) / (1 - 0.7 * kYouthShare);
  const double core_share =
      0.4 + 0.2 * style.aspect;  // Of a cloud's radius, in its main updraught.
  const Convergence convergence(seed);
  std::vector<Ball> balls;
  Shade shade(style.side_m);
  for (int i = 0; i < kMostHeaps && shade.cover() < std::min(last_birth, kDensestPacking); ++i) {
    RandomSequence random(seed, i);
    const double radius_m = std::pow(random.between(std::pow(style.smallest_m, kPower),
                                                    std::pow(core_share * style.largest_m, kPower)),
                                     1 / kPower);
    Vec3 place_m;
    double best = -1e9;
    for (int trial = 0; trial < 3; ++trial) {
      const Vec3 point{random.next(), random.next(), 0};
      const double score = convergence.at(point) + random.between(0, 2) -
                           (shade.hides(point * style.side_m) ? 2 : 0);
      if (score > std::exchange(best, std::max(best, score))) place_m = point * style.side_m;
    }
    // Most clouds are flat, and a few of the large ones shoot up.
    const double size = radius_m / (core_share * style.largest_m);
    const double vigour = std::lerp(0.6, style.aspect * 3.2,
                                    std::sqrt(size) * std::pow(random.next(), 1.6 / style.aspect));
    // A large cloud takes longer, or its edge would race across the sky.
    const double span = (kLeastYouth + kYouthShare * shade.cover()) * (0.8 + 0.7 * size);
    const double youth = std::max(1 - (last_birth - shade.cover()) / span, 0.0);
    const size_t first = balls.size();
    HeapGrower(style, random, balls)
        .add_updraught(place_m, radius_m, std::max(vigour * radius_m, 1.5 * style.smallest_m));
    // Erosion finds cloud well outside a surface, so a young one is sunk as well as small.
    const double sunk_m = style.unborn_m * (0.2 * square(youth) + 0.8 * std::pow(youth, 14));
    for (Ball& ball : std::span(balls).subspan(first)) {
      shade.add(ball);
      ball = {place_m + (ball.center_m - place_m) * (1 - youth),
              ball.radius_m * (1 - youth) - sunk_m};
    }
  }
  return balls;
}

}  // namespace welkin
