// A small multilayer perceptron. Its sums have one order on every machine.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/batch.h"

namespace welkin {

class Network {
 public:
  static constexpr int kInputs = 16;
  static constexpr int kHidden = 32;
  static constexpr int kOutputs = kBlockSize;

  using Inputs = std::array<FloatBatch, kInputs>;
  using Outputs = std::array<Block, kBatchSize>;  ///< By sample.

  /// The units of both hidden layers, by sample.
  using Hidden = std::array<std::array<Floats<kHidden>, kBatchSize>, 2>;

  /// Each matrix has a row for each of its inputs. There are no biases: one input should be 1.
  struct Weights {
    static constexpr int kSecond = kInputs * kHidden;
    static constexpr int kThird = kSecond + kHidden * kHidden;
    static constexpr int kCount = kThird + kHidden * kOutputs;
    Floats<kCount> values{};
  };

  /// Its outputs start at 0.
  Network();

  void evaluate(const Inputs& inputs, int count, Hidden& hidden, Outputs& outputs) const;

  struct Step {
    float rate;
    float decay;  ///< The weights shrink by this share of the rate.
  };

  /// One step of AdamW (Loshchilov and Hutter 2019), after `evaluate`. `slopes` are those of the
  /// loss by each output.
  void descend(const Inputs& inputs, int count, const Hidden& hidden, const Outputs& slopes,
               Step step);

  /// Moves the weights of the three outputs from `first` on this share of the way to their mean.
  void draw_together(int first, float share);

 private:
  Weights weights_;
  Weights mean_slope_;
  Weights mean_square_;
  int steps_ = 0;
};

}  // namespace welkin
