#include "media/fields/distance_grid.h"

#include <span>

#include "core/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "media/fields/distance_grid.cpp"
#include <hwy/foreach_target.h>

#include "core/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

/// Each ball is x, y from this row, z, radius, and how far from its centre distances are set.
void add_to_row(std::span<const std::array<float, 5>> balls, int row, DistanceGrid& grid) {
  const hn::Rebind<uint8_t, UIntTag> bytes;
  const float level_voxels = grid.level_voxels;
  for (const auto& [ball_x, ball_y, ball_z, radius, reach] : balls) {
    const float half = std::sqrt(std::max(reach * reach - ball_y * ball_y, 0.0F));
    const auto level = [&](float height) {
      return std::clamp(static_cast<int>(height / level_voxels + 1), 0, grid.levels);
    };
    const int end = level(ball_z + half);
    const Float at_centre =
        DistanceGrid::kSurfaceCode + 0.5F - radius * DistanceGrid::kCodesPerVoxel;
    for (int z = level(ball_z - half) / kLanes * kLanes; z < end; z += kLanes) {
      const Float up = mul_add(count_from(z), level_voxels, -ball_z);
      const Float aside = mul_add(up, up, ball_y * ball_y);
      for (auto x = static_cast<int>(std::ceil(ball_x - half));
           static_cast<float>(x) <= ball_x + half; ++x) {
        const float along = static_cast<float>(x) - ball_x;
        const Float apart = sqrt(aside + along * along);
        // Without the limit, codes would depend on the width of a vector.
        const Float code =
            select(apart > reach, 255.0F, mul_add(apart, DistanceGrid::kCodesPerVoxel, at_centre));
        uint8_t* codes = &grid.codes[grid.offset_of(x, row) + z];
        hn::StoreU(
            hn::Min(hn::LoadU(bytes, codes), hn::DemoteTo(bytes, hn::ConvertTo(IntTag(), code.v))),
            bytes, codes);
      }
    }
  }
}

/// Lowers each code to a neighbour's plus the step between them.
class Spreader {
 public:
  explicit Spreader(DistanceGrid& grid)
      : grid_(grid),
        levels_(grid.levels),
        row_bytes_(levels_ * grid.side),
        padded_(row_bytes_ + 4 * levels_) {
    for (size_t n = 0; n < lids_.size(); ++n) {
      lids_[n].resize(padded_.size());
      for (ptrdiff_t i = 0; i < std::ssize(padded_); i += levels_)
        std::fill_n(&lids_[n][i], 1U << n, 255);
    }
  }

  void run() {
    constexpr int kLap = 12;  // The furthest distance, for what wraps round.
    for (int y = 0; y < grid_.side; ++y) {
      for (size_t n = 0; n < lids_.size(); ++n) along_z(y, n);
      for (const int way : {1, -1}) along_x(y, way, kLap);
    }
    for (const int way : {1, -1}) {
      for (int y = 0; y < grid_.side + kLap; ++y) from_row(way * (y + 1), way * y);
    }
  }

 private:
  using Tag = hn::CappedTag<uint8_t, 16>;
  using Codes = hn::Vec<Tag>;
  static constexpr auto kWidth = static_cast<ptrdiff_t>(hn::MaxLanes(Tag()));

  static HWY_INLINE Codes read(const uint8_t* from) { return hn::LoadU(Tag(), from); }

  static HWY_INLINE void lower(uint8_t* codes, Codes most) {
    hn::StoreU(hn::Min(read(codes), most), Tag(), codes);
  }

  [[nodiscard]] Codes rise(float level_squared, float levels) const {
    const float up = levels * grid_.level_voxels;
    const float voxels = std::sqrt(level_squared + up * up);
    return hn::Set(Tag(), static_cast<uint8_t>(
                              std::min(std::round(voxels * DistanceGrid::kCodesPerVoxel), 255.0F)));
  }

  /// The lower of the codes 2^n levels above and below, within the column.
  [[nodiscard]] HWY_INLINE Codes above_or_below(const uint8_t* row, ptrdiff_t i, size_t n) const {
    const ptrdiff_t apart = ptrdiff_t{1} << n;
    const uint8_t* lid = &lids_[n][i + levels_];
    return hn::Min(hn::Or(read(row + i - apart), read(lid)),
                   hn::Or(read(row + i + apart), read(lid + apart)));
  }

  /// A copy, with the columns that wrap round on both sides.
  const uint8_t* copy_of_row(int y) {
    const uint8_t* row = &grid_.codes[grid_.offset_of(0, y)];
    uint8_t* copy = &padded_[2 * levels_];
    std::copy_n(row, row_bytes_, copy);
    std::copy_n(row, levels_, copy + row_bytes_);
    std::copy_n(row + row_bytes_ - levels_, levels_, copy - levels_);
    return copy;
  }

