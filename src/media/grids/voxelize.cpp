#include "media/grids/voxelize.h"

#include "core/parallel.h"
#include "core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/grids/voxelize.cpp"
#include <hwy/foreach_target.h>

#include "media/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// The inverse of the stereographic map.
HWY_INLINE Float3 world_from_map(Float3 p, float planet_m) {
  const Float bend = mul_add(p.x, p.x, p.y * p.y) * (0.25F / planet_m / planet_m);
  const Float shrink = (p.z + planet_m) / (bend + 1.0F);
  return {p.x * shrink * (1 / planet_m), p.y * shrink * (1 / planet_m),
          mul_add(shrink * bend, -2.0F, p.z)};
}

bool may_hold_cloud(const Medium& medium, Vec3 middle_m, double reach_m) {
  if (middle_m.z + reach_m < medium.bounds.low_m || middle_m.z - reach_m > medium.bounds.high_m)
    return false;
  FieldPoints points{};
  FieldValues values;
  points.count = 1;
  const auto planet_m = static_cast<float>(medium.bounds.planet_radius_m);
  store(FieldMap(medium)(world_from_map(splat(middle_m), planet_m)), points, 0);
  medium.field(points, values);
  return values.majorant[0] > 0 || values.majorant_m[0] < 2 * reach_m;
}

/// A leaf and one more voxel all round.
constexpr int kHaloSide = kLeafSide + 2;
using HaloValues = std::array<float, size_t{4} * kBatchSize>;

/// Adds `share` of the extinction at the same place within each voxel.
void add_voxel_samples(const Medium& medium, Vec3 first_m, double voxel_m, float share,
                       HaloValues& sums) {
  const Bounds& bounds = medium.bounds;
  FieldPoints points{};
  FieldValues values;
  FloatBatch weights;
  points.count = kBatchSize;
  for (int first = 0; first < std::ssize(sums); first += kBatchSize) {
    const FieldMap to_field(medium);
    for (int i = 0; i < kBatchSize; i += kLanes) {
      const Float number = count_from(first + i);
      const Float row = floor((number + 0.5F) * (1.0F / kHaloSide));
      const Float slice = floor((row + 0.5F) * (1.0F / kHaloSide));
      const Float3 p = mul_add(Float3{slice, mul_add(slice, -float{kHaloSide}, row),
                                      mul_add(row, -float{kHaloSide}, number)},
                               splat(voxel_m), splat(first_m));
      const Float3 point_m = world_from_map(p, static_cast<float>(bounds.planet_radius_m));
      Mask within = (p.z >= splat(bounds.low_m)) & (p.z <= splat(bounds.high_m));
      if (const auto& box = bounds.box) {
        within = within & (point_m.x >= splat(box->low_m.x)) & (point_m.x <= splat(box->high_m.x)) &
                 (point_m.y >= splat(box->low_m.y)) & (point_m.y <= splat(box->high_m.y));
      }
      store(select(within, splat(share * medium.extinction_per_m), 0.0F), &weights[i]);
      store(to_field(point_m), points, i);
    }
    medium.field(points, values);
    for (int i = 0; i < kBatchSize; i += kLanes) {
      const Float density = saturate(load(&values.inside[i])) * load(&values.peak[i]);
      const Float weight = load(&weights[i]);
      store(load(&sums[first + i]) + select(weight > 0.0F, density * weight, 0.0F),
            &sums[first + i]);
    }
  }
}

/// Interpolation spreads a sharp edge over a voxel, and cloud that is spread hides more. So a voxel
/// on an edge is thinned, the more the denser it is.
float thinned_at_edge(const HaloValues& means, int voxel, float voxel_m) {
  constexpr float kThinning = 3;  // Keeps the mean opacity of cumulus, in voxels of 10 and 20 m.
  float most = means[voxel];
  float around = 0;
  for (const int step : {1, kHaloSide, kHaloSide * kHaloSide}) {
    most = std::max({most, means[voxel - step], means[voxel + step]});
    around += (means[voxel - step] + means[voxel + step]) / 6;
  }
  const float unevenness = 1 - around / most;
  return means[voxel] / (1 + kThinning * most * voxel_m * unevenness * unevenness);
}

