#include "transport/lattice.h"

#include <bit>

namespace welkin {

constexpr int kLatticeLevels = 6;

struct alignas(32) NodeValues : std::array<float, std::tuple_size_v<SiteValues>> {};

/// Numbers by key, with open addressing.
class NumberTable {
 public:
  static constexpr uint32_t kNone = ~0U;

  /// A key that is new has `kNone`, which the caller replaces. No key is 0.
  uint32_t& at(uint64_t key) {
    // The keys of two by two neighbours share a line of the cache.
    const uint64_t within = (key & 1U) | (key >> 19U & 2U);
    size_t i = ((key & ~uint64_t{0x100001}) * 0x9E3779B97F4A7C15U >> shift_) ^ within;
    while (slots_[i].key != key && slots_[i].key != 0) i = (i + 1) & (slots_.size() - 1);
    slots_[i].key = key;
    return slots_[i].number;
  }

  void reserve(size_t keys) {
    if (2 * keys <= slots_.size()) return;
    const auto old = std::exchange(slots_, std::vector<Slot>(std::bit_ceil(2 * keys)));
    shift_ = std::countl_zero(slots_.size()) + 1;
    for (const Slot& slot : old) {
      if (slot.key != 0) at(slot.key) = slot.number;
    }
  }

  void clear() { std::ranges::fill(slots_, Slot()); }

 private:
  struct Slot {
    uint64_t key = 0;
    uint32_t number = kNone;
  };

  std::vector<Slot> slots_;
  int shift_ = 0;
};

class Lattice::Cache {
 public:
  explicit Cache(const Shape& shape)
      : finest_m_(std::ldexp(shape.coarsest_m, 1 - kLatticeLevels)),
        footprint_per_cell_(shape.footprint_per_cell),
        anchor_m_{static_cast<float>(std::remainder(shape.anchor_m.x, shape.coarsest_m)),
                  static_cast<float>(std::remainder(shape.anchor_m.y, shape.coarsest_m)),
                  static_cast<float>(std::remainder(shape.anchor_m.z, shape.coarsest_m))} {}

  void look(std::span<const Sites> queries, const Evaluate& evaluate,
            std::span<SiteValues> answers) {
    constexpr size_t kMostKept = 10000;  // About what a task needs.
    if (nodes_.size() > kMostKept) {
      nodes_.clear();
      cells_.clear();
      node_numbers_.clear();
      cell_numbers_.clear();
    }
    taps_.clear();
    for (const Sites& query : queries) {
      cell_numbers_.reserve(cells_.size() + size_t{2} * kBatchSize);
      node_numbers_.reserve(nodes_.size() + size_t{17} * kBatchSize);
      for (int i = 0; i < query.count; ++i) request(query, i, evaluate);
    }
    flush(evaluate);
    const Tap* tap = taps_.data();
    for (size_t query = 0; query < queries.size(); ++query) {
      for (int i = 0; i < queries[query].count; ++i) {
        const float fade = tap->share_of_next;
        NodeValues values = interpolate(*tap++);
        if (fade > 0) values = mix(values, interpolate(*tap++), fade);
        for (size_t k = 0; k < values.size(); ++k) answers[query][k][i] = values[k];
      }
    }
  }

 private:
  using Index = std::array<int, 3>;

  /// A place in a cell, or a site's own node.
  struct Tap {
    uint32_t number;
    bool is_own;
    std::array<float, 3> fraction = {};
    float share_of_next = 0;
  };

  static uint64_t key_of(const Index& index, int level) {
    const auto part = [](int i) { return static_cast<uint64_t>(i) & 0xFFFFFU; };
    return part(index[0]) | part(index[1]) << 20U | part(index[2]) << 40U |
           static_cast<uint64_t>(level + 1) << 60U;
  }

  static NodeValues mix(const NodeValues& a, const NodeValues& b, float share) {
    NodeValues values;
    for (size_t k = 0; k < values.size(); ++k) values[k] = a[k] + (b[k] - a[k]) * share;
    return values;
  }

  [[nodiscard]] NodeValues interpolate(const Tap& tap) const {
    if (tap.is_own) return nodes_[tap.number];
    const std::array<uint32_t, 8>& corners = cells_[tap.number];
    const auto edge = [&](size_t first) {
      return mix(nodes_[corners[first]], nodes_[corners[first + 1]], tap.fraction[0]);
    };
    return mix(mix(edge(0), edge(2), tap.fraction[1]), mix(edge(4), edge(6), tap.fraction[1]),
               tap.fraction[2]);
  }

