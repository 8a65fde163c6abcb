#include "transport/diffuse_light.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/diffuse_light.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Distance is compressed, so that cells grow with it but not as fast as pixels do.
void place_probes(const Probes& probes, ProbeSpace space, Vec3Batch& places) {
  constexpr float kCompression = 0.35F;
  for (int i = 0; i < probes.count; i += kLanes) {
    const float per_m = 1 / space.usual_distance_m;
    const Float3 from_eye = (load(probes.point_m, i) - splat(space.eye_m)) * per_m;
    const Float scale =
        space.is_parallel ? 1.0F : pow(dot(from_eye, from_eye) + 1e-6F, (kCompression - 1) / 2);
    store(from_eye * scale, places, i);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(place_probes);

namespace {

float median_distance_m(std::span<const TrainingBatch> samples) {
  std::vector<float> distances_m{1};
  for (const TrainingBatch& batch : samples)
    distances_m.push_back(batch.probes.distance_m[batch.probes.count / 2]);
  std::ranges::sort(distances_m);
  return std::max(distances_m[distances_m.size() / 2], 1.0F);
}

}  // namespace

DiffuseLight::DiffuseLight(std::span<const TrainingBatch> samples, double finest_rad,
                           double metres_per_rad, const ScaledMedium& layer, Vec3 eye_m)
    : regression_(samples, layer.fidelity),
      space_{metres_per_rad > 0 ? static_cast<float>(metres_per_rad) : median_distance_m(samples),
             metres_per_rad > 0, eye_m},
      anchor_m_(layer.medium.anchor_m) {
  EvidenceBins evidence(finest_rad);
  for (const TrainingBatch& batch : samples) {
    const Probes& probes = batch.probes;
    RgbBatch expected;
    Vec3Batch places;
    regression_.predict(probes, expected);
    HWY_DYNAMIC_DISPATCH(place_probes)(probes, space_, places);
    for (int i = 0; i < probes.count; ++i) {
      const float per_light = probes.per_light(i);
      evidence.add(places.at(i), (batch.by_cloud.at(i) + batch.by_others.at(i)) * per_light,
                   expected.at(i) * per_light, batch.weight[i]);
    }
  }
  correction_ = Correction(evidence, 25);
}

void DiffuseLight::look(const Probes& probes, Vec3 anchor_m, RgbBatch& light) const {
  regression_.predict(probes, light);
  Vec3Batch places;
  ProbeSpace moved = space_;
  moved.eye_m = space_.eye_m + anchor_m - anchor_m_;
  HWY_DYNAMIC_DISPATCH(place_probes)(probes, moved, places);
  correction_.apply(places, probes.count, light);
}

}  // namespace welkin
#endif
