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

/// Fits the regression and the correction in turn, each to what the other leaves (backfitting;
/// Hastie and Tibshirani 1986). Alone, the regression would put what is due to the place down to
/// fine features, and so paint relief that is not there.
class Backfitting {
 public:
  Backfitting(std::span<const TrainingBatch> samples, ProbeSpace space)
      : samples_(samples),
        places_(samples.size()),
        terms_(samples.size()),
        predicted_(samples.size()) {
    for (size_t n = 0; n < samples.size(); ++n) {
      HWY_DYNAMIC_DISPATCH(place_probes)(samples[n].probes, space, places_[n]);
      terms_[n] = {unit_factors(), samples[n].weight};
    }
  }

  /// Trains the regression on, and returns the evidence for its correction.
  EvidenceBins train(RadianceRegression& regression, int epochs, double finest_cell) {
    regression.train(samples_, terms_, epochs);
    EvidenceBins evidence(finest_cell);
    for (size_t n = 0; n < samples_.size(); ++n) {
      const TrainingBatch& batch = samples_[n];
      regression.predict(batch.probes, predicted_[n]);
      for (int i = 0; i < batch.probes.count; ++i) {
        const float per_light = batch.probes.per_light(i);
        evidence.add(places_[n].at(i), (batch.by_cloud.at(i) + batch.by_others.at(i)) * per_light,
                     predicted_[n].at(i) * per_light, terms_[n].weight[i]);
      }
    }
    return evidence;
  }

  /// From here on dark samples also count for more, since an error shows as a share of the light.
  void allow_for(const Correction& correction) {
    constexpr float kDarkestShare = 0.15F;  // Of the mean.
    const auto light = [&](size_t n, int i) {
      return luminance(predicted_[n].at(i) * terms_[n].factor.at(i)) *
             samples_[n].probes.per_light(i);
    };
    double sum = 1e-20;
    double count = 1;
    for (size_t n = 0; n < samples_.size(); ++n) {
      terms_[n].factor = unit_factors();
      correction.apply(places_[n], samples_[n].probes.count, terms_[n].factor);
      for (int i = 0; i < samples_[n].probes.count; ++i) sum += light(n, i);
      count += samples_[n].probes.count;
    }
    const auto per_mean = static_cast<float>(count / sum);
    for (size_t n = 0; n < samples_.size(); ++n) {
      for (int i = 0; i < samples_[n].probes.count; ++i)
        terms_[n].weight[i] = samples_[n].weight[i] / (light(n, i) * per_mean + kDarkestShare);
    }
  }

 private:
  std::span<const TrainingBatch> samples_;
  std::vector<Vec3Batch> places_;
  std::vector<SampleTerms> terms_;
  std::vector<RgbBatch> predicted_;
};

}  // namespace

DiffuseLight::DiffuseLight(std::span<const TrainingBatch> samples, double finest_rad,
                           double metres_per_rad, const ScaledMedium& layer, Vec3 eye_m)
    : regression_(layer.fidelity),
      space_{metres_per_rad > 0 ? static_cast<float>(metres_per_rad) : median_distance_m(samples),
             metres_per_rad > 0, eye_m},
      anchor_m_(layer.medium.anchor_m) {
  // Tuned for the least error pixel by pixel. Earlier rounds can do with wider cells.
  constexpr float kColorCaution = 25;
  constexpr double kEarlierCell = 1.5;
  constexpr int kFewestForRounds = 6000;  // Of fewer samples, more rounds would learn the noise.
  int count = 0;
  for (const TrainingBatch& batch : samples) count += batch.probes.count;
  const int rounds = layer.haste > 1 || count < kFewestForRounds ? 1 : 4;
  const int epochs = rounds == 1 ? 15 : 6;
  Backfitting fitting(samples, space_);
  for (int round = 1; round <= rounds; ++round) {
    if (round > 1) fitting.allow_for(correction_);
    const double cell = round < rounds ? kEarlierCell * finest_rad : finest_rad;
    correction_ = Correction(fitting.train(regression_, epochs, cell), kColorCaution);
  }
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
