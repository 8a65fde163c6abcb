#include "media/fields/cover_fit.h"

#include <numeric>

#include "core/parallel.h"
#include "media/march.h"

namespace welkin {
namespace {

constexpr int kFitColumns = 4096;

/// Columns round the origin that are clear at one value of a parameter, and covered at another.
struct Bracket {
  double low = -1;
  double high = 1;
  std::vector<int> columns = {};
  int covered_at_low = 0;
};

std::vector<int> every_column(int stride) {
  std::vector<int> columns;
  for (int column = 0; column < kFitColumns; column += stride) columns.push_back(column);
  return columns;
}

/// `middle` is the field halfway. More fullness only adds cloud, so no other column is marched.
std::array<Bracket, 2> halve(const Bracket& whole, const Field& middle, const LayerExtent& layer,
                             double covering_m) {
  // A usual planet and base serve for all, so that the shape depends on neither.
  constexpr double kBaseM = 1000;
  const Medium medium{
      {kEarthRadiusM, kBaseM, kBaseM + layer.thickness_m}, {{0, 0, kBaseM}}, middle};
  const auto limit = static_cast<float>(std::min(covering_m, layer.thickness_m / 8));
  const double reach_m = std::clamp(12 * layer.scale_m, 35e3, 200e3);
  const auto count = static_cast<int>(whole.columns.size());
  std::vector<float> depths(count);
  parallel_for(divide_up(count, kBatchSize), [&](int batch) {
    RaySegments segments;
    for (int i = batch * kBatchSize; i < count && segments.count < kBatchSize; ++i) {
      const int column = whole.columns[i];
      // Near columns count for more, as they do in a picture.
      const double arc_rad = reach_m / kEarthRadiusM * std::pow((column + 0.5) / kFitColumns, 0.7);
      const Vec3 up = direction_from_angles(column * kGoldenAngleRad, kPi / 2 - arc_rad);
      segments.add((up - Vec3{0, 0, 1}) * kEarthRadiusM, up, limit);
    }
    // Cloud hides as much without its finest detail.
    segments.footprint_m.fill(static_cast<float>(layer.thickness_m / 300));
    march(medium, 1, {}, segments);
    std::copy_n(segments.depth.begin(), segments.count, &depths[size_t{kBatchSize} * batch]);
  });
  const double half = (whole.low + whole.high) / 2;
  std::array<Bracket, 2> halves{{{whole.low, half, {}, whole.covered_at_low}, {half, whole.high}}};
  for (int i = 0; i < count; ++i)
    halves[depths[i] >= limit ? 0 : 1].columns.push_back(whole.columns[i]);
  halves[1].covered_at_low = whole.covered_at_low + static_cast<int>(halves[0].columns.size());
  return halves;
}

double fit_fullness(const FieldFamily& family, const LayerExtent& layer) {
  constexpr int kRounds = 11;
  // Blue would show through the thinnest parts of a layer that only just covers them. So an
  // unbroken one must be deeper, and goes past the last gap that the measurement finds.
  constexpr double kUnbrokenDepths = 4;
  constexpr double kUnbrokenMargin = 0.16;
  constexpr double kClosingCover = 0.01;
  const double closed = std::max(1 - (1 - layer.cover) / kClosingCover, 0.0);
  const double covering_m = layer.covering_m * std::lerp(1, kUnbrokenDepths, closed);
  Bracket bracket{.columns = every_column(1)};
  for (int round = 0; round < kRounds; ++round) {
    const auto halves =
        halve(bracket, family((bracket.low + bracket.high) / 2, {}), layer, covering_m);
    bracket = halves[halves[1].covered_at_low < layer.cover * kFitColumns ? 1 : 0];
  }
  return bracket.high + kUnbrokenMargin * closed;
}

std::vector<Stop<double>> measure_surplus(const Field& field, const LayerExtent& layer) {
  constexpr int kStride = 2;
  constexpr int kCount = kFitColumns / kStride;
  constexpr double kNarrowest = 0.005;
  constexpr double kSlope = 0.04;  // Where cover stands still, the surplus must not jump.
  std::vector<Stop<double>> stops;
  std::vector<Bracket> pending{{.columns = every_column(kStride)}};
  while (!pending.empty()) {
    const Bracket bracket = std::move(pending.back());
    pending.pop_back();
    const double width = bracket.high - bracket.low;
    const bool is_wanted = bracket.low < 0 || layer.local_cover == LocalCover::kMoreOrLess;
    if (is_wanted && width > kNarrowest && (width > 1 || bracket.columns.size() > kCount / 16)) {
      FloatBatch surplus;
      surplus.fill(static_cast<float>(bracket.low + width / 2));
      const auto middle = [&](FieldPoints points, FieldValues& values) {
        points.surplus = &surplus;
        field(points, values);
      };
      const auto halves = halve(bracket, middle, layer, layer.covering_m);
      pending.insert(pending.end(), halves.rbegin(), halves.rend());
      continue;
    }
    const double measured = 1.0 * bracket.covered_at_low / kCount;
    const double even =
        layer.cover + bracket.low * (bracket.low < 0 ? layer.cover : 1 - layer.cover);
    const double cover = bracket.low < 0   ? std::min(measured, layer.cover)
                         : bracket.low > 0 ? std::max(measured, layer.cover)
                                           : layer.cover;
    stops.push_back({std::lerp(cover, even, kSlope), bracket.low});
  }
  if (layer.local_cover == LocalCover::kMoreOrLess) stops.push_back({1, 1});
  return stops;
}

}  // namespace

CloudShape fit_cover(const FieldFamily& family, const LayerExtent& layer) {
  const double fullness = fit_fullness(family, layer);
  CloudShape shape{[=](const Moment& moment) { return family(fullness, moment); }, 0,
                   layer.thickness_m, true};
  if (layer.local_cover != LocalCover::kSame)
    shape.surplus_by_cover = measure_surplus(shape.field_at({}), layer);
  return shape;
}

}  // namespace welkin
