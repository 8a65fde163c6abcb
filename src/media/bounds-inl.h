// From the world to a medium's field, and rays against its bounds.
#if defined(WELKIN_MEDIA_BOUNDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_MEDIA_BOUNDS_INL_H
#undef WELKIN_MEDIA_BOUNDS_INL_H
#else
#define WELKIN_MEDIA_BOUNDS_INL_H
#endif

#include "core/shell-inl.h"
#include "media/medium.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

HWY_INLINE Float3 in_field_axes(const Placement& placement, Float3 p) {
  const auto& rows = placement.field_from_map;
  if (!rows) return p;
  return {dot(p, splat((*rows)[0])), dot(p, splat((*rows)[1])), dot(p, splat((*rows)[2]))};
}

/// From the world to a medium's field. The map is stereographic, which keeps shapes true all the
/// way round the planet. Make it outside a loop.
class FieldMap {
 public:
  HWY_INLINE explicit FieldMap(const Medium& medium)
      : planet_m_(static_cast<float>(medium.bounds.planet_radius_m)),
        scale_m_(splat(2 * (planet_m_ + medium.placement.origin_m.z))),
        origin_m_(splat(medium.placement.origin_m)),
        is_turned_(medium.placement.field_from_map.has_value()) {
    const auto rows = medium.placement.field_from_map.value_or(std::array<Vec3, 3>());
    rows_ = {splat(rows[0]), splat(rows[1]), splat(rows[2])};
  }

  [[nodiscard]] HWY_INLINE Float3 operator()(Float3 point_m) const {
    return turned(unturned(point_m));
  }

  [[nodiscard]] HWY_INLINE Float3 unturned(Float3 point_m) const {
    const Located place = locate_on_planet(point_m, planet_m_);
    const Float stretch = scale_m_ / max(place.radius_m + place.from_centre_m.z, 1e-2F * planet_m_);
    return {mul_add(point_m.x, stretch, -origin_m_.x), mul_add(point_m.y, stretch, -origin_m_.y),
            place.altitude_m - origin_m_.z};
  }

  [[nodiscard]] HWY_INLINE Float3 turned(Float3 p) const {
    return is_turned_ ? Float3{dot(p, rows_[0]), dot(p, rows_[1]), dot(p, rows_[2])} : p;
  }

 private:
  float planet_m_;
  Float scale_m_;
  Float3 origin_m_;
  bool is_turned_;
  std::array<Float3, 3> rows_;
};

/// Where the middle of what is seen lies in an even piece of this optical depth, as a share of its
/// length. It is within 7% up to a depth of 4.
HWY_INLINE Float seen_middle(Float depth) {
  return 1.0F / mul_add(mul_add(depth, 1 / 14.0F, 1 / 3.0F), depth, 2.0F);
}

/// Part of a line. It is empty if it ends before it starts.
struct Interval {
  Float enter_m;
  Float leave_m;
};

/// A line that dips below the bounds has a second interval within them.
HWY_INLINE std::array<Interval, 2> clip_to_bounds(const Bounds& bounds, Float3 point_m,
                                                  Float3 direction) {
  const auto planet_m = static_cast<float>(bounds.planet_radius_m);
  const auto top = cross_altitude(point_m, direction, planet_m, bounds.high_m);
  const auto base = cross_altitude(point_m, direction, planet_m, bounds.low_m);
  const Mask dips = base.discriminant > 0.0F;
  std::array<Interval, 2> intervals{
      {{select(top.discriminant > 0.0F, top.near_m, kFarM), select(dips, base.near_m, top.far_m)},
       {select(dips, base.far_m, kFarM), top.far_m}}};
  if (!bounds.box) return intervals;
  const auto clip = [&](double Vec3::*axis, Float from_m, Float slope) {
    const Float per_slope = 1.0F / copysign(max(abs(slope), 1e-12F), slope);
    const Float low_m = (splat(bounds.box->low_m.*axis) - from_m) * per_slope;
    const Float high_m = (splat(bounds.box->high_m.*axis) - from_m) * per_slope;
    for (Interval& interval : intervals) {
      interval = {max(interval.enter_m, min(low_m, high_m)),
                  min(interval.leave_m, max(low_m, high_m))};
    }
  };
  clip(&Vec3::x, point_m.x, direction.x);
  clip(&Vec3::y, point_m.y, direction.y);
  clip(&Vec3::z, point_m.z, direction.z);
  return intervals;
}

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
