#include "transport/paths.h"

#include <utility>

#include "core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/paths.cpp"
#include <hwy/foreach_target.h>

#include "atmosphere/sea-inl.h"
#include "core/shell-inl.h"
#include "transport/shadow_queue-inl.h"
#include "transport/truncated-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

HWY_INLINE Float largest(Color a) { return max(a.x, max(a.y, a.z)); }

/// The air's coefficients at an altitude.
struct LocalAir {
  HWY_INLINE LocalAir(const TransportAir& at_ground, Float altitude_m) {
    const auto thinned = [&](Rgb per_m, float height_m) {
      return splat(per_m) * exp(clamp(altitude_m * (-1 / height_m), -30.0F, 0.0F));
    };
    air_per_m = thinned(at_ground.air_per_m, kAirScaleHeightM);
    aerosol_per_m = thinned(at_ground.aerosol_per_m, at_ground.aerosol_scale_height_m);
  }

  Color air_per_m;
  Color aerosol_per_m;
};

/// What an event does to a path.
struct Bounce {
  Color weight;
  Float sun_share;  ///< Radiance along the path for a unit of sunlight here.
  Float3 axis;
  Float cosine;  ///< Of the new direction, from the axis.
};

/// A batch of paths that advance together, one collision at a time. A path that ends gives its
/// slot to the next.
class PathPool {
 public:
  PathPool(const TransportScene& scene, Clouds clouds, uint32_t seed, std::span<LightPath> paths)
      : scene_(scene),
        layers_(scene.layers.data(), clouds == Clouds::kPresent ? scene.layers.size() : 0),
        seed_(seed),
        paths_(paths),
        from_sky_(paths.size()) {
    if (scene.sea && clouds == Clouds::kPresent) {
      wave_share_ = kWaveShare;
      ground_albedo_ = scene.sea->water_albedo * (1 / (1 - wave_share_));
    }
  }

  void run() {
    while (rays_.count < kBatchSize && next_ < paths_.size()) start(rays_.count++);
    while (rays_.count > 0) {
      aim();
      held_ = std::exchange(reached_, {});
      for (uint32_t i = 0; i < layers_.size(); ++i) fly_through(i);
      for (int i = 0; i < rays_.count; i += kLanes) bounce(i);
      scene_.light.look(rays_.origin_m, sun_share_, rays_.count, light_);
      for (int i = rays_.count - 1; i >= 0; --i) settle(i);
      if (!shadows_.has_room_for_batch()) shadows_.trace();
    }
    shadows_.trace();
    for (size_t i = 0; i < paths_.size(); ++i)
      paths_[i].by_others = paths_[i].by_others + from_sky_[i];
  }

 private:
  // Where a flight ends.
  static constexpr float kInSpace = 0;
  static constexpr float kOnWaves = 0.5F;
  static constexpr float kOnGround = 1;
  static constexpr float kInAir = 2;
  static constexpr float kInCloud = 3;
  /// A long flight goes on in the next round, rather than keep the others waiting. Free paths have
  /// no memory, so it can draw a new one.
  static constexpr float kPaused = 4;
  static constexpr int kStepsInRound = 4;

  /// Of the paths that come down on a sea. The rest go into the water.
  static constexpr float kWaveShare = 0.6F;
  static constexpr uint32_t kMostBounces = 8192;
  /// Half of the walks that get so long end, and the others count double.
  static constexpr std::array<uint32_t, 3> kRouletteBounces{128, 512, 2048};

  void start(int i) {
    const LightPath& path = paths_[next_];
    rays_.origin_m.set(i, path.origin_m);
    rays_.direction.set(i, path.direction);
    rays_.footprint_m[i] = path.footprint_m;
    rays_.start_m[i] = 0;
    reached_.field.step_m[i] = 0;
    weight_.set(i, {1, 1, 1});
    bounces_[i] = 0;
    pauses_[i] = 0;
    key_[i] = path.key;
    path_[i] = next_++;
  }

  [[nodiscard]] HWY_INLINE Uniform4 draw(int i, UInt use) const {
    return uniforms(seed_, load(&key_[i]), shift_left<5>(load(&bounces_[i])) + use);
  }

