#include "media/phase_table.h"

#include "core/math.h"

namespace welkin {
namespace {

constexpr int kAngleBins = 2048;

double cosine_at_edge(int edge) { return 1 - 2 * square(square(1.0 * edge / kAngleBins)); }

}  // namespace

AngleTable::AngleTable(const PhaseLobes& lobes) {
  for (int edge = 0; edge <= kAngleBins; ++edge) {
    const double share = edge == 0 ? 0 : 1 - phase_share_below(lobes, cosine_at_edge(edge));
    shares_.push_back(std::max(share, edge == 0 ? 0 : shares_.back()));
    while (edge > 0 && static_cast<double>(first_bins_.size()) <= share * kAngleBins)
      first_bins_.push_back(edge - 1);
  }
}

double AngleTable::at(double cosine) const {
  const int bin = locate(std::sqrt(safe_sqrt((1 - cosine) / 2)) * kAngleBins, kAngleBins + 1).index;
  return (shares_[bin + 1] - shares_[bin]) /
         (2 * kPi * (cosine_at_edge(bin) - cosine_at_edge(bin + 1)));
}

double AngleTable::sample_cosine(double u) const {
  int bin = first_bins_[static_cast<size_t>(u * kAngleBins)];
  while (shares_[bin + 1] <= u) ++bin;
  return std::lerp(cosine_at_edge(bin), cosine_at_edge(bin + 1),
                   (u - shares_[bin]) / (shares_[bin + 1] - shares_[bin]));
}

PhaseTable::PhaseTable(const Phase& phase) {
  constexpr int kMostMoments = 2400;        // The sun's width smooths the rest away.
  constexpr double kSharpestSmooth = 0.85;  // Few paths would find the sun through a sharper lobe.
  const PhaseLobes lobes = lobes_of(phase);
  moments = legendre_moments(lobes, kMostMoments);
  while (moments.size() > 40 && std::abs(moments.back()) < 1e-8) moments.pop_back();
  if (std::holds_alternative<MiePhase>(phase) || std::holds_alternative<RainPhase>(phase) ||
      std::holds_alternative<IcePhase>(phase)) {
    peak_share = 1 - lobes.share2;
    peak = AngleTable({.g1 = lobes.g1});
    smooth = {0, lobes.g2, lobes.alpha, 1};
    body = AngleTable(smooth);
  } else {
    body = AngleTable(lobes);
    smooth = {std::min(lobes.g1, kSharpestSmooth), std::min(lobes.g2, kSharpestSmooth), lobes.alpha,
              lobes.share2};
  }
}

}  // namespace welkin
