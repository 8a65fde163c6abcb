// A voxel that is half full at a cloud's edge stands for cloud and clear air side by side. Noise
// sorts it into the two again, and keeps the mean.
#include "media/grids/grid_field.h"

#include "core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/grids/grid_detail.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"
#include "noise/fractal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

constexpr float kWispShare = 0.3F;

/// The mean and the standard deviation of the blend of billows and wisps.
Vec2 measure_noise(const NoiseVolume& noise) {
  constexpr int kCount = 32 * kBatchSize;
  RandomSequence random(0, 0);
  Vec2 sums;
  for (int first = 0; first < kCount; first += kBatchSize) {
    std::array<FloatBatch, 3> places;
    for (FloatBatch& axis : places)
      for (float& x : axis) x = static_cast<float>(random.between(0, NoiseVolume::kSide));
    TexelBatch texels;
    noise.look(places[0].data(), places[1].data(), places[2].data(), kBatchSize, texels);
    for (int i = 0; i < kBatchSize; ++i) {
      const double value = std::lerp(texels.first[i], texels.second[i], kWispShare);
      sums = {sums.x + value / kCount, sums.y + value * value / kCount};
    }
  }
  return {sums.x, std::sqrt(sums.y - sums.x * sums.x)};
}

void carve_voxels(const GridField& field, const Vec3Batch& frame_m, const FieldPoints& points,
                  FieldValues& values) {
  // Tuned by eye on cumulus.
  constexpr float kFinerSize = 4.3F;
  constexpr float kFinerGain = 0.5F;
  constexpr float kEdge = 0.1F;
  constexpr float kHalfStrength = 0.3F;
  constexpr float kShortestStepCells = 1 / 24.0F;
  const float per_m = NoiseVolume::kCellTexels / field.detail_cell_m;
  const Vec3 start{1.0 * (field.seed & 127U), 1.0 * (field.seed >> 7U & 127U),
                   1.0 * (field.seed >> 14U & 127U)};
  std::array<Vec3Batch, 2> places;
  bool any_matters = false;
  for (int i = 0; i < points.count; i += kLanes) {
    const Float3 p = load(frame_m, i) * per_m;
    // Turned, so that neither size lines up with the voxels or with the other.
    const auto turn = [](Float3 q) {
      return Float3{dot(q, splat(Vec3{0.864, 0.352, 0.36})), dot(q, splat(Vec3{-0.48, 0.36, 0.8})),
                    dot(q, splat(Vec3{0.152, -0.864, 0.48}))};
    };
    const Float3 coarse = turn(p) + splat(start);
    store(coarse, places[0], i);
    store(turn(coarse) * kFinerSize, places[1], i);
    any_matters |= !none(load(&values.majorant[i]) > 0.0F);
  }
  if (!any_matters) return;
  static const Vec2 usual = measure_noise(*field.noise);
  std::array<TexelBatch, 2> texels;
  for (int size = 0; size < 2; ++size) {
    field.noise->look(places[size].x.data(), places[size].y.data(), places[size].z.data(),
                      points.count, texels[size]);
  }
  for (int i = 0; i < points.count; i += kLanes) {
    const auto noise_of = [&](int size) {
      return lerp(load(&texels[size].first[i]), load(&texels[size].second[i]), kWispShare) -
             splat(usual.x);
    };
    const Float footprint_m = load(&points.footprint_m[i]);
    const Float cells = footprint_m * (2 / field.detail_cell_m);
    const Float gain = kFinerGain * octave_fade(cells * kFinerSize);
    const Float deviations = mul_add(noise_of(1), gain, noise_of(0)) /
                             (sqrt(mul_add(gain, gain, 1.0F)) * splat(usual.y));
    // The logistic curve that is nearest the normal distribution makes it uniform.
    const Float rank = 1.0F / (exp(deviations * -1.702F) + 1.0F);
    const Float density = load(&values.inside[i]);
    // The share of the voxel that is cloud. That part is never denser than the usual.
    const Float cover = pow(clamp(density * (1 / field.usual_density), 1e-12F, 1.0F),
                            octave_fade(cells) * (field.detail / (field.detail + kHalfStrength)));
    const Float edge = min(mul_add(cells, 2.0F, kEdge), 2.0F * min(cover, 1.0001F - cover));
    const Float majorant = load(&values.majorant[i]);
    const Mask cloudy = majorant > 0.0F;
    store(select(cloudy, density / cover * saturate((cover - rank) / edge + 0.5F), 0.0F),
          &values.inside[i]);
    store(select(cloudy, max(majorant, field.usual_density), 0.0F), &values.majorant[i]);
    const Float step_m = load(&values.step_m[i]);
    store(select((density > 0.0F) & (cover < 1.0F),
                 min(step_m, max(footprint_m * 2.0F, field.detail_cell_m * kShortestStepCells)),
                 step_m),
          &values.step_m[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(carve_voxels);

void add_grid_detail(const GridField& field, const Vec3Batch& frame_m, const FieldPoints& points,
                     FieldValues& values) {
  HWY_DYNAMIC_DISPATCH(carve_voxels)(field, frame_m, points, values);
}

}  // namespace welkin
#endif
