#include "atmosphere/diffuse_field.h"

#include "atmosphere/bend.h"
#include "core/check.h"
#include "core/parallel.h"
#include "core/quadrature.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "atmosphere/diffuse_field.cpp"
#include <hwy/foreach_target.h>

#include "atmosphere/march-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

using Node = DiffuseField::Node;

// Zenith angles are Gauss nodes on each side of the horizon, where the light changes fastest.
constexpr int kSkyRays = 12;
constexpr int kGroundRays = 7;
constexpr int kCoarseSkyRays = 7;
constexpr int kCoarseGroundRays = 4;
constexpr int kAzimuths = kDegree + 1;  // Over half a turn; enough to tell every mode apart.

/// A step takes its source from its middle, which loses light when the step is optically thick.
int steps_for(const AirMedium& medium) {
  const double depth = medium.air_scattering_per_m[kGreenBand] * kAirScaleHeightM +
                       medium.aerosol_scattering_per_m[kGreenBand] * medium.aerosol_scale_height_m;
  return static_cast<int>(std::min((medium.has_coarse_tables ? 8 : 14) + 16 * depth, 96.0));
}

double azimuth_rad(int i) { return kPi * (i + 0.5) / kAzimuths; }

/// A cone of directions round the vertical.
struct Ring {
  Path path;
  double cos_zenith;
  double solid_angle_sr;  ///< Of one azimuth and its mirror image.
};

std::vector<Ring> rings_at(const AirMedium& medium, int level) {
  const double altitude_m = kAirHeightM * std::pow(level / (DiffuseField::kAltitudes - 1.0), 3);
  const double horizon = horizon_cosine(medium.radius_m + altitude_m, medium.radius_m);
  const bool is_coarse = medium.has_coarse_tables;
  std::vector<Ring> rings;
  for (const bool to_ground : {false, true}) {
    for (const auto [cosine, weight] :
         to_ground ? gauss_legendre(is_coarse ? kCoarseGroundRays : kGroundRays, -1, horizon)
                   : gauss_legendre(is_coarse ? kCoarseSkyRays : kSkyRays, horizon, 1)) {
      rings.push_back({trace_path(medium, {altitude_m, cosine, to_ground}, steps_for(medium)),
                       cosine, weight * 2 * kPi / kAzimuths});
    }
  }
  return rings;
}

/// Sunlight that has been scattered, or has bounced, once.
void add_first_order(const AirMedium& medium, const ColumnTable& table, const Ring& ring,
                     const SunFan& fan, std::vector<Spectrum>& radiance) {
  std::vector<float> air_phase(fan.size());
  std::vector<float> aerosol_phase(fan.size());
  for (int i = 0; i < fan.size(); ++i) {
    const double cosine = fan.cos_scattering(i, ring.cos_zenith);
    double previous = 0;
    double polynomial = 1;
#pragma GCC unroll 12
    for (int l = 0; l <= kDegree; ++l) {
      const auto term = static_cast<float>((2 * l + 1) / (4 * kPi) * polynomial);
      previous = std::exchange(
          polynomial, (2 * l + 1.0) / (l + 1) * cosine * polynomial - l / (l + 1.0) * previous);
      air_phase[i] += term * medium.air_moments[l];
      aerosol_phase[i] += term * medium.aerosol_moments[l];
    }
  }
  for (const Step& step : ring.path.steps) {
    fan.direct(medium, table, step.point, [&](int i, const Wide& sun, float) {
      accumulate(radiance[i], sun,
                 mul_add(load(step.air_weight), air_phase[i],
                         load(step.aerosol_weight) * aerosol_phase[i]));
    });
  }
  if (!ring.path.to_ground) return;
  fan.direct(medium, table, ring.path.end, [&](int i, const Wide& sun, float cosine) {
    accumulate(radiance[i], sun * load(ring.path.ground_weight), std::max(cosine, 0.0F));
  });
}

void add_next_order(const AirMedium& medium, const DiffuseField& last, const Ring& ring,
                    SunFan& fan, std::vector<Spectrum>& radiance) {
  for (const Step& step : ring.path.steps) {
    fan.scattered(medium, last, step,
                  [&](int i, const Wide& light) { accumulate(radiance[i], light); });
  }
  if (!ring.path.to_ground) return;
  fan.irradiance(last, &Node::from_above, ring.path.end, [&](int i, const Wide& light) {
    accumulate(radiance[i], light, load(ring.path.ground_weight));
  });
}

