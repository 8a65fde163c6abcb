#include "media/fields/fall_streaks.h"

#include <vector>

#include "core/parallel.h"
#include "core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/fall_streaks.cpp"
#include <hwy/foreach_target.h>

#include "noise/tiling-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

// All is in texels, and was tuned by eye against photographs of cirrus uncinus.
constexpr double kStrandsPerTexel = 1.1;
constexpr double kStepsPerTexel = 0.6;
constexpr std::array kEddyWidths{11.0, 24.0, 55.0, 130.0};
constexpr float kEddiesInTail = 0.04F;  // Of those in the head. More made strands wobble together.
constexpr float kSublimation = 1.4F;    // E-foldings over the whole fall.
constexpr int kMostSteps = 512;

Vec3 any_direction(RandomSequence& random) {
  const double elevation_rad = std::asin(random.between(-1, 1));
  return direction_from_angles(random.between(0, 2 * kPi), elevation_rad);
}

/// A function on 0 to 1 that is smooth at small scales and wanders at large ones.
class Meander {
 public:
  Meander(RandomSequence& random, double turns, double height, double persistence) {
    for (Vec3& wave : waves_) {
      wave = {turns * random.between(0.8, 1.2), random.next(), height};
      turns *= 2.07;
      height *= persistence;
    }
  }

  [[nodiscard]] double at(double place) const {
    double sum = 0;
    for (const Vec3& wave : waves_) {
      const double turns = wave.x * place + wave.y;
      const double t = turns - std::floor(turns) - 0.5;
      sum += wave.z * t * (16 * std::abs(t) - 8);  // Nearly a sine.
    }
    return sum;
  }

 private:
  std::array<Vec3, 4> waves_;
};

/// Moves the air along one axis by a wave on the other two. Like a real flow it keeps volumes, so
/// a few in turn fold a sheet, and the folds show from below as curled threads.
struct Eddy {
  Eddy(RandomSequence& random, double width) {
    const Vec3 first = any_direction(random);
    const Vec3 way = normalize(cross(first, any_direction(random)));
    push = way * (0.21 * width * std::pow(width / 55, -0.15));
    crests = {first * (1 / width), cross(first, way) * (0.61 / width)};
    phases = {random.next(), random.next()};
  }

  [[nodiscard]] HWY_INLINE Float3 move(Float3 p, Float strength) const {
    return mul_add(splat(push),
                   parabolic_wave(dot(p, splat(crests[0])) + splat(phases.x)) * strength *
                       parabolic_wave(dot(p, splat(crests[1])) + splat(phases.y)),
                   p);
  }

  Vec3 push;
  std::array<Vec3, 2> crests;
  Vec2 phases;
};

/// The ice that falls from a line of cells in one head.
struct Curtain {
  Vec3 head;
  double radius;
  double length;
  double heading_rad;
  double hook;  ///< How far the ice moves aside before the wind takes it, over the length.
  double ice;
};

/// The points of one strand of a curtain.
struct Strand {
  Floats<kMostSteps> x, y, z, stirring, ice;
  int count = 0;
};

void splat_strand(const Curtain& curtain, Strand& strand, std::vector<float>& map) {
  constexpr uint32_t kWrap = kStreakMapSide - 1;
  const Float cosine = splat(std::cos(curtain.heading_rad));
  const Float sine = splat(std::sin(curtain.heading_rad));
  alignas(64) std::array<uint32_t, kMostSteps> texels;
  for (int i = 0; i < strand.count; i += kLanes) {
    const Float along = load(&strand.x[i]);
    const Float aside = load(&strand.y[i]);
    const Float x = mul_add(along, cosine, mul_add(aside, -sine, splat(curtain.head.x)));
    const Float y = mul_add(along, sine, mul_add(aside, cosine, splat(curtain.head.y)));
    store((to_uint(floor(y)) & kWrap) * uint32_t{kStreakMapSide} + (to_uint(floor(x)) & kWrap),
          &texels[i]);
    store(y - floor(y), &strand.y[i]);
  }
  // Along a strand the blur that follows is filter enough.
  for (int i = 0; i < strand.count; ++i) {
    const float beyond = strand.ice[i] * strand.y[i];
    map[texels[i]] += strand.ice[i] - beyond;
    map[(texels[i] + kStreakMapSide) & (kStreakMapSide * kStreakMapSide - 1U)] += beyond;
  }
}

