#include "transport/regression.h"

#include <cstring>

#include "core/interrupt.h"
#include "core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/regression.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

constexpr float kUsualLog = -2.5F;  // Where the factors start.
constexpr float kMostLog =
    3;  // Light that comes from where the source does not reach has no factor.

HWY_INLINE Float factor_of(Float output) {
  return exp(clamp(output + kUsualLog, -20.0F, kMostLog));
}

void apply_factors(const Network::Outputs& outputs, const Probes& probes, RgbBatch& light) {
  std::array<RgbBatch, 2> logs;
  for (int i = 0; i < divide_up(probes.count, kLanes) * kLanes; ++i) {
    const Block& output = outputs[std::min(i, probes.count - 1)];
    logs[0].set(i, {output[0], output[1], output[2]});
    logs[1].set(i, {output[3], output[4], output[5]});
  }
  for (int i = 0; i < probes.count; i += kLanes) {
    const auto factors = [&](int part) {
      const Color x = load(logs[part], i);
      return Color{factor_of(x.x), factor_of(x.y), factor_of(x.z)};
    };
    store(load(probes.sun, i) * factors(0) + load(probes.ambient, i) * factors(1), light, i);
  }
}

/// Poisson's loss, whose least is at the mean however skewed the samples are.
void find_slopes(const Network::Outputs& sources, const Network::Outputs& seen, int count,
                 Network::Outputs& outputs) {
  for (int i = 0; i < count; ++i) {
    for (int unit = 0; unit < Network::kOutputs; unit += kLanes) {
      const Float output = load(&outputs[i][unit]);
      const Float slope = factor_of(output) * load(&sources[i][unit]) - load(&seen[i][unit]);
      store(select(output < kMostLog - kUsualLog, slope, max(slope, 0.0F)), &outputs[i][unit]);
    }
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(apply_factors);
HWY_EXPORT(find_slopes);

namespace {

/// In units of the light that is there to be had, times the sample's weight.
struct Example {
  std::array<float, Network::kInputs> features;
  std::array<Rgb, 2> sources;
  std::array<Rgb, 2> seen;
};

/// Shuffled, since a batch of samples lies in one patch of the sky.
std::vector<Example> examples_of(std::span<const TrainingBatch> samples,
                                 std::span<const SampleTerms> terms) {
  std::vector<Example> examples;
  RandomSequence random(0, 0);
  for (size_t n = 0; n < samples.size(); ++n) {
    const TrainingBatch& batch = samples[n];
    const Probes& probes = batch.probes;
    for (int i = 0; i < probes.count; ++i) {
      const float weight = terms[n].weight[i] * probes.per_light(i);
      const Rgb factor = terms[n].factor.at(i) * weight;
      Example& example = examples.emplace_back(
          Example{{},
                  {probes.sun.at(i) * factor, probes.ambient.at(i) * factor},
                  {batch.by_cloud.at(i) * weight, batch.by_others.at(i) * weight}});
      for (int k = 0; k < Network::kInputs; ++k) example.features[k] = probes.features[k][i];
      std::swap(
          example,
          examples[static_cast<size_t>(random.next() * static_cast<double>(examples.size()))]);
    }
  }
  return examples;
}

/// The features of place hardly change over a lone cloud. Spread out, they tell its parts apart.
FeatureScaling standardize(Feature feature, std::span<Example> examples) {
  constexpr double kDeviation = 0.7;
  const double least_deviation = feature >= kAngleToSun ? 0.003 : 0.3;
  double mean = 0;
  double power = 0;
  for (const Example& example : examples) {
    mean += example.features[feature] / static_cast<double>(examples.size());
    power += square(example.features[feature]) / static_cast<double>(examples.size());
  }
  const double gain = kDeviation / std::max(safe_sqrt(power - mean * mean), least_deviation);
  const FeatureScaling scaling{static_cast<float>(gain), static_cast<float>(-mean * gain)};
  for (Example& example : examples) example.features[feature] = scaling(example.features[feature]);
  return scaling;
}

}  // namespace

void RadianceRegression::train(std::span<const TrainingBatch> samples,
                               std::span<const SampleTerms> terms, int epochs) {
  // Tuned for the least error on cumulus, pixel by pixel against the reference.
  constexpr float kFirstRate = 0.008F;
  std::vector<Example> examples = examples_of(samples, terms);
  if (examples.empty()) return;
  for (int k = kConstant + 1; is_scaled_ && k < Network::kInputs; ++k)
    scalings_[k] = standardize(static_cast<Feature>(k), examples);
  // Few examples still need many steps, so they take smaller ones.
  constexpr int kFewestSteps = 350;
  const int shown = epochs * static_cast<int>(std::min<size_t>(examples.size(), 350000));
  const int count = std::clamp(shown / kFewestSteps / kBlockSize * kBlockSize, 48, kBatchSize);
  const int steps = std::max(shown / count, kFewestSteps);
  // Of few examples it would learn the noise, and paint that as relief and as patches of colour.
  const float decay = 250 / std::max(static_cast<float>(examples.size()), 400.0F);
  // Green and violet casts show more than errors in brightness. Much more of this greys true
  // colours.
  constexpr float kColorDecay = 70;
  Network::Inputs inputs;
  Network::Hidden hidden;
  Network::Outputs sources{}, seen{}, outputs;
  size_t next = 0;
  for (int step = 0; step < steps; ++step) {
    throw_if_interrupted();
    for (int i = 0; i < count; ++i) {
      const Example& example = examples[next];
      next = next + 1 == examples.size() ? 0 : next + 1;
      for (int k = 0; k < Network::kInputs; ++k) inputs[k][i] = example.features[k];
      std::memcpy(sources[i].data(), example.sources.data(), sizeof(example.sources));
      std::memcpy(seen[i].data(), example.seen.data(), sizeof(example.seen));
    }
    network_.evaluate(inputs, count, hidden, outputs);
    HWY_DYNAMIC_DISPATCH(find_slopes)(sources, seen, count, outputs);
    const double done = (step + 0.5) / steps;
    const auto rate = static_cast<float>(kFirstRate * std::min(20 * done, 1.0) * square(1 - done));
    network_.descend(inputs, count, hidden, outputs, {rate, decay});
    for (const int color : {0, 3})
      network_.draw_together(color, std::min(kColorDecay * decay * rate, 1.0F));
  }
}

void RadianceRegression::predict(const Probes& probes, RgbBatch& light) const {
  Network::Hidden hidden;
  Network::Outputs outputs;
  Network::Inputs scaled;
  for (int k = 0; is_scaled_ && k < Network::kInputs; ++k)
    std::ranges::transform(probes.features[k], scaled[k].begin(), scalings_[k]);
  network_.evaluate(is_scaled_ ? scaled : probes.features, probes.count, hidden, outputs);
  HWY_DYNAMIC_DISPATCH(apply_factors)(outputs, probes, light);
}

}  // namespace welkin
#endif
