#include "media/fields/fall_streaks.h"

#include <complex>
#include <utility>
#include <vector>

#include "core/parallel.h"
#include "core/random.h"

namespace welkin {
namespace {

constexpr unsigned kStreakWrap = kStreakMapSide - 1;

// Tuned by eye against photographs of cirrus uncinus. The first three are in a bundle's radii.
constexpr double kFanning = 1.6;  // Over the whole fall.
constexpr double kMeanderLength = 35;
constexpr double kMeanderWidth = 0.14;
constexpr double kSublimation = 1.5;  // E-foldings over the whole fall.
constexpr double kIcePerRadius = 0.0016;

/// A random walk that is smooth at small scales and wanders at large ones. Its deviation is
/// about 1.
class Meander {
 public:
  Meander(RandomSequence& random, double longest, double stride) {
    double per_length = 2 * kPi / longest;
    double height = 1;
    for (Wave& wave : waves_) {
      wave.turn = std::polar(1.0, stride * per_length * random.between(0.7, 1.3));
      wave.now = std::polar(height, random.between(0, 2 * kPi));
      per_length *= 2.1;
      height *= 0.52;
    }
  }

  /// Its value here. It then moves on by a stride.
  double next() {
    double sum = 0;
    for (Wave& wave : waves_) sum += std::exchange(wave.now, wave.now * wave.turn).imag();
    return sum;
  }

 private:
  struct Wave {
    std::complex<double> now, turn;
  };
  std::array<Wave, 4> waves_;
};

/// A texel's offset from a head and the ice there, at each step of its fall.
using Trail = std::vector<Vec3>;

/// The ice of one head, in bundles that split into finer ones, each on a course of its own.
class Head {
 public:
  Head(RandomSequence& random, std::vector<float>& ice) : random_(random), ice_(ice) {}

  void add_bundle(const Trail& parent, double radius, int splits) {
    const Vec3 aside = direction_from_angles(random_.between(0, 2 * kPi), 0);
    const Vec3 offset = aside * (radius * std::sqrt(random_.next()));
    const double weight = std::exp(random_.between(-0.8, 0.6));
    const auto length =
        static_cast<size_t>(static_cast<double>(parent.size()) * random_.between(0.55, 1));
    const double fan = random_.between(-1, 1) * kFanning * radius;
    // The meanders are smooth over a few steps.
    constexpr size_t kStride = 4;
    Meander course(random_, kMeanderLength * radius + 25, kStride);
    Meander clots(random_, 14 * radius + 20, kStride);
    Trail trail(length);
    Vec2 next{course.next(), clots.next()};
    Vec2 last;
    for (size_t i = 0; i < length; ++i) {
      if (i % kStride == 0) last = std::exchange(next, {course.next(), clots.next()});
      const double t = static_cast<double>(i % kStride) / kStride;
      const double age = static_cast<double>(i) / static_cast<double>(length);
      const double stray = kMeanderWidth * radius * (last.x + (next.x - last.x) * t);
      const double clot = std::max(1 + 0.35 * (last.y + (next.y - last.y) * t), 0.0);
      trail[i] = {parent[i].x + offset.x, parent[i].y + offset.y + fan * age + stray,
                  parent[i].z * weight * clot * (1 - square(square(age)))};
    }
    if (splits == 0) {
      for (const Vec3& point : trail) splat(point);
      return;
    }
    for (int i = 0; i < 5; ++i) add_bundle(trail, radius * random_.between(0.3, 0.55), splits - 1);
  }

 private:
  void splat(Vec3 point) {
    const double x = point.x + 4 * kStreakMapSide;
    const double y = point.y + 4 * kStreakMapSide;
    const auto column = static_cast<unsigned>(x);
    const auto row = static_cast<unsigned>(y);
    for (unsigned i = 0; i < 2; ++i) {
      float* line = &ice_[size_t{(row + i) & kStreakWrap} * kStreakMapSide];
      const double share = point.z * (i == 0 ? 1 - (y - row) : y - row);
      line[column & kStreakWrap] += static_cast<float>(share * (1 - (x - column)));
      line[(column + 1) & kStreakWrap] += static_cast<float>(share * (x - column));
    }
  }

