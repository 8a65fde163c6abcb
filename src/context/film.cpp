#include "context/film.h"

#include <numeric>

#include "context/key_frames.h"
#include "scene/tracks.h"

namespace welkin {
namespace {

/// A small picture of the same shape, exactly so if the sides allow it.
ImageSettings sketch_of(const ImageSettings& image) {
  constexpr int kLongerSide = 96;
  const int longer = std::max(image.width, image.height);
  const int common = std::gcd(image.width, image.height);
  const int units = longer / common;
  const int side =
      std::min(longer, units > kLongerSide ? kLongerSide : kLongerSide / units * units);
  return {std::max(image.width * side / longer, 1), std::max(image.height * side / longer, 1), 1};
}

SceneSettings without_clouds(SceneSettings scene) {
  scene.clouds.clear();
  return scene;
}

}  // namespace

RenderedFrame Film::render(const FrameRequest& request) {
  const SceneSettings still = scene_at(scene_, request.frame);
  const KeyLights keys = key_lights(request.frame, part_of(request.on_progress, 0, 0));
  RenderedFrame frame =
      context_.render(still, request.on_progress, request.passes, request.scope, keys);
  if (request.is_exposed && scene_.animation.frames > 1 && still.is_physical() &&
      still.output.auto_exposure && !still.clouds.empty()) {
    frame.exposure_metering =
        steady_metering(still, request.frame, part_of(request.on_progress, 1, 1));
    if (frame.clear) frame.clear->exposure_metering = frame.exposure_metering;
  }
  context_.drop_unused();
  return frame;
}

KeyLights Film::key_lights(int frame, const ProgressCallback& on_progress) {
  if (!shares_light(scene_)) return {};
  const KeyFrames keys = keys_round(scene_, frame);
  std::erase_if(keys_, [&](const auto& kept) {
    return kept.first != keys.before && kept.first != keys.after;
  });
  for (const int key : {keys.before, keys.after}) {
    if (!keys_.contains(key)) keys_[key] = context_.fit_key(scene_at(scene_, key), on_progress);
  }
  return {keys_[keys.before], keys_[keys.after],
          static_cast<float>(frame - keys.before) /
              static_cast<float>(std::max(keys.after - keys.before, 1))};
}

Metering Film::meter_sketch(SceneSettings still, const ProgressCallback& on_progress) {
  still.image = sketch_of(still.image);
  still.quality = Quality::kDraft;
  return context_.render(still, on_progress, {}, {.report = false}).metering;
}

Film::CloudEffect Film::effect_at(int frame, const ProgressCallback& on_progress) {
  if (const auto known = effects_.find(frame); known != effects_.end()) return known->second;
  SceneSettings still = scene_at(scene_, frame);
  hold_sequences(still.clouds);
  const Metering cloudy = meter_sketch(still, on_progress);
  const Metering clear = meter_sketch(without_clouds(still), on_progress);
  if (clear.typical == 0 || cloudy.typical == 0) return effects_[frame] = {};
  return effects_[frame] = {std::log(cloudy.typical / clear.typical),
                            std::log(cloudy.highlight / clear.highlight)};
}

// A meter that saw each cloud pass would pump. So it reads the sky behind the clouds, which follows
// the sun at once, and what the clouds add is read seldom and joined by a quadratic B-spline.
Metering Film::steady_metering(const SceneSettings& still, int frame,
                               const ProgressCallback& on_progress) {
  constexpr double kIntervalS = 2;
  const Animation& animation = scene_.animation;
  const int interval =
      std::max(static_cast<int>(std::min(kIntervalS * animation.fps, animation.frames / 3.0)), 2);
  const int nearest = (frame + interval / 2) / interval;
  const double t = 1.0 * frame / interval - nearest;
  const std::array weights{square(t - 0.5) / 2, 0.75 - t * t, square(t + 0.5) / 2};
  effects_.erase(effects_.begin(), effects_.lower_bound((nearest - 1) * interval));
  CloudEffect mean;
  for (int i = 0; i < 3; ++i) {
    const CloudEffect effect = effect_at(std::max(nearest + i - 1, 0) * interval, on_progress);
    mean.typical += weights[i] * effect.typical;
    mean.highlight += weights[i] * effect.highlight;
  }
  const Metering clear = meter_sketch(without_clouds(still), on_progress);
  return {static_cast<float>(clear.typical * std::exp(mean.typical)),
          static_cast<float>(clear.highlight * std::exp(mean.highlight))};
}

}  // namespace welkin
