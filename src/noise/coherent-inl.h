// Noise whose cells are far wider than a batch of points usually is.
#if defined(WELKIN_NOISE_COHERENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_NOISE_COHERENT_INL_H
#undef WELKIN_NOISE_COHERENT_INL_H
#else
#define WELKIN_NOISE_COHERENT_INL_H
#endif

#include "noise/lattice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

/// `bozo_vector` on the plane, to the same bits. Where a whole vector lies in one cell, it hashes
/// that cell's corners once for as long as later vectors stay in it.
class CoherentNoise {
 public:
  explicit CoherentNoise(uint32_t seed) : seed_(seed) {}

  /// Lanes that are not `wanted` get anything.
  HWY_INLINE Float3 at(Float x, Float y, Mask wanted) {
    const Float cell_x = floor(x);
    const Float cell_y = floor(y);
    const auto is_all_in = [&](float column, float row) {
      return none(wanted & (abs(cell_x - column) + abs(cell_y - row) > 0.0F));
    };
    if (misses_ == kMostMisses || !is_all_in(column_, row_)) {
      const float column = hn::GetLane(cell_x.v);
      const float row = hn::GetLane(cell_y.v);
      if (kLanes < 4 || misses_ == kMostMisses || !is_all_in(column, row)) {
        misses_ = std::min(misses_ + 1, kMostMisses);
        return bozo_vector<Domain::kPlane>({x, y, 0.0F}, seed_);
      }
      enter(column, row);
    }
    misses_ = 0;
    const Float fx = x - cell_x;
    const Float fy = y - cell_y;
    const Float wx = ease(fx);
    const Float wy = ease(fy);
    const auto blend = [&](const Corners& own) __attribute__((always_inline)) {
      const auto corner = [&](int i, Float dx, Float dy) __attribute__((always_inline)) {
        return mul_add(own.slope_x[i], dx, mul_add(own.slope_y[i], dy, own.value[i]));
      };
      return lerp(lerp(corner(0, fx, fy), corner(1, fx - 1.0F, fy), wx),
                  lerp(corner(2, fx, fy - 1.0F), corner(3, fx - 1.0F, fy - 1.0F), wx), wy) *
             kPerDraw;
    };
    return {blend(channels_[0]), blend(channels_[1]), blend(channels_[2])};
  }

 private:
  /// The first four lanes are the corners.
  struct Corners {
    Block value, slope_x, slope_y;
  };

  HWY_INLINE void enter(float column, float row) {
    column_ = column;
    row_ = row;
    const UInt corner = to_uint(count_from(0));
    const UInt key = (to_uint(column) + (corner & 1U)) * kStrideX +
                     (to_uint(row) + shift_right<1>(corner)) * kStrideY + seed_;
    const std::array hashes = vector_hashes(corner_hash(key, seed_));
    for (size_t i = 0; i < hashes.size(); ++i) {
      store(draw<0>(hashes[i]) * 0.5F, channels_[i].value.data());
      store(draw<1>(hashes[i]), channels_[i].slope_x.data());
      store(draw<2>(hashes[i]), channels_[i].slope_y.data());
    }
  }

  /// After so many vectors in a row that span cells, it stops looking.
  static constexpr int kMostMisses = 4;

  uint32_t seed_;
  int misses_ = 0;
  float column_ = 0.5F;  // No cell yet.
  float row_ = 0.5F;
  std::array<Corners, 3> channels_{};
};

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
