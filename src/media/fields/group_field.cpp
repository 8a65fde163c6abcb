// Placed clouds, and fields of storms. A point is sampled once for each cloud that may hold it.
#include <bit>

#include "core/parallel.h"
#include "core/random.h"
#include "media/fields/anvil.h"
#include "media/fields/cover_fit.h"
#include "media/fields/field_data.h"
#include "media/fields/union.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/group_field.cpp"
#include <hwy/foreach_target.h>

#include "core/lane_queue-inl.h"
#include "media/fields/heap_body-inl.h"
#include "media/fields/weather-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Clouds of all sizes share a batch, each magnified until its erosion has cells of this size.
constexpr float kMagnifiedCellM = 250;
constexpr float kMagnifiedSagM = 0.3F * kMagnifiedCellM;
constexpr float kStaleSwellingM = 0.35F * kMagnifiedCellM;  // Or a soft edge would shrink it.
constexpr float kNoCloud = -100;                            // For `inside`.

/// Only fresh thermals are hard. A tall cloud loses its outline low down, where they have passed. A
/// storm's tower also turns to ice: high up, and sooner on its old, lee side. From 0 to 1.
HWY_INLINE Float staleness(const AnvilPoints& anvils, Float patchiness, int i) {
  // Tuned by eye against photographs of congestus and storms.
  constexpr float kTallM = 2000;  // It begins at this height, and is whole at twice that.
  const Float3 p = load(anvils.place, i);
  const Float frozen = ease(saturate(mul_add(p.z, 2.6F, mul_add(p.x, 1.1F, patchiness - 1.5F))));
  const Float passed = ease(saturate(mul_add(p.z, -2.8F, mul_add(patchiness, 1.8F, 1.1F))));
  return max(frozen * load(&anvils.spread[i]),
             passed * saturate(mul_add(load(&anvils.height_m[i]), 1 / kTallM, -1.0F)));
}

/// Stale cloud is torn. A storm's is soft instead, and loses its finest noise, since rags so small
/// beside it look like grit.
HWY_INLINE void wear_edge(Float stale, Float storminess, int i, FieldPoints& in_noise, Body& body) {
  constexpr float kSoftFootprintM = 0.09F * kMagnifiedCellM;
  store(max(load(&in_noise.footprint_m[i]), stale * storminess * kSoftFootprintM),
        &in_noise.footprint_m[i]);
  store(max(load(&body.ragged[i]), stale * lerp(0.95F, 0.5F, storminess)), &body.ragged[i]);
  store(mul_add(stale * kMagnifiedCellM, lerp(0.7F, 1.0F, storminess), load(&body.edge_m[i])),
        &body.edge_m[i]);
}

/// Gathers pairs of a point and a cloud that may hold it, and samples them a batch at a time.
class GroupSampler {
 public:
  GroupSampler(const GroupField& field, const FieldPoints& points, FieldValues& values)
      : field_(field), group_(*field.group), points_(points), values_(values) {}

  void run() {
    for (int i = 0; i < points_.count; i += kLanes) {
      store(kNoCloud, &values_.inside[i]);
      store(0.3F, &values_.peak[i]);
      store(0.0F, &values_.majorant[i]);
      store(group_.cell_m, &values_.step_m[i]);
      store(group_.cell_m, &values_.majorant_m[i]);
      // A cloud that is near only other lanes is too far from this one to change its values.
      const CloudGroup::Members near = members_near(i);
      for (size_t word = 0; word < near.size(); ++word) {
        for (uint64_t bits = near[word]; bits != 0; bits &= bits - 1)
          consider(i, static_cast<int>(64 * word) + std::countr_zero(bits));
      }
    }
    flush();
  }

 private:
  /// The place is in the cloud's own axes, from the foot of its heap.
  enum Item : uint8_t { kPoint, kMember, kX, kY, kZ, kFootprint, kWaning, kItems };

