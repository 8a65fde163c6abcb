#include "scene/tracks.h"

#include <fmt/format.h>

#include <set>

#include "core/quadrature.h"
#include "scene/scene_file.h"
#include "welkin/error.h"

namespace welkin {
namespace {

/// A scene with all its defaults spelt out, whose values can be changed.
class Draft {
 public:
  explicit Draft(const SceneSettings& scene) : scene_(scene), document_(source_of(scene)) {
    document_.rounds_numbers = true;
  }

  void set(const std::string& path, const TrackValue& value) {
    document_.set(path + "=" + (value.size() > 1 ? Json(value) : Json(value[0])).dump());
  }

  SceneSettings read(double time_s) { return reread_scene(document_, scene_, time_s); }
  [[nodiscard]] const std::optional<Problem>& problem() const { return document_.first_problem(); }

 private:
  static Source source_of(SceneSettings scene) {
    scene.animation.tracks.clear();
    return {scene_to_json(scene), "", {}};
  }

  const SceneSettings& scene_;
  Document document_;
};

/// The keys that hold the least and the most of each component. No frame lies outside them.
std::set<size_t> extreme_keys(const Track& track) {
  std::set<size_t> found;
  for (size_t c = 0; c < track.keys.front().value.size(); ++c) {
    const auto [low, high] =
        std::ranges::minmax_element(track.keys, {}, [&](const auto& key) { return key.value[c]; });
    found.insert({static_cast<size_t>(low - track.keys.begin()),
                  static_cast<size_t>(high - track.keys.begin())});
  }
  return found;
}

void check_track(const SceneSettings& scene, const Draft& plain, const Track& track,
                 Document& document) {
  const std::string place = "animation.tracks." + track.path;
  const std::string top = track.path.substr(0, track.path.find('.'));
  if (top == "image" || top == "animation" || top == "version" || top == "$schema")
    return document.add_problem(place, "expected a key that can change during a film");
  if (track.path.find('=') != std::string::npos)
    return document.add_problem(place,
                                "expected the dotted path of a key, such as sun.azimuth_deg");
  const bool has_options = document.root()["animation"]["tracks"][track.path].is_object();
  for (const size_t key : extreme_keys(track)) {
    Draft draft = plain;
    for (const Track& other : scene.animation.tracks) {
      // Stops that move together must be seen together.
      if (other.path.ends_with(".0") && other.path.starts_with(top))
        draft.set(other.path, other.at(track.keys[key].position));
    }
    draft.set(track.path, track.keys[key].value);
    draft.read(0);
    const std::optional<Problem>& problem = draft.problem();
    if (!problem) continue;
    const bool own = problem->path.empty() || problem->path == track.path;
    const std::string message = own ? problem->message : problem->path + ": " + problem->message;
    const bool of_value = !problem->path.empty() && message.starts_with("expected");
    return document.add_problem(
        of_value ? fmt::format("{}{}.{}.1", place, has_options ? ".keys" : "", key) : place,
        message);
  }
}

/// The key that cannot be given along with this one, if there is any.
std::optional<std::string> rival_of(const std::string& path) {
  if (path == "sun.elevation_deg" || path == "sun.azimuth_deg") return "sun.time";
  const std::string object = path.substr(0, path.rfind('.'));
  if (path == object + ".threshold") return object + ".cover";
  if (path == object + ".cover") return object + ".threshold";
  if (path == object + ".position_m") return object + ".at";
  if (path == object + ".scale") return object + ".width_m";
  if (path == object + ".width_m") return object + ".scale";
  return {};
}

bool is_overruled(const Track& track, const Document& document) {
  if (document.was_set("animation.tracks." + track.path)) return false;
  const std::optional<std::string> rival = rival_of(track.path);
  return document.was_given(track.path) ||
         (rival && document.has(*rival) && document.was_set(*rival));
}

const Track* track_of(const SceneSettings& scene, const std::string& path) {
  const auto found = std::ranges::find(scene.animation.tracks, path, &Track::path);
  return found == scene.animation.tracks.end() ? nullptr : &*found;
}

/// Clouds drift by the wind times the time. So where the wind has tracks, a frame gets the mean
/// wind since frame 0, which takes clouds as far as the changing one has.
void average_wind(const SceneSettings& scene, const std::string& path, double film_s, Wind& wind) {
  const Track* speed = track_of(scene, path + ".speed_m_per_s");
  const Track* azimuth = track_of(scene, path + ".from_azimuth_deg");
  if ((speed == nullptr && azimuth == nullptr) || film_s == 0) return;
  std::set<double> corners_s{film_s};
  for (const Track* track : {speed, azimuth}) {
    for (size_t i = 0; track != nullptr && i < track->keys.size(); ++i)
      corners_s.insert(std::clamp(track->keys[i].position, 0.0, film_s));
  }
  Vec3 drift_m;
  double from_s = 0;
  for (const double to_s : corners_s) {
    for (const auto& [at_s, weight_s] : gauss_legendre(16, from_s, to_s)) {
      const Wind now{speed != nullptr ? speed->at(at_s)[0] : wind.speed_m_per_s,
                     azimuth != nullptr ? azimuth->at(at_s)[0] : wind.from_azimuth_deg};
      drift_m = drift_m + now.drift_m(weight_s);
    }
    from_s = to_s;
  }
  wind.speed_m_per_s = length(drift_m) / film_s;
  if (azimuth != nullptr && wind.speed_m_per_s > 0)
    wind.from_azimuth_deg = degrees(std::atan2(-drift_m.x, -drift_m.y));
}

}  // namespace

std::vector<std::string> check_tracks(SceneSettings& scene, Document& document) {
  if (scene.animation.tracks.empty()) return {};
  std::erase_if(scene.animation.tracks,
                [&](const Track& track) { return is_overruled(track, document); });
  std::vector<std::string> warnings;
  for (const Track& track : scene.animation.tracks) {
    const std::optional<std::string> rival = rival_of(track.path);
    // An azimuth alone cannot replace a time, which `check_track` reports.
    if (!rival || !document.has(*rival) || track.path == "sun.azimuth_deg") continue;
    warnings.push_back(document.locate(
        *rival, fmt::format("has no effect: the track on {} replaces it", track.path)));
    if (rival == "sun.time") scene.sun.time.reset();
  }
  const Draft plain(scene);
  for (const Track& track : scene.animation.tracks) check_track(scene, plain, track, document);
  return warnings;
}

SceneSettings scene_at(const SceneSettings& scene, int frame) {
  const auto numbered = [frame](SceneSettings still) {
    for (CloudLayer& layer : still.clouds) {
      if (auto* grid = std::get_if<GridLayer>(&layer)) grid->frame = frame;
    }
    return still;
  };
  const double film_s = frame / scene.animation.fps;
  const double time_s = film_s * scene.animation.time_scale;
  if (scene.animation.tracks.empty()) {
    SceneSettings still = scene;
    still.time_s = time_s;
    return numbered(still);
  }
  Draft draft(scene);
  for (const Track& track : scene.animation.tracks) draft.set(track.path, track.at(film_s));
  SceneSettings still = draft.read(time_s);
  if (const auto& problem = draft.problem()) {
    throw Error(fmt::format("animation.tracks: in frame {}: {}: {}", frame, problem->path,
                            problem->message));
  }
  average_wind(scene, "wind", film_s, still.wind);
  for (size_t i = 0; i < still.clouds.size(); ++i) {
    std::optional<Wind>& own = std::visit(
        [](auto& layer) -> auto& { return layer.wind; }, still.clouds[i]);
    if (own) average_wind(scene, fmt::format("clouds.{}.wind", i), film_s, *own);
  }
  return numbered(still);
}

}  // namespace welkin
