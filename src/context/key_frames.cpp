#include "context/key_frames.h"

#include "context/heavens.h"
#include "scene/tracks.h"

namespace welkin {
namespace {

// Chosen by judgement, so that two keys show much the same clouds in much the same light.
constexpr int kMostKeySpan = 16;
constexpr double kMostKeyTimeS = 45;
constexpr double kMostKeyMoveM = 200;
constexpr double kMostKeyTurnDeg = 5;
constexpr double kMostKeyViewShare = 0.15;  // Of the field of view.
constexpr double kMostKeyChange = 0.12;     // Of any other number.

bool is_place(const std::string& path) {
  return std::ranges::any_of(std::array{"position_m", "offset_m", "center_m", "altitude_m"},
                             [&](const char* key) { return path.find(key) != std::string::npos; });
}

double allowed_change(const std::string& path, double size, const SceneSettings& still) {
  if (path.starts_with("output.")) return kFarM;
  if (path.ends_with("seed")) return 0;
  if (is_place(path)) return kMostKeyMoveM;
  if (!path.ends_with("_deg")) return kMostKeyChange * size;
  const auto* lens = std::get_if<Perspective>(&still.camera);
  return path.starts_with("camera.") && lens != nullptr ? kMostKeyViewShare * lens->fov_deg
                                                        : kMostKeyTurnDeg;
}

bool is_steady(const Track& track, double fps, KeyFrames keys, const SceneSettings& still) {
  TrackValue last = track.at(keys.before / fps);
  double way = 0;
  double size = 0;
  for (int frame = keys.before + 1; frame <= keys.after; ++frame) {
    const TrackValue value = track.at(frame / fps);
    for (size_t i = 0; i < value.size(); ++i) {
      way += std::abs(value[i] - last[i]);
      size = std::max(size, std::abs(value[i]));
    }
    last = value;
  }
  return way <= allowed_change(track.path, size, still);
}

bool are_alike(const SceneSettings& film, KeyFrames keys) {
  const SceneSettings before = place_lights(scene_at(film, keys.before));
  const SceneSettings after = place_lights(scene_at(film, keys.after));
  // Light changes fastest while the sun sets.
  const double rise_deg = std::clamp(std::abs(before.sun.elevation_deg) / 6, 0.3, kMostKeyTurnDeg);
  return std::abs(after.time_s - before.time_s) <= kMostKeyTimeS &&
         std::abs(after.sun.elevation_deg - before.sun.elevation_deg) <= rise_deg &&
         std::ranges::all_of(film.animation.tracks, [&](const Track& track) {
           return is_steady(track, film.animation.fps, keys, before);
         });
}

}  // namespace

bool shares_light(const SceneSettings& film) {
  const bool has_sequence = std::ranges::any_of(film.clouds, [](const CloudLayer& layer) {
    const auto* grid = std::get_if<GridLayer>(&layer);
    return grid != nullptr && grid->is_sequence();
  });
  return !has_sequence && film.animation.frames > 1 && !film.is_path_traced() &&
         std::ranges::any_of(film.clouds, has_volume);
}

KeyFrames keys_round(const SceneSettings& film, int frame) {
  for (int span = kMostKeySpan; frame % span != 0; span /= 2) {
    const KeyFrames keys{frame / span * span, frame / span * span + span};
    if (are_alike(film, keys)) return keys;
  }
  return {frame, frame};
}

}  // namespace welkin