  [[nodiscard]] HWY_INLINE Float wrapped(Float x_m) const {
    if (group_.period_m == 0) return x_m;
    return mul_add(floor(mul_add(x_m, 1 / group_.period_m, 0.5F)), -group_.period_m, x_m);
  }

  [[nodiscard]] CloudGroup::Members members_near(int i) const {
    const auto cell = [&](const FloatBatch& axis_m, double edge_m) {
      return to_uint(clamp((wrapped(load(&axis_m[i])) - splat(edge_m)) * (1 / group_.cell_m), 0.0F,
                           CloudGroup::kSide - 1.0F));
    };
    std::array<uint32_t, kLanes> cells;
    store(cell(points_.y, group_.box.low_m.y) * uint32_t{CloudGroup::kSide} +
              cell(points_.x, group_.box.low_m.x),
          cells.data());
    CloudGroup::Members near{};
    for (int lane = 0; lane < std::min(kLanes, points_.count - i); ++lane) {
      if (lane > 0 && cells[lane] == cells[lane - 1]) continue;
      for (size_t word = 0; word < near.size(); ++word)
        near[word] |= group_.cells[cells[lane]][word];
    }
    return near;
  }

  void consider(int i, int index) {
    const GroupMember& member = group_.members[index];
    const Float absence =
        1.0F - (fullness_at(field_.fullness, points_, i) - member.rank) * (1 / kRankSpread);
    const Mask present = (absence < 1.0F) & (count_from(i) < splat(points_.count));
    if (none(present)) return;
    const Float3 p = load(points_, i) - splat(member.cloud.foot_m);
    const Float east_m = wrapped(p.x);
    const Float north_m = wrapped(p.y);
    const Float outside_m = max(sqrt(mul_add(east_m, east_m, north_m * north_m)) - member.reach_m,
                                max(member.low_m - p.z, p.z - member.high_m));
    const Mask within = present & (outside_m <= points_.blur_m);
    const Float clear_m = select(present & !within, outside_m, kFarM);
    store(min(load(&values_.step_m[i]), clear_m + 0.1F * member.cell_m), &values_.step_m[i]);
    store(min(load(&values_.majorant_m[i]), clear_m), &values_.majorant_m[i]);
    if (none(within)) return;
    if (pairs_.count() > kBatchSize - kLanes) flush();
    pairs_.keep(
        {count_from(i), splat(index),
         mul_add(east_m, member.cos_turn, mul_add(north_m, member.sin_turn, -member.heap_x_m)),
         mul_add(north_m, member.cos_turn, east_m * -member.sin_turn), p.z,
         load(&points_.footprint_m[i]), max(absence, member.waning)},
        within);
  }

  /// What the clouds of a vector of pairs are like. Most often it is one cloud.
  [[nodiscard]] HWY_INLINE std::array<Float, GroupMember::kTraits> traits_at(int i,
                                                                             int count) const {
    const float* members = pairs_.all(kMember) + i;
    const int used = std::min(kLanes, count - i);
    std::array<Float, GroupMember::kTraits> traits;
    const auto& first = group_.members[static_cast<size_t>(members[0])].traits;
    for (size_t trait = 0; trait < traits.size(); ++trait) traits[trait] = first[trait];
    const Float own = pairs_.get(kMember, i);
    Mask left = (count_from(0) < splat(used)) & (abs(own - members[0]) > 0.0F);
    while (!none(left)) {
      const float member = members[first_true(left)];
      const Mask same = abs(own - member) <= 0.0F;
      const auto& other = group_.members[static_cast<size_t>(member)].traits;
      for (size_t trait = 0; trait < traits.size(); ++trait)
        traits[trait] = select(same, other[trait], traits[trait]);
      left = left & !same;
    }
    return traits;
  }

  /// All that is known of the pairs. Lengths are magnified, but for those of the anvils.
  struct Samples {
    FieldPoints in_noise;
    TileCells cells;
    FloatBatch zoom, voxel_m, flattening, beyond_voxels, height_m, decay;
    AnvilPoints anvils;
    bool has_anvils = false;
  };

