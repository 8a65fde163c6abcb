// Placed clouds, and fields of storms. A point is sampled once for each cloud that may hold it.
#include "core/parallel.h"
#include "core/random.h"
#include "media/fields/anvil.h"
#include "media/fields/cover_fit.h"
#include "media/fields/field_data.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/group_field.cpp"
#include <hwy/foreach_target.h>

#include "media/fields/heap_body-inl.h"
#include "media/fields/union-inl.h"
#include "noise/fractal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Clouds of all sizes share a batch, each magnified until its erosion has cells of this size.
constexpr float kMagnifiedCellM = 250;
constexpr float kMagnifiedSagM = 0.3F * kMagnifiedCellM;

/// Pairs of a point and a cloud. Lengths are magnified, but for those of the anvils.
class GroupSampler {
 public:
  GroupSampler(const GroupField& field, const FieldPoints& points, FieldValues& values)
      : field_(field), points_(points), values_(values) {}

  void run() {
    const CloudGroup& group = *field_.group;
    const auto west_m = static_cast<float>(group.box.low_m.x);
    const auto south_m = static_cast<float>(group.box.low_m.y);
    const float per_cell_m = 1 / group.cell_m;
    const auto wrapped = [&](float x_m) {
      return group.period_m > 0 ? x_m - group.period_m * std::rint(x_m / group.period_m) : x_m;
    };
    const auto cell_of = [&](float from_edge_m) {
      return static_cast<int>(std::clamp(from_edge_m * per_cell_m, 0.0F, CloudGroup::kSide - 1.0F));
    };
    values_.inside.fill(-50);
    values_.peak.fill(0.3F);
    values_.majorant.fill(0);
    values_.step_m.fill(group.cell_m);
    values_.majorant_m.fill(group.cell_m);
    for (int i = 0; i < points_.count; ++i) {
      const float x_m = wrapped(points_.x[i]);
      const float y_m = wrapped(points_.y[i]);
      for (const CloudGroup::Entry& entry :
           group.cells[cell_of(y_m - south_m) * CloudGroup::kSide + cell_of(x_m - west_m)])
        consider(i, x_m - entry.x_m, y_m - entry.y_m, group.members[entry.member]);
    }
    flush();
  }

 private:
  void consider(int i, float east_m, float north_m, const GroupMember& member) {
    const float surplus = points_.surplus != nullptr ? (*points_.surplus)[i] : 0;
    const float absence = 1 - (field_.fullness + 2 * surplus - member.rank) * (1 / kRankSpread);
    if (absence >= 1) return;
    const float z_m = points_.z[i];
    const float outside_m =
        std::max({std::sqrt(east_m * east_m + north_m * north_m) - member.reach_m,
                  member.low_m - z_m, z_m - member.high_m});
    if (outside_m > points_.blur_m) {
      values_.step_m[i] = std::min(values_.step_m[i], outside_m + 0.1F * member.cell_m);
      values_.majorant_m[i] = std::min(values_.majorant_m[i], outside_m);
      return;
    }
    add(i, east_m * member.cos_turn + north_m * member.sin_turn - member.heap_x_m,
        north_m * member.cos_turn - east_m * member.sin_turn,
        z_m - static_cast<float>(member.cloud.foot_m.z), std::max(absence, member.waning), member);
    if (pairs_.count == kBatchSize) flush();
  }

  /// The point is in the cloud's own axes.
  void add(int point, float x_m, float y_m, float z_m, float waning, const GroupMember& member) {
    const int n = pairs_.count++;
    const DistanceTile& heap = *member.heap;
    const float zoom = kMagnifiedCellM / member.cell_m;
    const float height_m = z_m - 0.1F * member.cell_m;
    const float middle = 0.5F * static_cast<float>(heap.side);
    const float x = x_m / member.voxel_m + middle;
    const float y = y_m / member.voxel_m + middle;
    const float z = height_m / member.level_m;
    const float own_x = std::clamp(x, 0.0F, 2 * middle - 1);
    const float own_y = std::clamp(y, 0.0F, 2 * middle - 1);
    const float own_z = std::clamp(z, 0.0F, static_cast<float>(heap.levels) - 1.001F);
    heap.fetch(own_x, own_y, own_z, n, cells_);
    beyond_voxels_[n] =
        std::max({std::abs(x - own_x), std::abs(y - own_y), (z - own_z) * heap.level_voxels});
    point_of_[n] = point;
    zoom_[n] = zoom;
    voxel_m_[n] = member.voxel_m * zoom;
    flattening_[n] = std::min(member.level_m / (heap.level_voxels * member.voxel_m), 1.0F);
    height_m_[n] = height_m * zoom;
    decay_[n] = member.decay;
    waning_[n] = waning;
    pairs_.set(n, Vec3{x_m, y_m, z_m} * zoom + member.in_noise_m);
    pairs_.footprint_m[n] = points_.footprint_m[point] * zoom;

    const auto tall_m = static_cast<float>(member.cloud.height_m);
    const auto radius_m = static_cast<float>(member.cloud.width_m / 2);
    anvils_.place.set(n, {x_m / radius_m, y_m / radius_m, z_m / tall_m});
    anvils_.radius_m[n] = radius_m;
    anvils_.height_m[n] = tall_m;
    anvils_.spread[n] = member.anvil;
    anvils_.peak[n] = static_cast<float>(member.cloud.density);
    anvils_.in_noise[n] = static_cast<float>(member.in_noise_m.x);
    has_anvils_ |= member.anvil > 0;
  }

