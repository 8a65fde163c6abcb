#include "transport/paths.h"

#include <utility>

#include "core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "transport/paths.cpp"
#include <hwy/foreach_target.h>

#include "core/shell-inl.h"
#include "media/phase-inl.h"

HWY_BEFORE_NAMESPACE();
namespace welkin::HWY_NAMESPACE {
namespace {

HWY_INLINE Float mean(Color a) { return (a.x + a.y + a.z) * (1 / 3.0F); }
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
      : scene_(scene), seed_(seed), paths_(paths), from_sky_(paths.size()) {
    if (clouds == Clouds::kPresent) layers_ = scene.layers;
    waiting_.reserve(size_t{kShadowBatches} * kBatchSize);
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
      if (std::ssize(waiting_) + kBatchSize > ptrdiff_t{kShadowBatches} * kBatchSize)
        trace_shadows();
    }
    trace_shadows();
    for (size_t i = 0; i < paths_.size(); ++i)
      paths_[i].by_others = paths_[i].by_others + from_sky_[i];
  }

 private:
  // Where a flight ends.
  static constexpr float kInSpace = 0;
  static constexpr float kOnGround = 1;
  static constexpr float kInAir = 2;
  static constexpr float kInCloud = 3;
  /// A long flight goes on in the next round, rather than keep the others waiting. Free paths have
  /// no memory, so it can draw a new one.
  static constexpr float kPaused = 4;
  static constexpr int kStepsInRound = 4;

  /// Shadow rays play roulette beyond this depth.
  static constexpr float kSureDepth = 0.8F;
  /// They wait until there are enough to keep the lanes full.
  static constexpr int kShadowBatches = 8;
  static constexpr uint32_t kMostBounces = 8192;
  static constexpr float kBlurPerM = 0.25F;
  /// Paths wander through memory, where fine noise costs them most and tells them least.
  static constexpr float kCoarseness = 2.5F;

  // In a medium of close fidelity, 1 - g grows by this share of itself at each bounce after the
  // first few, down to this g. Any faster made a cloud before the sun over 2% too bright.
  static constexpr float kExactBounces = 6;
  static constexpr float kBlunting = 0.35F;
  static constexpr float kBluntest = 0.4F;
  /// In every medium, g falls to 0 between this bounce and twice this.
  static constexpr float kLongWalkBounces = 16;
  /// Half of the walks that get so long end, and the others count double.
  static constexpr std::array<uint32_t, 3> kRouletteBounces{128, 512, 2048};

  /// What is known of one layer where each flight starts.
  struct Standing {
    Footholds field;
    FloatBatch layer{};

    void copy(const Standing& from, int i, int to) {
      field.inside[to] = from.field.inside[i];
      field.peak[to] = from.field.peak[i];
      field.step_m[to] = from.field.step_m[i];
      layer[to] = from.layer[i];
    }