  void locate_pairs(int count, Samples& s) const {
    s.in_noise.count = count;
    s.in_noise.blur_m = s.anvils.blur_m = points_.blur_m;
    for (int i = 0; i < count; i += kLanes) {
      const auto traits = traits_at(i, count);
      const Float3 p =
          select(count_from(i) < splat(count),
                 {pairs_.get(kX, i), pairs_.get(kY, i), pairs_.get(kZ, i)}, splat(Vec3{}));
      const Float zoom = kMagnifiedCellM * traits[GroupMember::kPerCellM];
      const Float height_m = mul_add(p.z, zoom, -0.3F * kMagnifiedCellM);
      const Float side = traits[GroupMember::kGridSide];
      const Float levels = traits[GroupMember::kGridLevels];
      const Float3 at{mul_add(p.x, traits[GroupMember::kPerVoxelM], side * 0.5F),
                      mul_add(p.y, traits[GroupMember::kPerVoxelM], side * 0.5F),
                      height_m / zoom * traits[GroupMember::kPerLevelM]};
      const Float3 own{clamp(at.x, 0.0F, side - 1.0F), clamp(at.y, 0.0F, side - 1.0F),
                       clamp(at.z, 0.0F, levels - 1.001F)};
      const Float3 cell{floor(own.x), floor(own.y), floor(own.z)};
      store(own - cell, s.cells.fractions, i);
      store(to_uint(mul_add(cell.y, traits[GroupMember::kGridRowBytes],
                            mul_add(cell.x, levels, cell.z) * 2.0F)),
            &s.cells.south[i]);
      store(max(max(abs(at.x - own.x), abs(at.y - own.y)), (at.z - own.z) * 0.5F),
            &s.beyond_voxels[i]);
      store(zoom, &s.zoom[i]);
      store(zoom / traits[GroupMember::kPerVoxelM], &s.voxel_m[i]);
      store(traits[GroupMember::kFlattening], &s.flattening[i]);
      store(height_m, &s.height_m[i]);
      store(traits[GroupMember::kDecay], &s.decay[i]);
      const Float own_noise = traits[GroupMember::kInNoiseM];
      store(mul_add(p, zoom, splat(Vec3{1, 3.7, 11.3}) * own_noise), s.in_noise, i);
      store(pairs_.get(kFootprint, i) * zoom, &s.in_noise.footprint_m[i]);

      const Float per_radius_m = 1.0F / traits[GroupMember::kRadiusM];
      store(Float3{p.x * per_radius_m, p.y * per_radius_m, p.z / traits[GroupMember::kHeightM]},
            s.anvils.place, i);
      store(traits[GroupMember::kRadiusM], &s.anvils.radius_m[i]);
      store(traits[GroupMember::kHeightM], &s.anvils.height_m[i]);
      store(pairs_.get(kFootprint, i), &s.anvils.footprint_m[i]);
      store(traits[GroupMember::kAnvil], &s.anvils.spread[i]);
      store(traits[GroupMember::kDensity], &s.anvils.peak[i]);
      store(own_noise, &s.anvils.in_noise[i]);
      s.has_anvils |= !none(traits[GroupMember::kAnvil] > 0.0F);
    }
    for (int i = 0; i < count; ++i) {
      group_.members[static_cast<size_t>(pairs_.all(kMember)[i])].heap->fetch(s.cells.south[i], i,
                                                                              s.cells);
    }
  }