  /// The last part of each octave fades into the next, so that no level has an edge.
  void request(const Sites& query, int i, const Evaluate& evaluate) {
    constexpr float kFadeFrom = 1.6F;
    const float cells =
        std::clamp(query.cell_m[i] / finest_m_, 1.0F, 1.0F * (1U << kLatticeLevels));
    const int level = 31 - std::countl_zero(static_cast<uint32_t>(cells));
    const float fade = (cells / static_cast<float>(1U << level) - kFadeFrom) / (2 - kFadeFrom);
    add_tap(query, i, level, evaluate);
    if (fade <= 0) return;
    taps_.back().share_of_next = fade;
    add_tap(query, i, level + 1, evaluate);
  }

  void add_tap(const Sites& query, int i, int level, const Evaluate& evaluate) {
    const std::array point_m{query.point_m.x[i], query.point_m.y[i], query.point_m.z[i]};
    if (level == kLatticeLevels)
      return taps_.push_back({add_node(point_m, query.footprint_m[i], evaluate), true});
    const float cell_m = finest_m_ * static_cast<float>(1U << level);
    const float per_m = 1 / cell_m;
    Index index;
    Tap& tap = taps_.emplace_back(Tap{0, false});
    for (size_t axis = 0; axis < 3; ++axis) {
      const float place = (point_m[axis] - anchor_m_[axis]) * per_m;
      index[axis] = static_cast<int>(place);
      index[axis] -= place < static_cast<float>(index[axis]) ? 1 : 0;
      tap.fraction[axis] = place - static_cast<float>(index[axis]);
    }
    uint32_t& number = cell_numbers_.at(key_of(index, level));
    if (number == NumberTable::kNone) number = add_cell(index, level, cell_m, evaluate);
    tap.number = number;
  }

  uint32_t add_cell(const Index& first, int level, float cell_m, const Evaluate& evaluate) {
    std::array<uint32_t, 8>& corners = cells_.emplace_back();
    for (int corner = 0; corner < 8; ++corner) {
      const Index index{first[0] + corner % 2, first[1] + corner / 2 % 2, first[2] + corner / 4};
      uint32_t& number = node_numbers_.at(key_of(index, level));
      const auto at_m = [&](size_t axis) {
        return static_cast<float>(index[axis]) * cell_m + anchor_m_[axis];
      };
      if (number == NumberTable::kNone)
        number = add_node({at_m(0), at_m(1), at_m(2)}, cell_m * footprint_per_cell_, evaluate);
      corners[corner] = number;
    }
    return static_cast<uint32_t>(cells_.size() - 1);
  }

  uint32_t add_node(const std::array<float, 3>& point_m, float footprint_m,
                    const Evaluate& evaluate) {
    if (pending_.count == kBatchSize) flush(evaluate);
    pending_.point_m.set(pending_.count, {point_m[0], point_m[1], point_m[2]});
    pending_.footprint_m[pending_.count] = footprint_m;
    return static_cast<uint32_t>(nodes_.size()) + pending_.count++;
  }

  void flush(const Evaluate& evaluate) {
    if (pending_.count == 0) return;
    evaluate(pending_, found_);
    for (int i = 0; i < pending_.count; ++i) {
      NodeValues& values = nodes_.emplace_back();
      for (size_t k = 0; k < values.size(); ++k) values[k] = found_[k][i];
    }
    pending_.count = 0;
  }

  Sites pending_;
  SiteValues found_{};
  float finest_m_;
  float footprint_per_cell_;
  std::array<float, 3> anchor_m_;
  NumberTable node_numbers_;
  NumberTable cell_numbers_;
  std::vector<NodeValues> nodes_;
  std::vector<std::array<uint32_t, 8>> cells_;
  std::vector<Tap> taps_;
};

Lattice::Lattice(const Shape& shape) : shape_(shape) {}
Lattice::~Lattice() = default;

std::vector<SiteValues> Lattice::look(std::span<const Sites> queries,
                                      const Evaluate& evaluate) const {
  std::vector<SiteValues> answers(queries.size());
  if (queries.empty()) return answers;
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.push_back(std::make_unique<Cache>(shape_));
  std::unique_ptr<Cache> cache = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  cache->look(queries, evaluate, answers);
  lock.lock();
  idle_.push_back(std::move(cache));
  return answers;
}

}  // namespace welkin