void sample_leaf(const Medium& medium, Vec3 first_m, double voxel_m, LeafValues& sums) {
  const Vec3 diagonal_m{voxel_m, voxel_m, voxel_m};
  if (!may_hold_cloud(medium, first_m + diagonal_m * ((kLeafSide - 1) / 2.0), 7 * voxel_m)) return;
  // In eighths of a voxel. No two share a plane, so a level base is found to a quarter of one.
  constexpr std::array<Vec3, 4> kPlaces{{{-3, -1, 1}, {-1, 3, -3}, {1, -3, -1}, {3, 1, 3}}};
  HaloValues means{};
  for (const Vec3 place : kPlaces)
    add_voxel_samples(medium, first_m - diagonal_m + place * (voxel_m / 8), voxel_m, 0.25F, means);
  for (int i = 0; i < kLeafVoxels; ++i) {
    const int voxel = ((i / 64 + 1) * kHaloSide + i / 8 % 8 + 1) * kHaloSide + i % 8 + 1;
    if (means[voxel] > 0) sums[i] += thinned_at_edge(means, voxel, static_cast<float>(voxel_m));
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(sample_leaf);

Voxelizer::Voxelizer(std::vector<Medium> media, const Box& box_m, double voxel_m)
    : media_(std::move(media)) {
  const Vec3 size_m = box_m.high_m - box_m.low_m;
  const std::array sides_m{size_m.x, size_m.y, size_m.z};
  header_.world_from_index[3] = {box_m.low_m.x + voxel_m / 2, box_m.low_m.y + voxel_m / 2,
                                 box_m.low_m.z + voxel_m / 2};
  header_.leaves = 1;
  for (int axis = 0; axis < 3; ++axis) {
    header_.world_from_index[axis][axis] = voxel_m;
    header_.high[axis] = std::max(static_cast<int>(std::lround(sides_m[axis] / voxel_m)), 1) - 1;
    header_.leaves *= leaves_[axis] = header_.high[axis] / kLeafSide + 1;
  }
}

Index3 Voxelizer::leaf_numbered(int64_t number) const {
  return {static_cast<int32_t>(number / leaves_[2] / leaves_[1]),
          static_cast<int32_t>(number / leaves_[2] % leaves_[1]),
          static_cast<int32_t>(number % leaves_[2])};
}

bool Voxelizer::fill(Index3 leaf, LeafValues& extinction_per_m) const {
  const double voxel_m = header_.world_from_index[0][0];
  const auto [x_m, y_m, z_m] = header_.world_from_index[3];
  const Vec3 first_m = Vec3{x_m, y_m, z_m} +
                       Vec3{1.0 * leaf[0], 1.0 * leaf[1], 1.0 * leaf[2]} * (kLeafSide * voxel_m);
  extinction_per_m.fill(0);
  for (const Medium& medium : media_)
    HWY_DYNAMIC_DISPATCH(sample_leaf)(medium, first_m, voxel_m, extinction_per_m);
  bool has_cloud = false;
  for (int i = 0; i < kLeafVoxels; ++i) {
    const bool is_outside = leaf[0] * kLeafSide + i / kLeafSide / kLeafSide > header_.high[0] ||
                            leaf[1] * kLeafSide + i / kLeafSide % kLeafSide > header_.high[1] ||
                            leaf[2] * kLeafSide + i % kLeafSide > header_.high[2];
    if (is_outside) extinction_per_m[i] = 0;
    has_cloud |= extinction_per_m[i] > 0;
  }
  return has_cloud;
}

Voxelizer::Estimate Voxelizer::estimate() const {
  // Fitted to exported cumulus, decks and cirrus. Blosc packs runs of one value to nearly nothing.
  constexpr double kBytesInLeaf = 190;
  constexpr double kBytesInVoxel = 3.4;
  const auto count = static_cast<int>(std::min<int64_t>(header_.leaves, 4096));
  const double each = static_cast<double>(header_.leaves) / count;
  std::vector<Estimate> samples(count);
  parallel_for(count, [&](int i) {
    LeafValues values;
    const double place = (i + RandomSequence(0, i).next()) * each;
    if (!fill(leaf_numbered(static_cast<int64_t>(place)), values)) return;
    samples[i] = {1, 0, kBytesInLeaf};
    for (int n = 0; n < kLeafVoxels; ++n) {
      if (values[n] == 0) continue;
      samples[i].voxels += 1;
      if (n < kLeafSide || values[n] != values[n - kLeafSide]) samples[i].bytes += kBytesInVoxel;
    }
  });
  Estimate sum;
  for (const Estimate& sample : samples) {
    sum = {sum.leaves + each * sample.leaves, sum.voxels + each * sample.voxels,
           sum.bytes + each * sample.bytes};
  }
  return sum;
}

void Voxelizer::run(const std::function<void(Index3, const LeafValues&)>& take,
                    const ProgressCallback& on_progress) const {
  constexpr int kLeavesInRound = 4096;
  std::vector<LeafValues> values(kLeavesInRound);
  std::vector<uint8_t> has_cloud(kLeavesInRound);
  for (int64_t first = 0; first < header_.leaves; first += kLeavesInRound) {
    const auto count = static_cast<int>(std::min<int64_t>(kLeavesInRound, header_.leaves - first));
    parallel_for(count,
                 [&](int i) { has_cloud[i] = fill(leaf_numbered(first + i), values[i]) ? 1 : 0; });
    for (int i = 0; i < count; ++i) {
      if (has_cloud[i] != 0) take(leaf_numbered(first + i), values[i]);
    }
    if (on_progress)
      on_progress(static_cast<double>(first + count) / static_cast<double>(header_.leaves));
  }
}

}  // namespace welkin
#endif
