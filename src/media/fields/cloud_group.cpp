#include "media/fields/cloud_group.h"

#include "core/random.h"
#include "media/fields/budding.h"
#include "media/fields/lone_heap.h"

namespace welkin {
namespace {

constexpr double kGridRadii = 1.2;  // Half of the side of a heap's grid.
constexpr double kGridHeadroom = 0.2;
constexpr double kFinestBall = 0.094;  // In radii. Smaller lobes are buds.

// Tuned by eye against photographs of storms, as shares of the anvil's radius.
constexpr double kStormTowerRadius = 0.6;

bool is_storm(const LoneCloud& cloud) { return cloud.genus == HeapGenus::kCumulonimbus; }

/// Large clouds have larger billows, but not in proportion. They are finer than the buds.
double erosion_cell_m(const LoneCloud& cloud) {
  const double size_m = std::sqrt(cloud.width_m * std::min(cloud.width_m, 2 * cloud.height_m));
  return (cloud.genus == HeapGenus::kCumulus ? 0.85 : 0.55) *
         std::min({0.14 * size_m, 8.5 * std::pow(size_m, 0.47), 0.4 * cloud.height_m});
}

/// The radius and the height of the balls, which leave room for the erosion.
Vec2 heap_size_m(const LoneCloud& cloud) {
  const double eroded_m = 0.25 * erosion_cell_m(cloud);
  return {std::max(cloud.width_m / 2 * (is_storm(cloud) ? kStormTowerRadius : 1) - eroded_m, 0.0),
          cloud.height_m - 1.8 * eroded_m};
}

/// In radii. Any flatter or taller is had by stretching.
double grown_height(const LoneCloud& cloud) {
  const Vec2 size_m = heap_size_m(cloud);
  return std::clamp(size_m.y / size_m.x, 0.4, 3.2);
}

double smooth_step(double from, double to, double x) {
  const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

}  // namespace

std::shared_ptr<const DistanceTile> heap_of(const LoneCloud& cloud) {
  const bool is_small = cloud.genus == HeapGenus::kCumulus;
  const int side = is_small ? 64 : 128;
  const double voxel = 2 * kGridRadii / side;
  const double height = grown_height(cloud);
  std::vector<Budding> buds{{5.2, 2, derive_seed(cloud.seed, 5)},
                            {2.6, 2, derive_seed(cloud.seed, 6)}};
  if (is_small) buds = {{2.2, 2, derive_seed(cloud.seed, 6)}};
  const double swelling = (is_small ? 1 : 2.8) * voxel;
  std::vector<Ball> balls = grow_lone_heap(height, is_storm(cloud), kFinestBall, cloud.seed);
  for (Ball& ball : balls)
    ball = {ball.center_m + Vec3{kGridRadii, kGridRadii, 0}, ball.radius_m - swelling};
  return std::make_shared<DistanceTile>(
      bud({balls, 2 * kGridRadii, height + kGridHeadroom, side, 3 * side / 4}, buds));
}

GroupMember::GroupMember(const LoneCloud& of, std::shared_ptr<const DistanceTile> own_heap)
    : cloud(of),
      heap(std::move(own_heap)),
      cos_turn(static_cast<float>(std::cos(cloud.turn_rad))),
      sin_turn(static_cast<float>(std::sin(cloud.turn_rad))),
      cell_m(static_cast<float>(erosion_cell_m(cloud))) {
  // A cloud condenses, shoots up, stands, and then tears and evaporates where it is.
  const double grown = smooth_step(-0.12, 0.27, cloud.age);
  const Vec2 size_m = heap_size_m(cloud);
  const double margin_m = cell_m * (0.3 + 0.65 * cloud.detail);
  reach_m =
      static_cast<float>((is_storm(cloud) ? 1.12 * cloud.width_m / 2 : 1.03 * size_m.x) + margin_m);
  low_m = static_cast<float>(-0.45 * margin_m);
  high_m = static_cast<float>(cloud.height_m + margin_m);
  heap_x_m = static_cast<float>(is_storm(cloud) ? (kStormTowerRadius - 1) * cloud.width_m / 2 : 0);
  waning = static_cast<float>(
      std::max(0.5 * square(1 - grown), std::pow(std::max(cloud.age - 0.55, 0.0) / 0.45, 1.4)));

  const double voxel_m = size_m.x * std::lerp(0.7, 1, grown) * 2 * kGridRadii / heap->side;
  // The grid may have been made for other proportions.
  const double height = heap->level_voxels * (heap->levels - 1.0) * 2 * kGridRadii / heap->side;
  const double level_m =
      size_m.y * std::lerp(0.2, 1, grown) * height / (height - kGridHeadroom) / (heap->levels - 1);
  const auto set = [&](Trait trait, double value) { traits[trait] = static_cast<float>(value); };
  set(kPerCellM, 1 / cell_m);
  set(kPerVoxelM, 1 / voxel_m);
  set(kPerLevelM, 1 / level_m);
  set(kGridSide, heap->side);
  set(kGridLevels, heap->levels);
  set(kGridRowBytes, heap->row_bytes);
  set(kFlattening, std::min(level_m / (heap->level_voxels * voxel_m), 1.0));
  set(kDecay, 1.9 * smooth_step(0.4, 1, cloud.age) - 0.2);
  set(kInNoiseM, RandomSequence(cloud.seed, 2).between(0, 2000));
  set(kRadiusM, cloud.width_m / 2);
  set(kHeightM, cloud.height_m);
  set(kAnvil, is_storm(cloud) ? smooth_step(0.15, 0.5, cloud.age) : 0);
  set(kDensity, cloud.density);
}

CloudGroup::CloudGroup(std::vector<GroupMember> clouds, float period)
    : members(std::move(clouds)),
      box{{kFarM, kFarM, kFarM}, {-kFarM, -kFarM, -kFarM}},
      period_m(period),
      cells(size_t{kSide} * kSide) {
  for (const GroupMember& member : members) {
    const Vec3 foot_m = member.cloud.foot_m;
    const Box own{{foot_m.x - member.reach_m, foot_m.y - member.reach_m, foot_m.z + member.low_m},
                  {foot_m.x + member.reach_m, foot_m.y + member.reach_m, foot_m.z + member.high_m}};
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      box.low_m.*axis = std::min(box.low_m.*axis, own.low_m.*axis);
      box.high_m.*axis = std::max(box.high_m.*axis, own.high_m.*axis);
    }
  }
  if (period_m > 0) box = {{-period_m / 2, -period_m / 2, 0}, {period_m / 2, period_m / 2, 0}};
  cell_m =
      static_cast<float>(std::max(box.high_m.x - box.low_m.x, box.high_m.y - box.low_m.y) / kSide);
  for (size_t index = 0; index < members.size(); ++index) {
    const GroupMember& member = members[index];
    const Vec3 at = (member.cloud.foot_m - box.low_m) * (1.0 / cell_m);
    // One cell for what is promised, and half of its diagonal.
    const double reach = member.reach_m / cell_m + 1.71;
    for (auto y = static_cast<int>(std::floor(at.y - reach)); y <= at.y + reach; ++y) {
      for (auto x = static_cast<int>(std::floor(at.x - reach)); x <= at.x + reach; ++x) {
        const int column = (x + 4 * kSide) % kSide;
        const int row = (y + 4 * kSide) % kSide;
        if (std::hypot(x + 0.5 - at.x, y + 0.5 - at.y) > reach) continue;
        if (period_m == 0 && (column != x || row != y)) continue;
        cells[row * kSide + column][index / 64] |= uint64_t{1} << (index % 64);
      }
    }
  }
}

}  // namespace welkin
