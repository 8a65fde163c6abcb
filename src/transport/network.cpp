#include "transport/network.h"

#include <span>

#include "core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/network.cpp"
#include <hwy/foreach_target.h>

#include "core/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

using Weights = Network::Weights;
constexpr int kHidden = Network::kHidden;

/// A matrix whose entries are `row_step` and `column_step` floats apart.
struct Strided {
  const float* first;
  ptrdiff_t row_step;
  ptrdiff_t column_step;
};

/// Calls `finish(row, column, vector)` with each part of a times b. Rows go four at a time.
template <int kColumns, class Finish>
HWY_INLINE void multiply(Strided a, int rows, int inner, const float* b, const Finish& finish) {
  constexpr int kRows = 4;
  constexpr int kVectors = std::min(kColumns / kLanes, 2);
  for (int row = 0; row < rows; row += kRows) {
    for (int column = 0; column < kColumns; column += kVectors * kLanes) {
      std::array<Float, size_t{kRows} * kVectors> sums;
#pragma GCC unroll 8
      for (Float& sum : sums) sum = 0.0F;
      for (int k = 0; k < inner; ++k) {
#pragma GCC unroll 8
        for (int n = 0; n < kRows * kVectors; ++n) {
          sums[n] = mul_add(a.first[(row + n / kVectors) * a.row_step + k * a.column_step],
                            load(b + k * kColumns + column + n % kVectors * kLanes), sums[n]);
        }
      }
#pragma GCC unroll 8
      for (int n = 0; n < kRows * kVectors; ++n)
        finish(row + n / kVectors, column + n % kVectors * kLanes, sums[n]);
    }
  }
}

/// A rectifier with a parabola for its corner, since a kink would show as a line on a cloud.
HWY_INLINE Float activate(Float x) {
  const Float bend = saturate(mul_add(x, 0.5F, 0.5F));
  return mul_add(bend, bend, max(x - 1.0F, 0.0F));
}

HWY_INLINE Float slope_at_activation(Float y) { return sqrt(min(y, 1.0F)); }

void run_forward(const Weights& weights, const Network::Inputs& inputs, int count,
                 Network::Hidden& hidden, Network::Outputs& outputs) {
  const float* w = weights.values.data();
  multiply<kHidden>({inputs[0].data(), 1, kBatchSize}, count, Network::kInputs, w,
                    [&](int i, int unit, Float x) { store(activate(x), &hidden[0][i][unit]); });
  multiply<kHidden>({hidden[0][0].data(), kHidden, 1}, count, kHidden, w + Weights::kSecond,
                    [&](int i, int unit, Float x) { store(activate(x), &hidden[1][i][unit]); });
  multiply<Network::kOutputs>({hidden[1][0].data(), kHidden, 1}, count, kHidden,
                              w + Weights::kThird,
                              [&](int i, int unit, Float x) { store(x, &outputs[i][unit]); });
}

void run_backward(const Weights& weights, const Network::Inputs& inputs, int count,
                  const Network::Hidden& hidden, const Network::Outputs& slopes,
                  Weights& gradient) {
  Network::Hidden by_hidden;
  const auto propagate = [&](const float* from, int width, int first_weight, int layer) {
    Floats<kHidden * kHidden> transposed;
    for (int unit = 0; unit < kHidden; ++unit) {
      for (int i = 0; i < width; ++i)
        transposed[i * kHidden + unit] = weights.values[first_weight + unit * width + i];
    }
    multiply<kHidden>(
        {from, width, 1}, count, width, transposed.data(), [&](int i, int unit, Float x) {
          store(x * slope_at_activation(load(&hidden[layer][i][unit])), &by_hidden[layer][i][unit]);
        });
  };
  propagate(slopes[0].data(), Network::kOutputs, Weights::kThird, 1);
  propagate(by_hidden[1][0].data(), kHidden, Weights::kSecond, 0);
  const auto into = [&](int first_weight, int width) {
    return [&gradient, first_weight, width](int row, int column, Float x) {
      store(x, &gradient.values[first_weight + row * width + column]);
    };
  };
  multiply<kHidden>({inputs[0].data(), kBatchSize, 1}, Network::kInputs, count,
                    by_hidden[0][0].data(), into(0, kHidden));
  multiply<kHidden>({hidden[0][0].data(), 1, kHidden}, kHidden, count, by_hidden[1][0].data(),
                    into(Weights::kSecond, kHidden));
  multiply<Network::kOutputs>({hidden[1][0].data(), 1, kHidden}, kHidden, count, slopes[0].data(),
                              into(Weights::kThird, Network::kOutputs));
}

void step_weights(const Weights& gradient, int steps, Network::Step step, Weights& mean_slope,
                  Weights& mean_square, Weights& weights) {
  // Plain means at first, in place of Adam's correction for starting at 0.
  const float slope_share = std::max(1.0F / static_cast<float>(steps), 0.1F);
  const float square_share = std::max(1.0F / static_cast<float>(steps), 0.002F);
  const float kept = 1 - step.rate * step.decay;
  for (int i = 0; i < Weights::kCount; i += kLanes) {
    const Float slope = load(&gradient.values[i]);
    const Float mean = lerp(load(&mean_slope.values[i]), slope + 1e-15F, slope_share);
    const Float power =
        lerp(load(&mean_square.values[i]), mul_add(slope, slope, 1e-12F), square_share);
    store(mean, &mean_slope.values[i]);
    store(power, &mean_square.values[i]);
    store(mul_add(mean / sqrt(power), -step.rate, load(&weights.values[i]) * kept),
          &weights.values[i]);
  }
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(run_forward);
HWY_EXPORT(run_backward);
HWY_EXPORT(step_weights);

Network::Network() {
  RandomSequence random(0, 0);
  for (int i = 0; i < Weights::kThird; ++i)
    weights_.values[i] =
        static_cast<float>(random.between(-1, 1) * (i < Weights::kSecond ? 0.7 : 0.35));
}

void Network::evaluate(const Inputs& inputs, int count, Hidden& hidden, Outputs& outputs) const {
  HWY_DYNAMIC_DISPATCH(run_forward)(weights_, inputs, count, hidden, outputs);
}

void Network::descend(const Inputs& inputs, int count, const Hidden& hidden, const Outputs& slopes,
                      Step step) {
  Weights gradient;
  HWY_DYNAMIC_DISPATCH(run_backward)(weights_, inputs, count, hidden, slopes, gradient);
  HWY_DYNAMIC_DISPATCH(step_weights)(gradient, ++steps_, step, mean_slope_, mean_square_, weights_);
}

void Network::draw_together(int first, float share) {
  for (int row = Weights::kThird; row < Weights::kCount; row += kOutputs) {
    const auto three = std::span(weights_.values).subspan(row + first, 3);
    const float mean = (three[0] + three[1] + three[2]) / 3;
    for (float& weight : three) weight += (mean - weight) * share;
  }
}

}  // namespace welkin
#endif
