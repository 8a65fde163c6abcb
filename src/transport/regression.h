#pragma once

#include "transport/training.h"

namespace welkin {

struct FeatureScaling {
  float gain = 1;
  float offset = 0;

  /// Held in range, for a cloud that lies outside what was trained on.
  float operator()(float feature) const { return std::clamp(feature * gain + offset, -3.0F, 3.0F); }
};

/// On what terms a batch of samples is learnt from.
struct SampleTerms {
  RgbBatch factor;  ///< The prediction will be multiplied by this.
  FloatBatch weight;
};

/// The diffuse light that fragments with given features have on average. Features are known at
/// every pixel, so this carries all the fine detail of the shading, and carries it without noise.
/// The network gives the logarithms of two colours, which multiply the sun and the ambient light.
class RadianceRegression {
 public:
  explicit RadianceRegression(Fidelity fidelity) : is_scaled_(fidelity == Fidelity::kClose) {}

  /// Learns on from where it is.
  void train(std::span<const TrainingBatch> samples, std::span<const SampleTerms> terms,
             int epochs);

  void predict(const Probes& probes, RgbBatch& light) const;

 private:
  bool is_scaled_;
  std::array<FeatureScaling, Network::kInputs> scalings_;
  Network network_;
};

}  // namespace welkin