/// Adds the light of one ring to the harmonics of each column.
void project(const Ring& ring, const std::vector<Spectrum>& radiance, std::span<Node> nodes) {
  static const auto kCosines = [] {
    std::array<std::array<float, kAzimuths>, kDegree + 1> cosines{};
    for (int m = 0; m <= kDegree; ++m) {
      for (int i = 0; i < kAzimuths; ++i) {
        cosines[m][i] = static_cast<float>(std::cos(m * azimuth_rad(i)));
      }
    }
    return cosines;
  }();
  const PolarHarmonics harmonics = polar_harmonics(ring.cos_zenith);
  const Spectrum* samples = radiance.data();
  for (Node& node : nodes) {
    for (int m = 0, k = 0; m <= kDegree; ++m) {
      Wide mode = wide(0);
      for (int i = 0; i < kAzimuths; ++i) mode = mul_add(load(samples[i]), kCosines[m][i], mode);
      mode = mode * static_cast<float>(ring.solid_angle_sr);
      for (int l = m; l <= kDegree; ++l, ++k) accumulate(node.radiance[k], mode, harmonics[k]);
      if (m > 0) continue;
      accumulate(ring.cos_zenith > 0 ? node.from_above : node.from_below, mode,
                 static_cast<float>(std::abs(ring.cos_zenith)));
    }
    samples += kAzimuths;
  }
}

void add_scaled(const Node& node, const Wide& factor, Node& sum) {
  for (int k = 0; k < kHarmonics; ++k) accumulate(sum.radiance[k], load(node.radiance[k]), factor);
  accumulate(sum.from_above, load(node.from_above), factor);
  accumulate(sum.from_below, load(node.from_below), factor);
}

/// The mean radiance, summed over all nodes: a measure of how much light an order holds.
Spectrum total_light(const DiffuseField& field) {
  Spectrum sum{};
  for (const Node& node : field.nodes.span()) accumulate(sum, load(node.radiance[0]));
  return sum;
}

/// Late orders are copies of one another, each weaker by a steady ratio, so the rest of the series
/// can be summed at once when the ratio has settled.
class SeriesTail {
 public:
  /// Takes the next order. True when the tail is known well enough.
  bool settles_with(const Spectrum& light, float tolerance) {
    constexpr float kLargestRatio = 0.995F;
    bool settled = true;
    for (int band = 0; band < kBands; ++band) {
      const float ratio =
          last_[band] > 0 ? std::clamp(light[band] / last_[band], 0.0F, kLargestRatio) : 0;
      const float predicted = factor_[band] * last_[band] - light[band];
      factor_[band] = ratio / (1 - ratio);
      sum_[band] += light[band];
      settled &= std::abs(factor_[band] * light[band] - predicted) <= tolerance * sum_[band];
    }
    last_ = light;
    return settled;
  }

  /// All later orders together, as a multiple of the last.
  [[nodiscard]] const Spectrum& factor() const { return factor_; }

 private:
  Spectrum last_{}, sum_{}, factor_{};
};

/// Above the haze, coarse tables gather light at every second level, and at the top.
bool is_gathered(const AirMedium& medium, int level) {
  constexpr int kHazyLevels = 10;
  return !medium.has_coarse_tables || level % 2 == 0 || level < kHazyLevels ||
         level + 1 == DiffuseField::kAltitudes;
}

void fill_from_neighbours(int level, DiffuseField& field) {
  for (int c = 0; c < field.columns.count; ++c) {
    for (const int other : {level - 1, level + 1})
      add_scaled(field.at(other, c), wide(0.5F), field.level(level)[c]);
  }
}