  RandomSequence& random_;
  std::vector<float>& ice_;
};

/// Ice falls nearly straight at first, and then ever faster downwind: a hook, seen from below.
Trail fall_from(Vec3 head, double steps, double heading_rad, double hook_rad, double ice) {
  Trail trail;
  for (int i = 0; i < steps; ++i) {
    const double age = i / steps;
    const double angle_rad = heading_rad + hook_rad * std::exp(-7 * age);
    head =
        head + Vec3{std::cos(angle_rad), std::sin(angle_rad), 0} * std::min(0.35 + 4 * age, 1.25);
    trail.push_back(
        {head.x, head.y, ice * std::min(i / 14.0, 1.0) * std::exp(-kSublimation * age)});
  }
  return trail;
}

/// A tent filter along rows, twice a box, which it writes out as columns.
std::vector<float> blur_and_transpose(const std::vector<float>& from, unsigned reach) {
  std::vector<float> to(from.size());
  constexpr int kRowsEach = 16;
  parallel_for(kStreakMapSide / kRowsEach, [&](int task) {
    std::vector<float> rows(from.begin() + ptrdiff_t{task} * kRowsEach * kStreakMapSide,
                            from.begin() + ptrdiff_t{task + 1} * kRowsEach * kStreakMapSide);
    std::vector<float> line(kStreakMapSide);
    for (int pass = 0; pass < 2 * kRowsEach; ++pass) {
      float* row = &rows[static_cast<size_t>(pass / 2) * kStreakMapSide];
      std::copy_n(row, kStreakMapSide, line.begin());
      float sum = 0;
      for (unsigned x = 0; x <= 2 * reach; ++x) sum += line[(x - reach) & kStreakWrap];
      for (unsigned x = 0; x < kStreakMapSide; ++x) {
        row[x] = std::max(sum, 0.0F) / static_cast<float>(2 * reach + 1);
        sum += line[(x + reach + 1) & kStreakWrap] - line[(x - reach) & kStreakWrap];
      }
    }
    for (size_t x = 0; x < kStreakMapSide; ++x) {
      for (size_t y = 0; y < kRowsEach; ++y)
        to[x * kStreakMapSide + task * kRowsEach + y] = rows[y * kStreakMapSide + x];
    }
  });
  return to;
}

}  // namespace

NoiseMap drop_fall_streaks(uint32_t seed) {
  constexpr int kGroups = 28;
  RandomSequence day(seed, 0);
  const double hook_rad = day.between(-1.6, 1.6);
  const double longest = day.between(500, 1000);
  std::vector<float> ice(size_t{kStreakMapSide} * kStreakMapSide);
  for (int group = 0; group < kGroups; ++group) {
    // Heads form in rows, along the crest of a wave.
    RandomSequence random(seed, group + 1);
    Vec3 head{random.next() * kStreakMapSide, random.next() * kStreakMapSide, 0};
    const Vec3 along = direction_from_angles(random.between(0, 2 * kPi), 0);
    const double heading_rad = random.between(-0.35, 0.35);
    const double size = random.between(0.35, 1);
    for (int i = 0; i < 6; ++i) {
      const Vec3 stray = direction_from_angles(random.between(0, 2 * kPi), 0);
      head = head + (along + stray * 0.7) * (size * random.between(30, 130));
      const double radius = size * random.between(25, 110);
      const double steps = size * longest * random.between(0.35, 1.2);
      const double own_hook_rad = hook_rad + random.between(-0.8, 0.8);
      const Trail trail = fall_from(head, steps, heading_rad + random.between(-0.12, 0.12),
                                    own_hook_rad, radius * kIcePerRadius);
      Head(random, ice).add_bundle(trail, radius, 3);
    }
  }
  const std::vector<float> blurred = blur_and_transpose(blur_and_transpose(ice, 9), 9);
  NoiseMap map(kStreakMapSide);
  parallel_for(kStreakMapSide, [&](int y) {
    std::array<float, kStreakMapSide> sharp, soft;
    const auto code = [](float depth) { return std::sqrt(depth / (1 + depth)); };
    for (size_t x = 0; x < kStreakMapSide; ++x) {
      sharp[x] = code(ice[size_t{kStreakMapSide} * y + x]);
      soft[x] = code(blurred[size_t{kStreakMapSide} * y + x]);
    }
    map.set_row(y, sharp.data(), soft.data());
  });
  return map;
}

}  // namespace welkin