void drop_curtain(const Curtain& curtain, RandomSequence& random, std::vector<float>& map) {
  const double radius = curtain.radius;
  const Vec3 line = direction_from_angles(random.between(0, 2 * kPi), 0) * (2 * radius);
  const std::array bends{Meander(random, 1, 0.25 * radius, 0.5),
                         Meander(random, 1, 0.25 * radius, 0.5),
                         Meander(random, 1, 0.3 * radius, 0.3)};
  const Meander reach(random, 1.5, 0.25, 0.6);
  const Meander wealth(random, 1.5, 0.4, 0.75);
  const Meander clots(random, 1, 0.4, 0.6);
  const Float fanning = splat(random.between(-0.5, 0.9));
  const Float turbulence = splat(random.between(0.6, 1.2));
  std::vector<Eddy> eddies;
  for (const double width : kEddyWidths) {
    for (int i = 0; i < 3; ++i) eddies.emplace_back(random, width * random.between(0.7, 1.4));
  }
  const int strands = static_cast<int>(2 * radius * kStrandsPerTexel) + 4;
  Strand strand;
  strand.count =
      std::min(static_cast<int>(curtain.length * kStepsPerTexel + 1.5 * radius), kMostSteps);
  const Float length = splat(curtain.length);
  for (int number = 0; number < strands; ++number) {
    const double u = (number + 0.5) / strands;
    const Float3 start =
        splat(line * (u - 0.5) + Vec3{bends[0].at(u), bends[1].at(u), bends[2].at(u)});
    const Float own_reach = splat(std::exp(reach.at(u)));
    const Float own_clots = splat(clots.at(u));
    const Float own_ice = splat(curtain.ice * std::sin(kPi * u) * std::exp(wealth.at(u)) * radius *
                                curtain.length / (strands * strand.count));
    const Float stagger = splat(std::fmod(number * 0.618, 1));
    for (int i = 0; i < strand.count; i += kLanes) {
      // Steps are shortest in the head, which the eddies draw out most.
      const Float step = (count_from(i) + stagger) * splat(1.0 / strand.count);
      const Float age = step * mul_add(step, 0.5F, 0.5F);
      const Float fall = age * own_reach;
      // Ice falls nearly straight at first, and then ever faster downwind: a hook, from below.
      store(mul_add(length, fall * fall / (fall + 0.15F), start.x), &strand.x[i]);
      store(mul_add(start.y, mul_add(fall, fanning, 1.0F),
                    length * splat(curtain.hook) * fall / (fall + 0.15F)),
            &strand.y[i]);
      store(mul_add(length * 0.15F, fall, start.z), &strand.z[i]);
      const Float radii = fall * splat(curtain.length / radius);
      const Float in_head = 1.0F / mul_add(radii, radii, 1.0F);
      store(turbulence * (in_head + kEddiesInTail), &strand.stirring[i]);
      const Float clot = mul_add(parabolic_wave(mul_add(radii, 0.23F, own_clots)), 0.35F, 1.0F);
      store(own_ice * clot * mul_add(in_head, 2.0F, 1.0F) * (step + 0.5F) * min(age * 25.0F, 1.0F) *
                (1.0F - age * age) / mul_add(age, kSublimation, 1.0F),
            &strand.ice[i]);
    }
    for (const Eddy& eddy : eddies) {
      for (int i = 0; i < strand.count; i += kLanes) {
        const Float3 p = eddy.move({load(&strand.x[i]), load(&strand.y[i]), load(&strand.z[i])},
                                   load(&strand.stirring[i]));
        store(p.x, &strand.x[i]);
        store(p.y, &strand.y[i]);
        store(p.z, &strand.z[i]);
      }
    }
    splat_strand(curtain, strand, map);
  }
}