    [[nodiscard]] Footholds in_layer(uint32_t index) const {
      Footholds own = field;
      for (int i = 0; i < kBatchSize; i += kLanes) {
        store(select(abs(load(&layer[i]) - splat(index)) > 0.0F, 0.0F, load(&own.step_m[i])),
              &own.step_m[i]);
      }
      return own;
    }
  };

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
      const Float air_m = -quick_log(draw(i, 0U).a) / majorant_per_m;
      const Float ground_m = distance_to_ground(origin, direction, scene_.planet_m, kFarM);
      const Float space_m =
          max(cross_altitude(origin, direction, scene_.planet_m, scene_.top_m).far_m, 0.0F);
      const Float end_m = min(air_m, min(ground_m, space_m));
      store(majorant_per_m, &majorant_per_m_[i]);
      store(end_m, &rays_.end_m[i]);
      store(select(air_m <= end_m, kInAir, select(ground_m < kFarM, kOnGround, kInSpace)),
            &event_[i]);
    }
  }

  /// A path that has scattered often has lost its direction, so more of the peak can count as
  /// unscattered (Iwabuchi 2006). That takes fewer collisions, and finds the sun with less noise.
  struct Blunted {
    Float asymmetry;
    Float extinction_scale;
    Float albedo;
  };

  static bool is_graded(const ScaledMedium& layer) {
    const PhaseLobes& lobes = layer.similar.truncated.lobes;
    return lobes.share2 == 0 && lobes.g1 > 0;
  }

  static HWY_INLINE Blunted blunted(const ScaledMedium& layer, Float bounces) {
    const auto sharpest = static_cast<float>(layer.similar.truncated.lobes.g1);
    Float turn = 1 - sharpest;
    if (layer.fidelity == Fidelity::kClose && sharpest > kBluntest)
      turn =
          min(mul_add(max(bounces - kExactBounces, 0.0F), kBlunting, 1.0F) * turn, 1 - kBluntest);
    turn = lerp(turn, 1.0F, saturate(mul_add(bounces, 1 / kLongWalkBounces, -1.0F)));
    const Float scattered = (layer.similar.albedo * (1 - sharpest)) / turn;
    const Float stopped = scattered + (1 - layer.similar.albedo);
    return {1.0F - turn, stopped, scattered / stopped};
  }

  static StepControl stepping_in(const ScaledMedium& layer) {
    return layer.blurring(kBlurPerM, layer.fidelity == Fidelity::kClose ? 1 : kCoarseness);
  }

  /// A shadow ray stands for the path's next flight, and must see the medium as that would.
  void shade_by(uint32_t index, std::span<RaySegments> batches) {
    const ScaledMedium& layer = layers_[index];
    std::array<Footholds, kShadowBatches> footholds;
    const auto scale = [&](size_t batch, int i) {
      return is_graded(layer) ? blunted(layer, load(&next_bounces_[batch][i])).extinction_scale
                              : 1.0F;
    };
    for (size_t batch = 0; batch < batches.size(); ++batch) {
      footholds[batch] = shadow_starts_[batch].in_layer(index);
      for (int i = 0; i < batches[batch].count; i += kLanes) {
        store((load(&shadow_limits_[batch][i]) - load(&shadow_depths_[batch][i])) / scale(batch, i),
              &batches[batch].limit[i]);
        store(0.0F, &batches[batch].depth[i]);
        store(kFarM, &batches[batch].end_m[i]);
      }
    }
    march(layer.medium, layer.extinction_per_m, stepping_in(layer), batches, footholds);
    for (size_t batch = 0; batch < batches.size(); ++batch) {
      for (int i = 0; i < batches[batch].count; i += kLanes) {
        const Float own = load(&batches[batch].depth[i]);
        store(select(own < load(&batches[batch].limit[i]),
                     mul_add(own, scale(batch, i), load(&shadow_depths_[batch][i])),
                     load(&shadow_limits_[batch][i])),
              &shadow_depths_[batch][i]);
      }
    }
  }

  /// Adds the sunlight that gets through, in the order of each path's events.
  void trace_shadows() {
    const auto count = static_cast<int>(waiting_.size());
    const std::span batches = std::span(shadows_).first(divide_up(count, kBatchSize));
    for (int batch = 0; batch < std::ssize(batches); ++batch) {
      batches[batch].count = std::min(count - batch * kBatchSize, kBatchSize);
      shadow_depths_[batch].fill(0);
      for (int i = 0; i < kBatchSize; i += kLanes)
        store(splat(scene_.sun), batches[batch].direction, i);
    }
    for (uint32_t i = 0; i < layers_.size(); ++i) shade_by(i, batches);
    for (int n = 0; n < count; ++n) {
      const float depth = shadow_depths_[n / kBatchSize][n % kBatchSize];
      if (depth >= shadow_limits_[n / kBatchSize][n % kBatchSize]) continue;
      const Sunlight& light = waiting_[n];
      *light.sum = *light.sum + light.unshaded * std::exp(-std::min(depth, kSureDepth));
    }
    waiting_.clear();
  }

  /// The collisions of a long walk lie close together, so a few can ask the sun for all.
  static uint32_t shadow_period(uint32_t bounces) {
    return bounces < 16 ? 1 : bounces < 48 ? 2 : 4;
  }

  void ask_for_sun(int i, Rgb unshaded, Rgb& sum) {
    const size_t batch = waiting_.size() / kBatchSize;
    const auto n = static_cast<int>(waiting_.size() % kBatchSize);
    shadows_[batch].origin_m.set(n, rays_.origin_m.at(i));
    shadows_[batch].footprint_m[n] = rays_.footprint_m[i];
    shadow_starts_[batch].copy(reached_, i, n);
    shadow_limits_[batch][n] = shadow_limit_[i];
    next_bounces_[batch][n] = static_cast<float>(bounces_[i] + 1);
    waiting_.push_back({unshaded, &sum});
  }

  void fly_through(uint32_t index) {
    const ScaledMedium& layer = layers_[index];
    for (int i = 0; i < rays_.count; i += kLanes) {
      const UInt use = load(&pauses_[i]) * (32 * kMostBounces) + (2 + index);
      const Float depth = -quick_log(draw(i, use).a);
      store(is_graded(layer) ? depth / blunted(layer, to_float(load(&bounces_[i]))).extinction_scale
                             : depth,
            &rays_.limit[i]);
    }
    const FloatBatch aimed_m = rays_.end_m;
    StepControl stepping = stepping_in(layer);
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
      note(event_, kInCloud);
      const Uniform4 u = draw(i, 1U);
      const Float cos_sun = dot(load(rays_.direction, i), splat(scene_.sun));
      if (is_graded(layer)) {
        const Blunted lobe = blunted(layer, to_float(load(&bounces_[i])));
        note(albedo_, lobe.albedo);
        note(cosine_, sample_hg_cosine(lobe.asymmetry, u.a));
        note(sun_share_, henyey_greenstein(min(cos_sun, 1.0F), lobe.asymmetry));
      } else {
        note(albedo_, layer.similar.albedo);
        note(cosine_, sample_cosine(layer.similar.truncated, u.c, u.a));
        note(sun_share_, phase_value(layer.similar.truncated.lobes, cos_sun));
      }
      // Each collision blurs the light further, up to about half a free path.
      const Float footprint_m = load(&rays_.footprint_m[i]);
      const float most_m = std::min(0.55F / layer.extinction_per_m, 30.0F);
      note(rays_.footprint_m, max(footprint_m, min(footprint_m + most_m / 4, most_m)));
    }
  }

  /// The collision is real with the chance of the mean channel; the weights make up the rest.
  [[nodiscard]] HWY_INLINE Bounce in_air(int i, Float altitude_m, Float3 direction, Float cos_sun,
                                         const Uniform4& u) const {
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
    return {
        select(real, scattered, clip_negative(passed)) *
            (1.0F / max(select(real, mean(scattered), majorant_per_m - real_per_m), 1e-20F)),
        select(real, select(aerosol, henyey_greenstein(cos_sun, g), cornette_shanks(cos_sun, 0)),
               0.0F),
        direction, select(real, sample_hg_cosine(g, u.a), 1.0F)};
  }

  /// The dome holds the light that the air above sends back from clear ground, but clouds are
  /// brighter. So the air reflects paths as a thin slab would, and that first part is taken off.
  [[nodiscard]] HWY_INLINE Bounce in_space(int i, Float3 up, Float3 direction, const Uniform4& u) {
    const LocalAir local(scene_.air, splat(scene_.top_m));
    const Color depth = mul_add(
        local.aerosol_per_m, scene_.air.aerosol_scale_height_m * (1 - scene_.air.aerosol_asymmetry),
        local.air_per_m * float{kAirScaleHeightM});
    const Float rise = dot(up, direction);
    const Float slant = mul_add(abs(rise), 2.0F, 0.05F);
    const Color reflectance{depth.x / (depth.x + slant), depth.y / (depth.y + slant),
                            depth.z / (depth.z + slant)};
    store(reflectance, reflectance_, i);
    store(Float3{dot(up, splat(scene_.sun)), rise, dot(direction, splat(scene_.sun))}, cosines_, i);
    return {reflectance, 0.0F, up, -sqrt(u.a)};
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
             {splat(scene_.ground_albedo), max(dot(up, sun), 0.0F) / kPiF, up, sqrt(u.a)}, b);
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
    store(select(b.sun_share > 0.0F, kSureDepth - quick_log(luck.c), 0.0F), &shadow_limit_[i]);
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
      arriving = arriving * scene_.ground_albedo;
    }
    const Rgb sunlight = arriving * light_.sun.at(i) * sun_share_[i];
    const uint32_t period = shadow_period(bounces_[i]);
    const bool asks = period == 1 || (bounces_[i] + derive_seed(seed_, key_[i])) % period == 0;
    if (asks && shadow_limit_[i] > 0 && max_channel(sunlight) > 0)
      ask_for_sun(i, sunlight * static_cast<float>(period),
                  event_[i] == kInCloud ? path.by_cloud : path.by_others);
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

  // The shadow rays that wait.
  struct Sunlight {
    Rgb unshaded;
    Rgb* sum;
  };
  std::vector<Sunlight> waiting_;
  std::vector<RaySegments> shadows_ = std::vector<RaySegments>(kShadowBatches);
  std::array<Standing, kShadowBatches> shadow_starts_;
  std::array<FloatBatch, kShadowBatches> shadow_limits_{}, shadow_depths_{}, next_bounces_{};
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