DiffuseField solve(const AirMedium& medium, const ColumnTable& table,
                   const DiffuseField::Columns& columns) {
  const int fewest_orders = medium.has_coarse_tables ? 3 : 4;
  const float tolerance = medium.has_coarse_tables ? 0.01F : 0.002F;
  constexpr int kMostOrders = 60;
  SunFan all_suns;
  for (int column = 0; column < columns.count; ++column) {
    for (int i = 0; i < kAzimuths; ++i) {
      all_suns.add(columns.first_rad + column * columns.step_rad, azimuth_rad(i));
    }
  }
  const auto make_field = [&] {
    return DiffuseField{columns, Buffer<Node>(size_t{DiffuseField::kAltitudes} * columns.count)};
  };
  DiffuseField sum = make_field();
  if (medium.is_empty()) {
    std::ranges::fill(sum.nodes.span(), Node{});
    return sum;
  }
  DiffuseField last = make_field();
  DiffuseField next = make_field();
  std::vector<std::vector<Ring>> rings(DiffuseField::kAltitudes);
  SeriesTail tail;
  for (int order = 1; order <= kMostOrders; ++order) {
    parallel_for(DiffuseField::kAltitudes, [&](int level) {
      std::ranges::fill(next.level(level), Node{});
      if (!is_gathered(medium, level)) return;
      if (order == 1) rings[level] = rings_at(medium, level);
      SunFan fan = all_suns;
      for (const Ring& ring : rings[level]) {
        std::vector<Spectrum> radiance(fan.size());
        order == 1 ? add_first_order(medium, table, ring, fan, radiance)
                   : add_next_order(medium, last, ring, fan, radiance);
        project(ring, radiance, next.level(level));
      }
    });
    parallel_for(DiffuseField::kAltitudes, [&](int level) {
      if (order == 1) std::ranges::fill(sum.level(level), Node{});
      if (!is_gathered(medium, level)) fill_from_neighbours(level, next);
      for (int c = 0; c < columns.count; ++c)
        add_scaled(next.at(level, c), wide(1), sum.level(level)[c]);
    });
    std::swap(last, next);
    if (tail.settles_with(total_light(last), tolerance) && order >= fewest_orders) break;
  }
  for (size_t i = 0; i < sum.nodes.size(); ++i) {
    add_scaled(last.nodes[i], load(tail.factor()), sum.nodes[i]);
  }
  return sum;
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(solve);

DiffuseField solve_diffuse_field(const AirMedium& medium, const ColumnTable& table,
                                 const DiffuseField::Columns& columns) {
  return HWY_DYNAMIC_DISPATCH(solve)(medium, table, columns);
}

namespace {

/// How much further apart a coarse table's columns lie.
double coarsening(double sun_elevation_rad) {
  return 1 + std::clamp(sun_elevation_rad / radians(5), 0.0, 1.0) +
         std::clamp(sun_elevation_rad / radians(10) - 1, 0.0, 1.0);
}

}  // namespace

DiffuseField::Columns columns_in_sight(const AirMedium& medium, double altitude_m,
                                       double sun_zenith_rad) {
  // On Earth the air reaches 10 degrees beyond the horizon. On a smaller planet it reaches further.
  const double air_arc_rad = dip_rad(medium.radius_m, kAirHeightM);
  const double beyond_horizon_rad = 1.39 * air_arc_rad;  // That air, and the air that lights it.
  const double last_daylight_rad = kPi / 2 - 0.4 * air_arc_rad;  // All twilight comes from here.
  const double night_rad = std::min(kPi / 2 + 3.47 * air_arc_rad, kPi);
  constexpr int kMostColumns = 96;
  const double horizon_arc_rad = dip_rad(medium.radius_m, altitude_m);
  const double reach_rad = horizon_arc_rad + beyond_horizon_rad;
  const double first_rad = std::clamp(sun_zenith_rad - reach_rad, 0.0, last_daylight_rad);
  const double last_rad = std::min(sun_zenith_rad + reach_rad, night_rad);
  // Twilight falls by a factor of e in a degree; daylight hardly changes in five.
  const double step_rad =
      std::clamp((kPi / 2 - sun_zenith_rad - horizon_arc_rad) / 5, radians(0.75), radians(5)) *
      (medium.has_coarse_tables ? coarsening(kPi / 2 - sun_zenith_rad) : 1);
  const int count =
      std::min(static_cast<int>(std::ceil((last_rad - first_rad) / step_rad)) + 1, kMostColumns);
  check_invariant(count >= 2, "the diffuse field has columns to interpolate between");
  return {first_rad, (last_rad - first_rad) / (count - 1), count};
}

}  // namespace welkin
#endif