/// Heads form in rows, along the crest of a wave. Some rows are tufts with hardly a tail.
std::vector<float> drop_ice(uint32_t seed) {
  constexpr int kRows = 12;
  RandomSequence day(seed, 0);
  const double hook = day.between(-0.18, 0.18);
  const double longest = day.between(400, 750);
  const double tufted = day.between(0.25, 0.6);
  std::vector<float> map(size_t{kStreakMapSide} * kStreakMapSide);
  for (int row = 0; row < kRows; ++row) {
    RandomSequence random(seed, row + 1);
    Vec3 head{random.next() * kStreakMapSide, random.next() * kStreakMapSide, 0};
    const Vec3 along = direction_from_angles(random.between(0, 2 * kPi), 0);
    const double heading_rad = random.between(-0.3, 0.3);
    const double size = random.between(0.35, 1);
    const bool is_tufted = random.next() < tufted;
    for (int i = 0; i < 6; ++i) {
      const Vec3 stray = any_direction(random);
      head = head + (along + stray) * (size * random.between(30, 110));
      const double radius = size * random.between(14, 64);
      const double length =
          is_tufted ? radius * random.between(1.5, 4) : size * longest * random.between(0.25, 1);
      const double own_hook = hook + random.between(-0.1, 0.1);
      const double ice = std::exp(random.between(-1.4, 1.1)) * (is_tufted ? 1.8 : 1);
      for (int part = 0; part < 3; ++part) {
        drop_curtain({head + any_direction(random) * (0.5 * radius),
                      radius * random.between(0.5, 1.1), length * random.between(0.5, 1.1),
                      heading_rad + random.between(-0.07, 0.07), own_hook, ice},
                     random, map);
      }
    }
  }
  return map;
}

using StreakRow = Floats<kStreakMapSide>;

/// One row under a tent filter, which falls to 0 just past `across` rows and `along` texels.
StreakRow blurred_row(const std::vector<float>& ice, int y, int across, int along) {
  constexpr int kMargin = 16;
  const auto weight = [](int offset, int reach) {
    return static_cast<float>(reach + 1 - std::abs(offset)) / static_cast<float>(square(reach + 1));
  };
  Floats<kStreakMapSide + 2 * kMargin> line{};
  for (int dy = -across; dy <= across; ++dy) {
    const float* row = &ice[size_t{kStreakMapSide} * ((y + dy + kStreakMapSide) % kStreakMapSide)];
    const Float share = weight(dy, across);
    for (int x = 0; x < kStreakMapSide; x += kLanes)
      store(mul_add(load(row + x), share, load(&line[kMargin + x])), &line[kMargin + x]);
  }
  std::copy_n(&line[kStreakMapSide], kMargin, line.begin());
  std::copy_n(&line[kMargin], kMargin, &line[kStreakMapSide + kMargin]);
  StreakRow blurred{};
  for (int dx = -along; dx <= along; ++dx) {
    const Float share = weight(dx, along);
    for (int x = 0; x < kStreakMapSide; x += kLanes)
      store(mul_add(load(&line[kMargin + x + dx]), share, load(&blurred[x])), &blurred[x]);
  }
  return blurred;
}

void set_streak_row(const std::vector<float>& ice, int y, NoiseMap& map) {
  // A strand is a row of dots until it is blurred along the wind.
  std::array rows{blurred_row(ice, y, 0, 2), blurred_row(ice, y, 14, 14)};
  for (StreakRow& row : rows) {
    for (int x = 0; x < kStreakMapSide; x += kLanes)
      store(safe_sqrt(load(&row[x]) / (load(&row[x]) + 22.0F)), &row[x]);
  }
  map.set_row(y, rows[0].data(), rows[1].data());
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(drop_ice);
HWY_EXPORT(set_streak_row);

NoiseMap drop_fall_streaks(uint32_t seed) {
  const std::vector<float> ice = HWY_DYNAMIC_DISPATCH(drop_ice)(seed);
  NoiseMap map(kStreakMapSide);
  parallel_for(kStreakMapSide, [&](int y) { HWY_DYNAMIC_DISPATCH(set_streak_row)(ice, y, map); });
  return map;
}

}  // namespace welkin
#endif