  void shape_bodies(const Erosion& erosion, Body& body, FieldValues& own) {
    // Tuned by eye, so that some sides are hard and others torn, and old clouds end as rags.
    constexpr float kVigourCells = 3.5F;
    constexpr float kVigourDecay = 1.1F;
    constexpr float kLowDecay = 0.7F;
    constexpr float kWaningCells = 1.6F;
    cells_.blend(pairs_.count, body.distance_m);
    for (int i = 0; i < pairs_.count; i += kLanes) {
      const Float3 p = load(pairs_, i);
      const Float3 vigour = bozo_vector<Domain::kPlane>(
          Float3{mul_add(p.z, 0.5F, p.x), mul_add(p.z, 0.4F, p.y), 0.0F} *
              (1 / (kVigourCells * kMagnifiedCellM)),
          1);
      const Float waning = load(&waning_[i]);
      const Float heap_m = mul_add(
          load(&body.distance_m[i]) + load(&beyond_voxels_[i]), load(&voxel_m_[i]),
          waning * saturate(mul_add(vigour.z, 1.5F, 0.6F)) * (kWaningCells * kMagnifiedCellM));
      const Float lowness = saturate(mul_add(load(&anvils_.place.z[i]), -2.5F, 1.0F));
      const HeapPoint point{heap_m, mul_add(vigour.x, -0.45F * kMagnifiedSagM, load(&height_m_[i])),
                            mul_add(vigour.y, kVigourDecay,
                                    max(mul_add(lowness, kLowDecay, load(&decay_[i])),
                                        mul_add(waning, 2.0F, -0.25F))),
                            min(kCondensingM, load(&anvils_.height_m[i]) * 0.5F) * load(&zoom_[i])};
      const Float left = 1.0F - waning;
      store(shape_heap(point, erosion, kMagnifiedSagM, i, body) * load(&anvils_.peak[i]) * left *
                left,
            &own.peak[i]);
      // Ice outlasts the tower.
      store(load(&anvils_.peak[i]) * left, &anvils_.peak[i]);
      store(load(&body.gap_m[i]) * load(&flattening_[i]), &body.gap_m[i]);
      store(0.0F, &own.majorant[i]);
      store((heap_m - 1.15F * erosion.reach_m() - waning * (kWaningCells * kMagnifiedCellM)) *
                load(&flattening_[i]) * 0.6F,
            &own.majorant_m[i]);
    }
  }

  void flush() {
    const int count = pairs_.count;
    if (count == 0) return;
    // Spare lanes repeat the last pair, so that they hold nothing that could trap or stray.
    const int padded = divide_up(count, kLanes) * kLanes;
    for (FloatBatch* part : {&pairs_.x,
                             &pairs_.y,
                             &pairs_.z,
                             &pairs_.footprint_m,
                             &zoom_,
                             &voxel_m_,
                             &flattening_,
                             &beyond_voxels_,
                             &height_m_,
                             &decay_,
                             &waning_,
                             &cells_.fractions.x,
                             &cells_.fractions.y,
                             &cells_.fractions.z,
                             &anvils_.place.x,
                             &anvils_.place.y,
                             &anvils_.place.z,
                             &anvils_.radius_m,
                             &anvils_.height_m,
                             &anvils_.spread,
                             &anvils_.peak,
                             &anvils_.in_noise})
      std::fill(part->begin() + count, part->begin() + padded, (*part)[count - 1]);
    const Erosion erosion{*field_.noise,        kMagnifiedCellM,      field_.detail, 0,
                          field_.moment.time_s, Erosion::kRimDensity, &zoom_};
    pairs_.blur_m = points_.blur_m;
    Body body;
    FieldValues own;
    shape_bodies(erosion, body, own);
    erosion.carve(pairs_, body, own);
    for (int i = 0; i < count; i += kLanes) {
      store(load(&own.step_m[i]) / load(&zoom_[i]), &own.step_m[i]);
      store(load(&own.majorant_m[i]) / load(&zoom_[i]), &own.majorant_m[i]);
    }
    if (std::exchange(has_anvils_, false)) add_anvils(*field_.noise, anvils_, count, own);
    for (int n = 0; n < count; ++n) {
      const int i = point_of_[n];
      unite_at(own.inside[n], own.peak[n], i, values_);
      values_.step_m[i] = std::min(values_.step_m[i], own.step_m[n]);
      values_.majorant_m[i] = std::min(values_.majorant_m[i], own.majorant_m[n]);
    }
    pairs_.count = 0;
  }