  /// Ends each flight at the ground, above the clouds, or where the air may scatter it.
  void aim() {
    for (int i = 0; i < rays_.count; i += kLanes) {
      const Float3 origin = load(rays_.origin_m, i);
      const Float3 direction = load(rays_.direction, i);
      const Located place = locate_on_planet(origin, scene_.planet_m);
      const Mask rising = dot(place.from_centre_m, direction) > 0.0F;
      const LocalAir densest(scene_.air, select(rising, place.altitude_m, 0.0F));
      const Float majorant_per_m = largest(densest.air_per_m + densest.aerosol_per_m) + 1e-12F;
      const Uniform4 u = draw(i, 0U);
      const Float air_m = -quick_log(u.a) / majorant_per_m;
      const Float surface = select(u.d < wave_share_, kOnWaves, kOnGround);
      const Float ground_m = distance_to_ground(origin, direction, scene_.planet_m, kFarM);
      const Float space_m =
          max(cross_altitude(origin, direction, scene_.planet_m, scene_.top_m).far_m, 0.0F);
      const Float end_m = min(air_m, min(ground_m, space_m));
      store(majorant_per_m, &majorant_per_m_[i]);
      store(end_m, &rays_.end_m[i]);
      store(select(air_m <= end_m, kInAir, select(ground_m < kFarM, surface, kInSpace)),
            &event_[i]);
    }
  }

  /// The collisions of a long walk lie close together, so a few can ask the sun for all.
  static uint32_t shadow_period(uint32_t bounces) {
    return bounces < 16 ? 1 : bounces < 48 ? 2 : 4;
  }

  void fly_through(uint32_t index) {
    const ScaledMedium& layer = layers_[index];
    for (int i = 0; i < rays_.count; i += kLanes) {
      const UInt use = load(&pauses_[i]) * (32 * kMostBounces) + (2 + index);
      const Float depth = -quick_log(draw(i, use).a);
      store(depth / blunted(layer, to_float(load(&bounces_[i]))).extinction_scale, &rays_.limit[i]);
    }
    const FloatBatch aimed_m = rays_.end_m;
    StepControl stepping = flight_stepping(layer);
    stepping.most_steps = kStepsInRound;
    rays_.depth.fill(0);
    Footholds known = held_.in_layer(index);
    march(layer.medium, layer.extinction_per_m, stepping, {&rays_, 1}, {&known, 1});
    for (int i = 0; i < rays_.count; i += kLanes) {
      const Mask hit = load(&rays_.depth[i]) >= load(&rays_.limit[i]);
      const auto note = [&](FloatBatch& to, Float value) {
        store(select(hit, value, load(&to[i])), &to[i]);
      };
      const Mask stopped = load(&rays_.end_m[i]) < load(&aimed_m[i]);
      const auto keep = [&](FloatBatch& to, Float value) {
        store(select(stopped, value, load(&to[i])), &to[i]);
      };
      keep(event_, kPaused);
      keep(reached_.field.inside, load(&known.inside[i]));
      keep(reached_.field.peak, load(&known.peak[i]));
      keep(reached_.field.step_m, load(&known.step_m[i]));
      keep(reached_.layer, splat(index));
      if (none(hit)) continue;
      note(event_, kInCloud);
      const Uniform4 u = draw(i, 1U);
      const Float cos_sun = dot(load(rays_.direction, i), splat(scene_.sun));
      const Float bounces = to_float(load(&bounces_[i]));
      const Blunted lobe = blunted(layer, bounces);
      const Mask is_exact = bounces <= exact_bounces(layer);
      note(albedo_, lobe.albedo);
      note(cosine_, select(is_exact, sample_cosine(layer.similar.truncated, u.a),
                           sample_hg_cosine(lobe.asymmetry, u.a)));
      note(sun_share_, select(is_exact, phase_value(layer.similar.truncated, cos_sun),
                              henyey_greenstein(min(cos_sun, 1.0F), lobe.asymmetry)));
      // Each collision blurs the light further, up to about half a free path.
      const Float footprint_m = load(&rays_.footprint_m[i]);
      const float most_m = std::min(0.55F / layer.extinction_per_m, 30.0F);
      note(rays_.footprint_m, max(footprint_m, min(footprint_m + most_m / 4, most_m)));
    }
  }

  /// Chances follow the colour that the path carries (Kutz et al. 2017). With a plain mean of the
  /// channels, blue would gain at every turn, and one path could print a violet blotch.
  [[nodiscard]] HWY_INLINE Bounce in_air(int i, Float altitude_m, Float3 direction, Float cos_sun,
                                         const Uniform4& u) const {
    const Color carried = load(weight_, i);
    const Color shares = carried * (1.0F / max(carried.x + carried.y + carried.z, 1e-20F));
    const auto mean = [&](Color per_m) { return dot(per_m, shares); };
    const LocalAir local(scene_.air, altitude_m);
    const Float majorant_per_m = load(&majorant_per_m_[i]);
    const Color by_aerosol = local.aerosol_per_m * scene_.air.aerosol_albedo;
    const Float real_per_m = mean(local.air_per_m + by_aerosol);
    const Mask real = u.c * majorant_per_m < real_per_m;
    const Mask aerosol = u.c * majorant_per_m < mean(by_aerosol);
    const Color scattered = select(aerosol, by_aerosol, local.air_per_m);
    const Color passed = Color{majorant_per_m, majorant_per_m, majorant_per_m} - local.air_per_m -
                         local.aerosol_per_m;
    const Float g = select(aerosol, scene_.air.aerosol_asymmetry, 0.0F);
    const Float cosine = sample_hg_cosine(g, u.a);
    const Float turn_weight = select(real, shanks_factor(cosine, g), 1.0F);
    return {
        select(real, scattered, clip_negative(passed)) *
            (turn_weight / max(select(real, mean(scattered), majorant_per_m - real_per_m), 1e-20F)),
        select(real, henyey_greenstein(cos_sun, g) * shanks_factor(cos_sun, g) / turn_weight, 0.0F),
        direction, select(real, cosine, 1.0F)};
  }

