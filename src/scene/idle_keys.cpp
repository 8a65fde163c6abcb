#include "scene/idle_keys.h"

#include "core/overloaded.h"
#include "scene/describe_scene.h"

namespace welkin {
namespace {

class IdleKeys {
 public:
  IdleKeys(const SceneSettings& scene, const Document& document)
      : scene_(scene), document_(document) {}

  void add(const std::string& object, const KeyNames& names, std::string_view when) {
    const std::string message = fmt::format("has no effect {}", when);
    for (const std::string_view name : names) {
      const std::string path = join_path(object, name);
      if (document_.has(path) && !is_default(path))
        warnings.push_back(document_.locate(path, message));
      for (const Track& track : scene_.animation.tracks) {
        if (track.path == path || track.path.starts_with(path + '.'))
          warnings.push_back(document_.locate("animation.tracks." + track.path, message));
      }
    }
  }

  std::vector<std::string> warnings;

 private:
  /// Defaults depend on other keys, so this asks whether the scene reads the same without it.
  bool is_default(const std::string& path) {
    if (!scratch_) {
      scratch_ = document_;
      still_ = document_.root();
      still_.erase("animation");
      resolved_ = resolve(still_);
    }
    Json without = still_;
    const Json::json_pointer pointer = pointer_to(path);
    without.at(pointer.parent_pointer()).erase(pointer.back());
    return resolve(without) == resolved_;
  }

  OrderedJson resolve(const Json& root) {
    SceneSettings scene;
    Codec<SceneSettings>::read({*scratch_, root, ""}, {}, scene);
    return Codec<SceneSettings>::write(scene);
  }

  const SceneSettings& scene_;
  const Document& document_;
  std::optional<Document> scratch_;
  Json still_;
  OrderedJson resolved_;
};

void find_idle(const Volumetric& layer, const std::string& path, IdleKeys& idle) {
  if (layer.genus == Genus::kShapes) {
    idle.add(path, {"cover", "base_m", "thickness_m", "regions", "cover_map", "tile_m"},
             R"(with the genus "shapes")");
  } else {
    idle.add(path, {"shapes"}, R"(unless the genus is "shapes")");
  }
  if (layer.genus == Genus::kUniform)
    idle.add(path, {"cover", "scale_m", "detail"}, R"(with the genus "uniform")");
  if (layer.rain.mm_per_h == 0) idle.add(path, {"rain_fall_m"}, "without rain");
}

void find_idle(const Layered& layer, bool is_flat, const std::string& path, IdleKeys& idle) {
  if (is_flat) idle.add(path, {"altitude_m"}, "with the plane camera");
  if (layer.mask_map) idle.add(path, {"edge"}, R"(beside "mask_map")");
  if (!layer.table_light.lut.empty()) {
    idle.add(path, {"shade_color", "softness", "color_map"}, R"(beside "lut")");
    return;
  }
  idle.add(path, {"scattering", "optical_diameter"}, R"(without "lut")");
  if (!layer.color_map) return;
  idle.add(path, {"bright_color", "shade_color", "softness"}, R"(beside "color_map")");
  if (layer.mask_map) idle.add(path, {"threshold", "cover"}, "beside both maps");
}

void find_idle_heavens(const SceneSettings& scene, IdleKeys& idle) {
  if (!scene.sun.time) idle.add("sun", {"longitude_deg"}, R"(without "time")");
  if (!scene.is_physical()) {
    idle.add("moon", {"azimuth_deg", "elevation_deg", "brightness", "disc"},
             "unless the sky is physical");
  } else if (!scene.sun.time && !scene.moon.elevation_deg) {
    idle.add("moon", {"brightness", "disc"}, "without the moon's angles or the sun's time");
  }
  if (scene.is_flat()) idle.add("", {"planet", "ground"}, "with the plane camera");
}

}  // namespace

std::vector<std::string> warn_of_idle_keys(const SceneSettings& scene, const Document& document) {
  IdleKeys idle(scene, document);
  find_idle_heavens(scene, idle);
  for (size_t i = 0; i < scene.clouds.size(); ++i) {
    const std::string path = fmt::format("clouds.{}", i);
    match(
        scene.clouds[i], [&](const Volumetric& layer) { find_idle(layer, path, idle); },
        [&](const Layered& layer) { find_idle(layer, scene.is_flat(), path, idle); },
        [&](const Particles& layer) {
          if (layer.look == ParticleLook::kTwoColor)
            idle.add(path, {"shade_color", "density", "grain"}, R"(with the look "two_color")");
        },
        [&](const Silhouette& layer) {
          if (layer.single)
            idle.add(path, {"count", "parallax", "near_base", "far_base"}, R"(beside "single")");
        },
        [&](const GridLayer& layer) {
          if (!layer.at) idle.add(path, {"base_m"}, R"(without "at")");
          if (!layer.is_sequence())
            idle.add(path, {"frame_offset"}, "without #### in the file's name");
        },
        [](const auto& /*layer*/) {});
  }
  return idle.warnings;
}

}  // namespace welkin
