#include "media/phase_table.h"

#include <numeric>

#include "core/overloaded.h"
#include "optics/crystals.h"
#include "optics/droplets.h"
#include "optics/raindrops.h"

namespace welkin {
namespace {

std::optional<Pattern> pattern_of(const Phase& phase) {
  using Result = std::optional<Pattern>;
  return match(
      phase,
      [](MiePhase mie) { return Result(droplet_pattern(mie.droplet_diameter_um, mie.spread)); },
      [](RainPhase rain) { return Result(raindrop_pattern(rain.drop_diameter_mm)); },
      [](IcePhase ice) { return Result(crystal_pattern(ice.halo)); },
      [](auto) { return Result(); });
}

std::vector<double> bin_shares(const PhaseLobes& lobes) {
  std::vector<double> shares(kAngleBins);
  double before = 1;
  for (int bin = 0; bin < kAngleBins; ++bin) {
    const double below = std::min(phase_share_below(lobes, bin_edge_cosines()[bin + 1]), before);
    shares[bin] = before - below;
    before = below;
  }
  return shares;
}

std::vector<double> bin_shares(const Pattern& pattern, const Bands& mix) {
  std::vector<double> shares;
  shares.reserve(kAngleBins);
  for (const Bands& bin : pattern.shares)
    shares.push_back(std::inner_product(bin.begin(), bin.end(), mix.begin(), 0.0));
  return shares;
}

/// What stands above the body. It keeps the fit's tail, so that samples of it reach every angle.
std::vector<double> peak_part(const std::vector<double>& shares, const PhaseLobes& fit) {
  constexpr double kHighestBodyPerSr = 1;
  constexpr double kWidestRad = radians(18);
  std::vector<double> peak = bin_shares({.g1 = fit.g1});
  for (int bin = 0; bin < kAngleBins; ++bin) {
    peak[bin] = std::min(peak[bin], shares[bin]) / 2;
    if (bin_edges_rad()[bin] < kWidestRad)
      peak[bin] = std::max(peak[bin], shares[bin] - kHighestBodyPerSr * bin_solid_angle_sr(bin));
  }
  return peak;
}

}  // namespace

AngleTable::AngleTable(const std::vector<double>& weights) : shares_{0} {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double sum = 0;
  for (int bin = 0; bin < kAngleBins; ++bin) {
    sum += weights[bin];
    shares_.push_back(sum / total);
    values_.push_back(weights[bin] / total / bin_solid_angle_sr(bin));
    while (static_cast<double>(first_bins_.size()) <= shares_.back() * kAngleBins)
      first_bins_.push_back(bin);
  }
}

double AngleTable::at(double cosine) const { return values_[angle_bin(cosine)]; }

double AngleTable::sample_cosine(double u) const {
  int bin = first_bins_[static_cast<size_t>(u * kAngleBins)];
  while (shares_[bin + 1] <= u) ++bin;
  return std::lerp(bin_edge_cosines()[bin], bin_edge_cosines()[bin + 1],
                   (u - shares_[bin]) / (shares_[bin + 1] - shares_[bin]));
}

PhaseTable::PhaseTable(const Phase& phase) : lobes_(lobes_of(phase)), pattern_(pattern_of(phase)) {
  if (!pattern_) {
    body = AngleTable(bin_shares(lobes_));
    mean_cosine = legendre_moments(lobes_, 2)[1];
    return;
  }
  Bands even;
  even.fill(1.0 / kBlockSize);
  std::vector<double> shares = bin_shares(*pattern_, even);
  mean_cosine = legendre_moments(shares, 2)[1];
  const std::vector<double> in_peak = peak_part(shares, lobes_);
  tints_.resize(kAngleBins);
  for (int bin = 0; bin < kAngleBins; ++bin) {
    for (int band = 0; band < kBlockSize; ++band)
      tints_[bin][band] =
          static_cast<float>(pattern_->shares[bin][band] / std::max(shares[bin], 1e-300));
    peak_share += in_peak[bin];
    shares[bin] -= in_peak[bin];
  }
  peak = AngleTable(in_peak);
  body = AngleTable(shares);
  if (const auto* ice = std::get_if<IcePhase>(&phase)) plate_share = ice->halo * ice->plates;
}

Block PhaseTable::tint(double cosine) const {
  if (pattern_) return tints_[angle_bin(cosine)];
  Block ones;
  ones.fill(1);
  return ones;
}

std::vector<double> PhaseTable::moments(const Bands& mix) const {
  if (pattern_) return legendre_moments(bin_shares(*pattern_, mix), pattern_->moment_count);
  std::vector<double> moments = legendre_moments(lobes_, Pattern::kMostMoments);
  while (moments.size() > 40 && std::abs(moments.back()) < 1e-8) moments.pop_back();
  return moments;
}

}  // namespace welkin