  /// The dome holds the light that the air above sends back from clear ground, but clouds are
  /// brighter. So the air reflects paths as a thin slab would, and that first part is taken off.
  [[nodiscard]] HWY_INLINE Bounce in_space(int i, Float3 up, Float3 direction, const Uniform4& u) {
    const LocalAir local(scene_.air, splat(scene_.top_m));
    const Color depth =
        mul_add(local.aerosol_per_m,
                scene_.air.aerosol_scale_height_m * (1 - scene_.air.aerosol_mean_cosine),
                local.air_per_m * float{kAirScaleHeightM});
    const Float rise = dot(up, direction);
    const Float slant = mul_add(abs(rise), 2.0F, 0.05F);
    const Color reflectance{depth.x / (depth.x + slant), depth.y / (depth.y + slant),
                            depth.z / (depth.z + slant)};
    store(reflectance, reflectance_, i);
    store(Float3{dot(up, splat(scene_.sun)), rise, dot(direction, splat(scene_.sun))}, cosines_, i);
    return {reflectance, 0.0F, up, -sqrt(u.a)};
  }

  /// A low sun's glitter lights far haze and bases from below.
  [[nodiscard]] HWY_INLINE Bounce on_waves(Float3 up, Float3 direction, const Uniform4& u) const {
    // Few paths would find the glitter of a calmer sea.
    const Float variance = std::max(scene_.sea->slope_variance, 0.015F);
    const Float3 sun = splat(scene_.sun);
    const Float rise = max(-dot(direction, up), 0.0F);
    const Float seen_area = facing_area(rise, variance * (1.0F - rise * rise)) * wave_share_;
    const Float3 half = normalize(sun - direction);
    const Float half_up = max(dot(half, up), 1e-3F);
    const Float3 facet =
        turn(up, 1.0F / sqrt(mul_add(quick_log(u.c), -2.0F * variance, 1.0F)), u.a);
    const Float facing = max(-dot(direction, facet), 0.0F);
    const Float3 mirrored = mul_add(facet, 2.0F * facing, direction);
    const Float weight = water_reflectance(facing) * facing / (dot(facet, up) * seen_area);
    return {
        {weight, weight, weight},
        glitter(1.0F / (half_up * half_up) - 1.0F, variance, half_up, dot(half, sun), seen_area) *
            unshaded_share(dot(sun, up), variance),
        mul_add(up, max(dot(mirrored, up) * -2.0F, 0.0F), mirrored),
        1.0F};
  }

  HWY_INLINE static void choose(Mask chosen, const Bounce& other, Bounce& bounce) {
    bounce = {select(chosen, other.weight, bounce.weight),
              select(chosen, other.sun_share, bounce.sun_share),
              select(chosen, other.axis, bounce.axis), select(chosen, other.cosine, bounce.cosine)};
  }

  void bounce(int i) {
    const Float3 sun = splat(scene_.sun);
    const Float3 direction = load(rays_.direction, i);
    const Float3 point = mul_add(direction, load(&rays_.end_m[i]), load(rays_.origin_m, i));
    const Float event = load(&event_[i]);
    const Float cos_sun = min(dot(direction, sun), 1.0F);
    const Uniform4 u = draw(i, 1U);

    const Float albedo = load(&albedo_[i]);
    Bounce b{{albedo, albedo, albedo}, load(&sun_share_[i]), direction, load(&cosine_[i])};
    if (!none(event < kInCloud)) {
      const Located place = locate_on_planet(point, scene_.planet_m);
      const Float3 up = place.up();
      choose(event <= kInAir, in_air(i, place.altitude_m, direction, cos_sun, u), b);
      choose(event <= kOnGround,
             {splat(ground_albedo_), max(dot(up, sun), 0.0F) / kPiF, up, sqrt(u.a)}, b);
      if (scene_.sea) choose(event <= kOnWaves, on_waves(up, direction, u), b);
      if (!none(event <= kInSpace)) choose(event <= kInSpace, in_space(i, up, direction, u), b);
    }
    const Color before = load(weight_, i);
    const Color after = before * b.weight;
    const Float survival = min(largest(after) * 2.0F, 1.0F);
    const Uniform4 luck = draw(i, 0U);
    store(select(event <= kOnGround, before, after), arriving_, i);
    const Mask paused = event >= kPaused;
    store(select(paused, before, after * select(luck.b < survival, 1.0F / survival, 0.0F)), weight_,
          i);
    store(select(paused, load(rays_.origin_m, i), point), rays_.origin_m, i);
    store(select(paused, direction, turn(b.axis, b.cosine, u.b)), rays_.direction, i);
    store(select(paused, load(&rays_.end_m[i]), 0.0F), &rays_.start_m[i]);
    b.sun_share = select(paused, 0.0F, b.sun_share);
    // Paths that leave need the light table too, for what the clear ground sends up.
    store(select(event <= kInSpace, 1.0F, b.sun_share), &sun_share_[i]);
    store(select(b.sun_share > 0.0F, ShadowQueue::kSureDepth - quick_log(luck.c), 0.0F),
          &shadow_limit_[i]);
  }

