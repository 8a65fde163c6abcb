// What makes one district of a layer cloudier than another, far from the origin.
#if defined(WELKIN_MEDIA_FIELDS_WEATHER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WELKIN_MEDIA_FIELDS_WEATHER_INL_H
#undef WELKIN_MEDIA_FIELDS_WEATHER_INL_H
#else
#define WELKIN_MEDIA_FIELDS_WEATHER_INL_H
#endif

#include "media/medium.h"
#include "noise/coherent-inl.h"
#include "noise/fractal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {

HWY_INLINE Mask in_use(const FieldPoints& points, int i) {
  return count_from(i) < splat(points.count);
}

HWY_INLINE Float surplus_at(const FieldPoints& points, int i) {
  return points.surplus != nullptr ? load(&(*points.surplus)[i]) : 0.0F;
}

/// For the kinds whose fullness can simply differ from point to point.
HWY_INLINE Float fullness_at(float fullness, const FieldPoints& points, int i) {
  constexpr float kFullest = 1.15F;
  const Float surplus = surplus_at(points, i);
  return mul_add(surplus, select(surplus < 0.0F, fullness + kFullest, kFullest - fullness),
                 fullness);
}

struct Weather {
  Float cloudiness;  ///< About -1 in clear air, and 1 in the midst of a system.
  Float3 bend_m;     ///< Moves a tile, so that its copies form no rows.
};

/// Systems that are hundreds of kilometres across. There are none round the origin, where the layer
/// has the cover that was asked for.
class WeatherSystems {
 public:
  WeatherSystems(float scale_m, uint32_t seed)
      : wide_(seed), calm_m_(std::clamp(12 * scale_m, 32e3F, 60e3F)), seed_(seed) {}

  HWY_INLINE Weather at(Float3 point_m, Mask wanted) {
    constexpr float kSystemM = 260e3F;
    const Float squared_m2 = mul_add(point_m.x, point_m.x, point_m.y * point_m.y);
    const Mask beyond = (squared_m2 > calm_m_ * calm_m_) & wanted;
    if (none(beyond)) return {0.0F, splat(Vec3{})};
    const Float3 q{point_m.x * (1 / kSystemM), point_m.y * (1 / kSystemM), 0.0F};
    const Float3 wide = select(beyond, wide_.at(q.x, q.y, beyond), splat(Vec3{}));
    // The wide pattern winds the narrow one into bands and hooks.
    const Float narrow = bozo<Domain::kPlane>(
        {mul_add(wide.x, 3.5F, q.x * 3.3F), mul_add(wide.y, 3.5F, q.y * 5.9F), 0.0F}, seed_ + 1);
    const Float reach =
        select(beyond, ease(saturate(mul_add(sqrt(squared_m2), 0.7F / calm_m_, -0.7F))), 0.0F);
    return {mul_add(wide.z, 2.2F, narrow * 1.9F) * reach,
            Float3{mul_add(narrow, 0.25F, wide.x), mul_add(narrow, -0.2F, wide.y), 0.0F} *
                (reach * 0.1F * kSystemM)};
  }

 private:
  CoherentNoise wide_;
  float calm_m_;
  uint32_t seed_;
};

}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
