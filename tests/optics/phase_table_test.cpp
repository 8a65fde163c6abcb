#include "media/phase_table.h"

#include "support/test.h"

namespace welkin::test {
namespace {

double grey_value(const PhaseTable& table, double cosine) {
  return std::lerp(table.body.at(cosine), table.peak_share > 0 ? table.peak.at(cosine) : 0,
                   table.peak_share);
}

TEST_CASE("every phase table integrates to 1 in every band, and samples its mean cosine") {
  const PhaseTable table(GENERATE(as<Phase>(), MiePhase(), MiePhase{5, 0.4}, RainPhase(),
                                  RainPhase{0.1}, IcePhase(), HgPhase(), IsotropicPhase()));
  // Not on the table's own bins: the chord is the fourth power of an even variable.
  constexpr int kSteps = 200000;
  Bands sums{};
  for (int i = 0; i < kSteps; ++i) {
    const double u = (i + 0.5) / kSteps;
    const double cosine = 1 - 2 * std::pow(u, 8);
    const double part = grey_value(table, cosine) * 32 * kPi * std::pow(u, 7) / kSteps;
    const Block tint = table.tint(cosine);
    for (int band = 0; band < kBlockSize; ++band) sums[band] += part * tint[band];
  }
  for (const double sum : sums) CHECK(sum == within(1, 1e-3));
  const auto mean_cosine = [](const AngleTable& part) {
    double sum = 0;
    for (int i = 0; i < kSteps; ++i) sum += part.sample_cosine((i + 0.5) / kSteps);
    return sum / kSteps;
  };
  CHECK(std::lerp(mean_cosine(table.body), table.peak_share > 0 ? mean_cosine(table.peak) : 0,
                  table.peak_share) == within(table.mean_cosine, 1e-4));
}

TEST_CASE("a table of lobes keeps their values, and bins keep their moments") {
  const Phase phase = GENERATE(as<Phase>(), HgPhase(), DoubleHgPhase(), IsotropicPhase());
  const PhaseLobes lobes = lobes_of(phase);
  const PhaseTable table(phase);
  for (const double angle_deg : {0.2, 1.0, 10.0, 90.0, 179.0}) {
    const double cosine = std::cos(radians(angle_deg));
    CHECK(grey_value(table, cosine) == near(phase_value(lobes, cosine), 0.01));
  }
  std::vector<double> shares(kAngleBins);
  for (int bin = 0; bin < kAngleBins; ++bin) {
    shares[bin] = phase_share_below(lobes, bin_edge_cosines()[bin]) -
                  phase_share_below(lobes, bin_edge_cosines()[bin + 1]);
  }
  for (const int l : {0, 1, 2, 20})
    CHECK(legendre_moments(shares, 21)[l] == within(legendre_moments(lobes, 21)[l], 2e-5));
}

}  // namespace
}  // namespace welkin::test