  /// Adds the light of the event, and replaces the path if it has ended.
  void settle(int i) {
    if (event_[i] == kPaused) {
      ++pauses_[i];
      return;
    }
    LightPath& path = paths_[path_[i]];
    Rgb& from_sky = from_sky_[path_[i]];
    Rgb arriving = arriving_.at(i);
    if (event_[i] == kInSpace) {
      const Rgb sky = scene_.dome.radiance(cosines_.x[i], cosines_.y[i], cosines_.z[i]);
      from_sky =
          from_sky + arriving * (sky - reflectance_.at(i) * light_.ground.at(i) * (1 / kPiF));
    } else if (event_[i] == kOnGround) {
      from_sky = from_sky + arriving * scene_.painted_ground;
      arriving = arriving * ground_albedo_;
    }
    const Rgb sunlight = arriving * light_.sun.at(i) * sun_share_[i];
    const uint32_t period = shadow_period(bounces_[i]);
    const bool asks = period == 1 || (bounces_[i] + derive_seed(seed_, key_[i])) % period == 0;
    if (asks && shadow_limit_[i] > 0 && max_channel(sunlight) > 0)
      shadows_.add(rays_, reached_, i, bounces_[i] + 1, shadow_limit_[i],
                   {sunlight * static_cast<float>(period),
                    event_[i] == kInCloud ? &path.by_cloud : &path.by_others});
    if (std::ranges::count(kRouletteBounces, ++bounces_[i]) > 0)
      weight_.set(
          i, weight_.at(i) * (derive_seed(seed_ + bounces_[i], key_[i]) % 2 == 0 ? 2.0F : 0.0F));
    if (max_channel(weight_.at(i)) > 0 && bounces_[i] < kMostBounces) return;
    if (next_ < paths_.size()) return start(i);
    const int last = --rays_.count;
    rays_.origin_m.set(i, rays_.origin_m.at(last));
    rays_.direction.set(i, rays_.direction.at(last));
    rays_.footprint_m[i] = rays_.footprint_m[last];
    weight_.set(i, weight_.at(last));
    rays_.start_m[i] = rays_.start_m[last];
    reached_.copy(reached_, last, i);
    bounces_[i] = bounces_[last];
    pauses_[i] = pauses_[last];
    key_[i] = key_[last];
    path_[i] = path_[last];
  }

  const TransportScene& scene_;
  std::span<const ScaledMedium> layers_;
  uint32_t seed_;
  std::span<LightPath> paths_;
  std::vector<Rgb> from_sky_;  // Apart, so that no sum depends on when shadows are traced.
  uint32_t next_ = 0;
  float wave_share_ = 0;
  Rgb ground_albedo_ = scene_.ground_albedo;

  // What a path carries.
  RaySegments rays_;
  Standing held_, reached_;  // At the start of its flight, and at the end.
  RgbBatch weight_{};
  std::array<uint32_t, kBatchSize> path_{}, key_{}, bounces_{}, pauses_{};

  // What is known of its present event.
  FloatBatch event_{}, majorant_per_m_{}, albedo_{}, cosine_{}, sun_share_{}, shadow_limit_{};
  RgbBatch arriving_{}, reflectance_{};
  Vec3Batch cosines_{};
  LightBatch light_;

  ShadowQueue shadows_{layers_, scene_.sun};
};

void run_paths(const TransportScene& scene, Clouds clouds, uint32_t seed,
               std::span<LightPath> paths) {
  PathPool(scene, clouds, seed, paths).run();
}

}  // namespace
}  // namespace welkin::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace welkin {

HWY_EXPORT(run_paths);

void trace_paths(const TransportScene& scene, Clouds clouds, uint32_t seed,
                 std::span<LightPath> paths) {
  HWY_DYNAMIC_DISPATCH(run_paths)(scene, clouds, seed, paths);
}

}  // namespace welkin
#endif