  const GroupField& field_;
  const FieldPoints& points_;
  FieldValues& values_;
  FieldPoints pairs_;
  std::array<int, kBatchSize> point_of_;
  TileCells cells_;
  FloatBatch zoom_, voxel_m_, flattening_, beyond_voxels_, height_m_, decay_, waning_;
  AnvilPoints anvils_;
  bool has_anvils_ = false;
};

void sample_group(const GroupField& field, const FieldPoints& points, FieldValues& values) {
  GroupSampler(field, points, values).run();
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sample_group);

namespace {

Field group_field(GroupField field) {
  return [field = std::move(field)](const FieldPoints& points, FieldValues& values) {
    HWY_DYNAMIC_DISPATCH(sample_group)(field, points, values);
  };
}

constexpr int kStormsAcross = 20;
constexpr double kStormSpacing = 0.55;  // In scales. Anvils that close can hide all the ground.

/// A few towers serve for all, turned and stretched.
std::vector<GroupMember> scatter_storms(const LayerExtent& layer) {
  constexpr uint32_t kTowers = 4;
  constexpr double kUsualHeight = 0.5;
  std::array<std::shared_ptr<const DistanceTile>, kTowers> towers;
  parallel_for(kTowers, [&](int i) {
    towers[i] = heap_of({.genus = HeapGenus::kCumulonimbus,
                         .seed = derive_seed(layer.seed, i),
                         .width_m = 20e3,
                         .height_m = 20e3 * kUsualHeight});
  });
  std::vector<GroupMember> storms;
  for (uint32_t i = 0; i < kStormsAcross * kStormsAcross; ++i) {
    RandomSequence random(layer.seed, 10 + i);
    const auto along = [&](uint32_t cell) {
      return (cell + random.between(0.1, 0.9) - kStormsAcross / 2.0) * kStormSpacing;
    };
    const Vec3 place{along(i % kStormsAcross), along(i / kStormsAcross), 0};
    const double size = random.next();
    const LoneCloud storm{.genus = HeapGenus::kCumulonimbus,
                          .seed = derive_seed(layer.seed, kTowers + i),
                          .foot_m = place * layer.scale_m + Vec3{0, 0, 0.01 * layer.thickness_m},
                          .width_m = layer.scale_m * std::lerp(0.7, 1, size),
                          .height_m = layer.thickness_m * std::lerp(0.72, 0.96, size),
                          .turn_rad = random.between(-0.6, 0.6),
                          .age = 0.6 - 0.45 * square(random.next()),
                          .detail = layer.detail};
    // The storm over the origin comes last, since from under it the others cannot be seen.
    const double lateness = std::max(random.next(), 1.25 - length(place));
    storms.emplace_back(storm, towers[derive_seed(layer.seed, i) % kTowers]).rank =
        static_cast<float>(std::min(lateness, 1.0) * (2 - kRankSpread) - 1);
  }
  return storms;
}

}  // namespace

CloudShape build_shape(const GroupModel& model, const NoiseSource& noise) {
  std::vector<std::shared_ptr<const DistanceTile>> heaps(model.clouds.size());
  parallel_for(static_cast<int>(heaps.size()), [&](int i) { heaps[i] = heap_of(model.clouds[i]); });
  std::vector<GroupMember> members;
  members.reserve(heaps.size());
  for (size_t i = 0; i < heaps.size(); ++i) members.emplace_back(model.clouds[i], heaps[i]);
  const auto group = std::make_shared<CloudGroup>(std::move(members));
  const auto detail = static_cast<float>(model.clouds[0].detail);
  return {[=, volume = noise()](const Moment& moment) {
            return group_field({group, volume, detail, 0, moment});
          },
          group->box.low_m.z, group->box.high_m.z, false, group->box};
}

CloudShape build_shape(const StormModel& model, const NoiseSource& noise) {
  const LayerExtent layer = model.layer;
  const auto group = std::make_shared<CloudGroup>(
      scatter_storms(layer), static_cast<float>(kStormsAcross * kStormSpacing * layer.scale_m));
  const auto family = [=, volume = noise()](double fullness, const Moment& moment) {
    return group_field(
        {group, volume, static_cast<float>(layer.detail), static_cast<float>(fullness), moment});
  };
  return fit_cover(family, layer);
}

}  // namespace welkin
#endif
