// Many neighbouring rays ask for nearly the same thing. It is found once for each node of a
// lattice in space, when that is first needed, and interpolated.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "core/batch.h"

namespace welkin {

struct Sites {
  Vec3Batch point_m{};
  FloatBatch footprint_m{};
  /// In a query, the width of the cells that will do. Past the coarsest, a site is its own node.
  FloatBatch cell_m{};
  int count = 0;
};

using SiteValues = std::array<FloatBatch, 8>;

class Lattice {
 public:
  /// A site's values may depend on that site alone.
  using Evaluate = std::function<void(const Sites&, SiteValues&)>;

  struct Shape {
    float coarsest_m;
    float footprint_per_cell;  ///< Of a node.
    Vec3 anchor_m;             ///< A node of every level. Let it drift with the cloud.
  };

  explicit Lattice(const Shape& shape);
  ~Lattice();

  /// Any threads may call it. The answers do not depend on what was asked before.
  [[nodiscard]] std::vector<SiteValues> look(std::span<const Sites> queries,
                                             const Evaluate& evaluate) const;

 private:
  class Cache;

  Shape shape_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Cache>> idle_;
};

}  // namespace welkin
