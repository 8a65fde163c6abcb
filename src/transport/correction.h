// A smooth factor by place, which brings a model of the light to what paths have found.
#pragma once

#include <unordered_map>
#include <vector>

#include "transport/spline_grid.h"

namespace welkin {

/// Sums over samples, in units of the light that is there to be had. Few paths find the sun from a
/// dark place, so as for counts, the variance is taken to go with the expected value.
struct Evidence {
  Rgb seen;
  Rgb expected;
  float variance = 0;

  void add(const Evidence& other, float share) {
    seen = seen + other.seen * share;
    expected = expected + other.expected * share;
    variance += other.variance * share * share;
  }
};

/// Merges samples that lie closer than the finest cells of a correction.
class EvidenceBins {
 public:
  struct Bin {
    Evidence evidence;
    Vec3 place;
    double weight = 0;
  };

  explicit EvidenceBins(double finest_cell) : finest_cell_(finest_cell) {}

  void add(Vec3 place, Rgb seen, Rgb expected, float weight);

  [[nodiscard]] double finest_cell() const { return finest_cell_; }
  [[nodiscard]] std::vector<Bin> bins() const;

 private:
  double finest_cell_;
  std::vector<Bin> sums_;
  std::unordered_map<SplineGrid::Key, size_t> numbers_;
  double squared_error_ = 0;
  double variance_ = 1e-30;
};

/// For a correction to be applied to.
inline RgbBatch unit_factors() {
  RgbBatch ones;
  for (int i = 0; i < kBatchSize; ++i) ones.set(i, {1, 1, 1});
  return ones;
}

/// Splines from coarse to fine. It is 1 where there is no evidence. Places span a few units.
class Correction {
 public:
  Correction() = default;
  /// Colour needs this many times the evidence that brightness does, since its blotches show more.
  Correction(const EvidenceBins& evidence, float color_caution);

  void apply(const Vec3Batch& places, int count, RgbBatch& colors) const;

 private:
  std::vector<SplineGrid> grids_;
};

}  // namespace welkin