  void shape_bodies(const Erosion& erosion, Samples& s, Body& body, FieldValues& own) const {
    // Tuned by eye, so that some sides are hard and others torn, and old clouds end as rags.
    constexpr float kVigourCells = 3.5F;
    constexpr float kVigourDecay = 1.8F;
    constexpr float kLowDecay = 0.7F;
    constexpr float kWaningM = 1.6F * kMagnifiedCellM;
    CoherentNoise noise(1);
    s.cells.blend(s.in_noise.count, body.distance_m);
    Vec3Batch vigours;
    for (int i = 0; i < s.in_noise.count; i += kLanes) {
      const Float3 p = load(s.in_noise, i);
      constexpr float kPerM = 1 / (kVigourCells * kMagnifiedCellM);
      store(noise.at(mul_add(p.z, 0.5F, p.x) * kPerM, mul_add(p.z, 0.4F, p.y) * kPerM,
                     in_use(s.in_noise, i)),
            vigours, i);
    }
    const HeapShaper shape(erosion, kMagnifiedSagM);
    for (int i = 0; i < s.in_noise.count; i += kLanes) {
      const Float3 vigour = load(vigours, i);
      const Float waning = pairs_.get(kWaning, i);
      const Float heap_m =
          (load(&body.distance_m[i]) + load(&s.beyond_voxels[i])) * load(&s.voxel_m[i]);
      const Float lowness = saturate(mul_add(load(&s.anvils.place.z[i]), -2.5F, 1.0F));
      const Float stale = staleness(s.anvils, vigour.z, i);
      const HeapPoint point{
          mul_add(waning * saturate(mul_add(vigour.z, 1.5F, 0.6F)), kWaningM,
                  mul_add(stale, -kStaleSwellingM, heap_m)),
          mul_add(vigour.x, -0.45F * kMagnifiedSagM, load(&s.height_m[i])),
          mul_add(
              vigour.y, kVigourDecay,
              max(mul_add(lowness, kLowDecay, load(&s.decay[i])), mul_add(waning, 2.0F, -0.25F))),
          1.0F / (min(kCondensingM, load(&s.anvils.height_m[i]) * 0.5F) * load(&s.zoom[i]))};
      // Ice outlasts the tower.
      const Float ice = load(&s.anvils.peak[i]) * (1.0F - waning);
      store(ice, &s.anvils.peak[i]);
      store(shape(point, i, body) * ice * (1.0F - waning), &own.peak[i]);
      wear_edge(stale, load(&s.anvils.spread[i]), i, s.in_noise, body);
      store(load(&body.gap_m[i]) * load(&s.flattening[i]), &body.gap_m[i]);
      store(0.0F, &own.majorant[i]);
      store((heap_m - ((1 + kTornSwelling) * erosion.reach_m() + kStaleSwellingM)) *
                load(&s.flattening[i]) * 0.6F,
            &own.majorant_m[i]);
    }
  }

  void flush() {
    const int count = pairs_.drain();
    if (count <= 0) return;
    Samples samples;
    locate_pairs(count, samples);
    const Erosion erosion{*field_.noise,        kMagnifiedCellM, field_.detail, 0,
                          field_.moment.time_s, &samples.zoom,   kBuddedBillows};
    Body body;
    FieldValues own;
    shape_bodies(erosion, samples, body, own);
    erosion.carve(samples.in_noise, body, own);
    for (int i = 0; i < count; i += kLanes) {
      store(load(&own.step_m[i]) / load(&samples.zoom[i]), &own.step_m[i]);
      store(load(&own.majorant_m[i]) / load(&samples.zoom[i]), &own.majorant_m[i]);
    }
    if (samples.has_anvils) add_anvils(*field_.noise, samples.anvils, count, own);
    for (int n = 0; n < count; ++n) {
      const auto i = static_cast<int>(pairs_.all(kPoint)[n]);
      if (values_.inside[i] > kNoCloud) {
        unite_at(own.inside[n], own.peak[n], i, values_);
      } else {
        values_.inside[i] = std::max(own.inside[n], kNoCloud);
        values_.peak[i] = own.peak[n];
      }
      values_.step_m[i] = std::min(values_.step_m[i], own.step_m[n]);
      values_.majorant_m[i] = std::min(values_.majorant_m[i], own.majorant_m[n]);
    }
  }

  const GroupField& field_;
  const CloudGroup& group_;
  const FieldPoints& points_;
  FieldValues& values_;
  LaneQueue<kItems> pairs_;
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