  void along_z(int y, size_t n) {
    const uint8_t* before = copy_of_row(y);
    uint8_t* row = &grid_.codes[grid_.offset_of(0, y)];
    const Codes step = rise(0, static_cast<float>(1U << n));
    for (ptrdiff_t i = 0; i < row_bytes_; i += kWidth)
      lower(row + i, hn::SaturatedAdd(above_or_below(before, i, n), step));
  }

  void along_x(int y, int way, int lap) {
    const Codes straight = rise(1, 0);
    for (ptrdiff_t z = 0; z < levels_; z += kWidth) {
      Codes last = hn::Set(Tag(), 255);
      for (int x = 0; x < grid_.side + lap; ++x) {
        uint8_t* codes = &grid_.codes[grid_.offset_of(way * x, y) + z];
        last = hn::Min(read(codes), hn::SaturatedAdd(last, straight));
        hn::StoreU(last, Tag(), codes);
      }
    }
  }

  void from_row(int y, int neighbour) {
    const uint8_t* from = copy_of_row(neighbour);
    uint8_t* row = &grid_.codes[grid_.offset_of(0, y)];
    const std::array steps{rise(1, 0), rise(2, 0), rise(1, 1), rise(2, 1)};
    for (ptrdiff_t i = 0; i < row_bytes_; i += kWidth) {
      const Codes level = hn::Min(
          hn::SaturatedAdd(read(from + i), steps[0]),
          hn::SaturatedAdd(hn::Min(read(from + i - levels_), read(from + i + levels_)), steps[1]));
      const Codes corners =
          hn::Min(above_or_below(from - levels_, i, 0), above_or_below(from + levels_, i, 0));
      lower(row + i, hn::Min(hn::Min(level, hn::SaturatedAdd(corners, steps[3])),
                             hn::SaturatedAdd(above_or_below(from, i, 0), steps[2])));
    }
  }

  DistanceGrid& grid_;
  ptrdiff_t levels_;
  ptrdiff_t row_bytes_;
  std::vector<uint8_t> padded_;
  std::array<std::vector<uint8_t>, 3> lids_;  // 255 in the lowest 1, 2 and 4 levels of each column.
};

void spread_codes(DistanceGrid& grid) { Spreader(grid).run(); }

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(add_to_row);
HWY_EXPORT(spread_codes);

DistanceGrid::DistanceGrid(std::vector<Ball> balls, double side_m, double height_m, int side_voxels,
                           int level_count)
    : side(side_voxels),
      levels(level_count),
      level_voxels(static_cast<float>(height_m / (levels - 1) * side / side_m)),
      codes(static_cast<size_t>(side) * side * levels) {
  std::ranges::fill(codes.span(), 255);
  for (Ball& ball : balls)
    ball = {ball.center_m * (side / side_m), ball.radius_m * (side / side_m)};
  add(balls);
}

void DistanceGrid::add(const std::vector<Ball>& balls) {
  constexpr double kExactVoxels = 2.5;
  std::vector<std::vector<std::array<float, 5>>> by_row(side);
  for (const auto& [c, radius] : balls) {
    // Even one that has shrunk to nothing sets its own cell, so that it comes on gradually.
    const double reach = std::max(radius + kExactVoxels, 1.0 + level_voxels);
    for (auto y = static_cast<int>(std::ceil(c.y - reach)); y <= c.y + reach; ++y) {
      by_row[static_cast<size_t>(y) % side].push_back(
          {static_cast<float>(c.x), static_cast<float>(c.y - y), static_cast<float>(c.z),
           static_cast<float>(radius), static_cast<float>(reach)});
    }
  }
  parallel_for(side, [&](int row) { HWY_DYNAMIC_DISPATCH(add_to_row)(by_row[row], row, *this); });
}

void DistanceGrid::spread() { HWY_DYNAMIC_DISPATCH(spread_codes)(*this); }

double DistanceGrid::distance(Vec3 point) const {
  const Between level = locate(point.z / level_voxels, levels);
  const Vec2 cell{std::floor(point.x), std::floor(point.y)};
  const auto mix = [](double a, double b, double t) { return a + (b - a) * t; };
  const auto column = [&](int x, int y) {
    const uint8_t* c =
        &codes[offset_of(static_cast<int>(cell.x) + x, static_cast<int>(cell.y) + y) + level.index];
    return mix(c[0], c[1], level.fraction);
  };
  const auto row = [&](int y) { return mix(column(0, y), column(1, y), point.x - cell.x); };
  return (mix(row(0), row(1), point.y - cell.y) - kSurfaceCode) / kCodesPerVoxel;
}

}  // namespace welkin
#endif
