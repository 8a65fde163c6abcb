#include "transport/similarity.h"

#include "support/test.h"

namespace welkin::test {
namespace {

/// By the table that paths read.
double value_at(const TruncatedPhase& phase, double angle_deg) {
  return phase
      .by_chord[std::lround(std::sin(radians(angle_deg) / 2) * (TruncatedPhase::kEntries - 1))];
}

TEST_CASE("a truncated phase function loses its peak, and keeps its shape elsewhere") {
  const PhaseTable whole(GENERATE(Phase(MiePhase()), Phase(IcePhase())));
  const TruncatedPhase truncated(whole, 0.7);
  CHECK(value_at(truncated, 0) < whole.at(1) / 100);
  const auto gain_at = [&](double angle_deg) {
    return value_at(truncated, angle_deg) / whole.at(std::cos(radians(angle_deg)));
  };
  CHECK(gain_at(60) > 1.5);
  CHECK(gain_at(100) == near(gain_at(60), 0.03));
}

TEST_CASE("a truncated phase function's values and quantiles have its mean cosine") {
  const TruncatedPhase phase(PhaseTable(MiePhase{}), GENERATE(0.7, 3.0, 8.0));
  constexpr int kSteps = TruncatedPhase::kEntries - 1;
  double total = 0;
  double by_values = 0;
  double by_quantiles = 0;
  for (int i = 0; i < kSteps; ++i) {
    const double half_chord = (i + 0.5) / kSteps;
    const double share =
        (phase.by_chord[i] + phase.by_chord[i + 1]) * 4 * kPi * half_chord / kSteps;
    total += share;
    by_values += share * (1 - 2 * square(half_chord));
    by_quantiles += (phase.cosines[i] + phase.cosines[i + 1]) / (2.0 * kSteps);
  }
  CHECK(total == within(1, 0.005));
  CHECK(by_values == within(phase.mean_cosine, 0.005));
  CHECK(by_quantiles == within(phase.mean_cosine, 0.005));
}

}  // namespace
}  // namespace welkin::test
