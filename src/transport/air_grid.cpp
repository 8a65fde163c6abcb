#include "transport/air_grid.h"

#include "core/math.h"

namespace welkin {
namespace {

constexpr double kNearAirM = 4e3;
constexpr double kFurthestAirM = 70e3;
constexpr double kLowAirM = 2500;

struct NodeSums {
  double traced = 0;
  double predicted = 0;
  double squared_errors = 0;
};

/// Empirical Bayes. Most nodes share one small variance, and a storm stands out from them.
std::vector<float> shrunk_ratios(const std::vector<NodeSums>& nodes) {
  constexpr double kChanceVariances = 4;
  const auto excess = [](const NodeSums& node) { return node.traced / node.predicted - 1; };
  const auto noise = [](const NodeSums& node) {
    return node.squared_errors / square(node.predicted);
  };
  double common = 0;
  double weights = 1e-300;
  for (const NodeSums& node : nodes) {
    if (node.predicted <= 0) continue;
    common += node.predicted * std::min(square(excess(node)) - noise(node), 0.05);
    weights += node.predicted;
  }
  common = std::max(common / weights, 0.0);
  std::vector<float> factors(nodes.size(), 1);
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].predicted <= 0) continue;
    const double own = excess(nodes[i]);
    const double signal = common + std::max(square(own) - kChanceVariances * noise(nodes[i]), 0.0);
    factors[i] = static_cast<float>(
        std::clamp(1 + own * signal / (signal + noise(nodes[i]) + 1e-9), 0.05, 4.0));
  }
  return factors;
}

}  // namespace

AirPlace AirPlace::of(double azimuth_rad, double distance_m, double altitude_m) {
  const double turns = azimuth_rad / (2 * kPi);
  return {static_cast<float>(turns - std::floor(turns)),
          static_cast<float>(std::log1p(distance_m / kNearAirM) /
                             std::log1p(kFurthestAirM / kNearAirM)),
          static_cast<float>(altitude_m / (std::abs(altitude_m) + kLowAirM))};
}

double AirPlace::distance_m_at(double out) {
  return kNearAirM * std::expm1(out * std::log1p(kFurthestAirM / kNearAirM));
}

template <class Take>
void AirGrid::Level::visit(AirPlace place, const Take& take) const {
  const Between turn = locate(1.0 * place.turn * turns, turns + 1);
  const Between ring = locate(place.out * (rings - 1.0), rings);
  const Between storey = locate(place.up * (storeys - 1.0), storeys);
  const auto weight = [](Between along, int side) {
    return side == 0 ? 1 - along.fraction : along.fraction;
  };
  for (int corner = 0; corner < 8; ++corner) {
    const int r = ring.index + corner / 2 % 2;
    // The innermost ring is one place.
    const int t = r == 0 ? 0 : (turn.index + corner % 2) % turns;
    take(((storey.index + corner / 4) * rings + r) * turns + t,
         weight(turn, corner % 2) * weight(ring, corner / 2 % 2) * weight(storey, corner / 4));
  }
}

float AirGrid::Level::at(AirPlace place) const {
  float sum = 0;
  visit(place, [&](int node, float weight) { sum += weight * factors[node]; });
  return sum;
}

AirGrid::AirGrid(std::span<const Evidence> samples) {
  std::vector<float> predicted(samples.size());
  std::ranges::transform(samples, predicted.begin(), &Evidence::predicted);
  for (Level level : {Level{8, 5, 2}, Level{20, 9, 3}}) {
    std::vector<NodeSums> nodes(static_cast<size_t>(level.turns) * level.rings * level.storeys);
    for (size_t i = 0; i < samples.size(); ++i) {
      level.visit(samples[i].place, [&](int node, double weight) {
        nodes[node].traced += weight * samples[i].traced;
        nodes[node].predicted += weight * predicted[i];
        nodes[node].squared_errors += square(weight * (samples[i].traced - predicted[i]));
      });
    }
    level.factors = shrunk_ratios(nodes);
    for (size_t i = 0; i < samples.size(); ++i) predicted[i] *= level.at(samples[i].place);
    levels_.push_back(std::move(level));
  }
}

void AirGrid::move_toward(const AirGrid& other, float share) {
  for (size_t i = 0; i < levels_.size(); ++i) {
    std::vector<float>& factors = levels_[i].factors;
    std::ranges::transform(factors, other.levels_[i].factors, factors.begin(),
                           [=](float own, float theirs) { return std::lerp(own, theirs, share); });
  }
}

float AirGrid::at(AirPlace place) const {
  const float known = std::clamp(5 * (1.2F - place.out), 0.0F, 1.0F);
  float factor = 1;
  for (const Level& level : levels_) factor *= known > 0 ? level.at(place) : 1;
  return std::lerp(1.0F, factor, known);
}

}  // namespace welkin
