#include "scene/scene_file.h"

#include "atmosphere/iso_time.h"
#include "bake/table_file.h"
#include "compare/picture.h"
#include "core/overloaded.h"
#include "media/grids/volume.h"
#include "scene/describe_scene.h"
#include "scene/idle_keys.h"
#include "scene/schema.h"
#include "scene/tracks.h"
#include "welkin/error.h"

namespace welkin {
namespace {

constexpr double kHighestCloudM = 90e3;
constexpr int kMaxLayers = 16;
constexpr int64_t kMaxCoverMapPixels = int64_t{1} << 26U;
constexpr int64_t kMaxPixels = int64_t{1} << 28U;
constexpr int64_t kMaxLayerSamples = int64_t{1} << 36U;

/// What no single key can tell.
void check_whole(const SceneSettings& scene, Document& document) {
  const Camera camera = scene.make_camera();
  const int64_t pixels = int64_t{camera.width} * camera.height;
  const int64_t layers = std::ssize(group_placed_clouds(scene.clouds)) +
                         std::ranges::count_if(scene.clouds, [](const CloudLayer& layer) {
                           return !std::holds_alternative<PlacedCloud>(layer);
                         });
  if (layers > kMaxLayers) {
    document.add_problem(
        "clouds",
        fmt::format("expected at most {} layers, got {}; placed clouds count as one if they "
                    "have no rain, and the same albedo, phase, detail and wind",
                    kMaxLayers, layers));
  }
  const int64_t work = pixels * scene.samples() * std::max<int64_t>(layers, 1);
  if (pixels > kMaxPixels) {
    document.add_problem("image", fmt::format("expected at most {} pixels, got {}x{}", kMaxPixels,
                                              camera.width, camera.height));
  } else if (work > kMaxLayerSamples) {
    document.add_problem("image",
                         fmt::format("expected pixels x samples x layers of at most {}, got {}",
                                     kMaxLayerSamples, work));
  }
  if (scene.is_flat() && scene.has_real_units()) {
    document.add_problem(
        "sky.type",
        fmt::format(
            R"(expected "color", "gradient" or "transparent" with the plane camera, got "{}")",
            scene.is_physical() ? "physical" : "cie"));
  }
  if (scene.is_standard() && !scene.clouds.empty()) {
    document.add_problem(
        "clouds", fmt::format(R"(expected none under a "cie" sky, got {})", scene.clouds.size()));
  }
  if (scene.is_path_traced() && scene.is_transparent()) {
    document.add_problem(
        "quality",
        R"(expected "draft", "standard" or "high" under a transparent sky, got "reference")");
  }
}

void check_heavens(const SceneSettings& scene, Document& document) {
  if (scene.moon.azimuth_deg.has_value() != scene.moon.elevation_deg.has_value()) {
    document.add_problem("moon", R"(expected both "azimuth_deg" and "elevation_deg", or neither)");
  }
  if (!scene.sun.time) return;
  const Place sun = Place{document, document.root(), ""}["sun"];
  if (!wins_over(sun, "time", "azimuth_deg")) {
    sun["azimuth_deg"].complain(R"(expected "elevation_deg" too, to replace the scene's "time")");
  }
  try {
    julian_date(*scene.sun.time);
  } catch (const Error& expected) {
    sun["time"].expect(expected.what());
  }
}

void read_table(TableLight& light, TableLayout layout, const std::string& path,
                Document& document) {
  if (light.lut.empty() || light.table) return;
  try {
    light.table = std::make_shared<ScatterTable>(load_table(light.lut).table);
  } catch (const Error& error) {
    return document.add_problem(path, error.what());
  }
  if (light.table->axes.layout == layout) return;
  document.add_problem(
      path,
      fmt::format(layout == TableLayout::kAtlas
                      ? fmt::runtime(R"(expected a table of layout "atlas", but {} is "average")")
                      : fmt::runtime(R"(expected a table of layout "average", but {} is "atlas")"),
                  light.lut.string()));
}

/// A PNG's codes are taken as they are, so that 50% grey is half the sky. Transparent is clear.
void read_cover_map(CoverMap& map, const std::string& path, Document& document) {
  if (map.texels) return;
  if (map.file.empty())
    return document.add_problem(path, R"(expected a "file", such as "cover.png")");
  try {
    if (const int64_t pixels = count_pixels(map.file); pixels > kMaxCoverMapPixels)
      throw Error(fmt::format("expected at most {} pixels, got {}", kMaxCoverMapPixels, pixels));
    const Picture picture = read_picture(map.file);
    const auto texels = std::make_shared<Raster<float>>(picture.width(), picture.height());
    for (size_t i = 0; i < texels->pixels().size(); ++i) {
      const float cover = luminance(picture.color.pixels()[i]) *
                          (picture.alpha && !picture.hdr ? picture.alpha->pixels()[i] : 1);
      texels->pixels()[i] = cover > 0 ? std::min(cover, 1.0F) : 0;
    }
    map.texels = texels;
  } catch (const Error& error) {
    document.add_problem(path + ".file", error.what());
  }
}

/// Reads the layer's files, and checks that the layer suits the rest of the scene.
void complete_layer(const SceneSettings& scene, const std::string& path, CloudLayer& layer,
                    Document& document) {
  const auto needs_depth = [&](std::string_view type) {
    if (!scene.is_flat()) return;
    document.add_problem(
        path + ".type",
        fmt::format(
            R"(expected "layered", "particles" or "silhouette" with the plane camera, got "{}")",
            type));
  };
  const auto needs_plane = [&](std::string_view type) {
    if (scene.is_flat()) return;
    document.add_problem(
        path + ".type",
        fmt::format(
            R"(expected "layered", "puffs" or "volumetric" without the plane camera, got "{}")",
            type));
  };
  match(
      layer,
      [&](Layered& sheet) {
        read_table(sheet.table_light, TableLayout::kAverage, path + ".lut", document);
        if (!scene.is_path_traced()) return;
        document.add_problem(
            path + ".type",
            R"(expected "volumetric" or "puffs" at reference quality, got "layered", which has no volume to trace)");
      },
      [&](Particles& /*layer*/) { needs_plane("particles"); },
      [&](Silhouette& /*layer*/) { needs_plane("silhouette"); },
      [&](Puffs& puffs) {
        needs_depth("puffs");
        read_table(puffs.light, TableLayout::kAtlas, path + ".lut", document);
      },
      [&](GridLayer& grid) {
        needs_depth("grid");
        if (grid.file.empty())
          document.add_problem(path, R"(expected a "file", such as "cloud.vdb")");
      },
      [&](PlacedCloud& /*cloud*/) { needs_depth("cloud"); },
      [&](Volumetric& volume) {
        needs_depth("volumetric");
        if (volume.cover_map) read_cover_map(*volume.cover_map, path + ".cover_map", document);
        for (size_t i = 0; volume.genus == Genus::kShapes && i < volume.shapes.size(); ++i) {
          const double top_m = volume.shapes[i].center_m.z + volume.shapes[i].radii_m.z;
          if (top_m > 0 && top_m <= kHighestCloudM) continue;
          document.add_problem(
              fmt::format("{}.shapes.{}", path, i),
              fmt::format("expected a top above the ground and at most {} m up, got {} m",
                          kHighestCloudM, top_m));
        }
      });
}

/// The corners of the part of a layer that can be seen.
std::array<Vec2, 2> visible_part(const SceneSettings& scene, const Layered& layer) {
  if (const auto* plane = std::get_if<Plane>(&scene.camera)) {
    const Vec2 half{plane->width_m / 2,
                    plane->width_m / 2 * scene.image.height / scene.image.width};
    const Vec2 middle = plane->center_m;
    return {{{middle.x - half.x, middle.y - half.y}, {middle.x + half.x, middle.y + half.y}}};
  }
  const double horizon_m = std::sqrt(kEarthRadiusM * layer.altitude_m);  // Its corners are on it.
  return {{{-horizon_m, -horizon_m}, {horizon_m, horizon_m}}};
}

std::vector<std::string> warn_of_offsets(const SceneSettings& scene, const Document& document) {
  std::vector<std::string> warnings;
  for (size_t i = 0; i < scene.clouds.size(); ++i) {
    const auto* layer = std::get_if<Layered>(&scene.clouds[i]);
    if (layer == nullptr) continue;
    const auto [low_m, high_m] = visible_part(scene, *layer);
    const double offset_m = largest_offset_m(*layer, low_m, high_m);
    if (offset_m <= offset_limit_m(*layer)) continue;
    warnings.push_back(document.locate(
        fmt::format("clouds.{}.light", i),
        fmt::format(
            "the mask's offset reaches {:.4g} m, past half the smallest feature ({:.4g} m), "
            R"(so the lighting breaks up; lower it or use {{"type": "sun"}})",
            offset_m, offset_limit_m(*layer))));
  }
  return warnings;
}

/// Looks at what each file says of itself. The voxels are read when they are rendered.
std::vector<std::string> check_grid_files(const SceneSettings& scene, Document& document) {
  std::vector<std::string> warnings;
  for (size_t i = 0; i < scene.clouds.size(); ++i) {
    const auto* grid = std::get_if<GridLayer>(&scene.clouds[i]);
    if (grid == nullptr || grid->file.empty()) continue;
    const std::string path = fmt::format("clouds.{}.file", i);
    const std::optional<int> first = grid->nearest_frame_on_disk();
    // A farm's machine may hold only the frames that it renders.
    if (grid->is_sequence() && first != 0) {
      warnings.push_back(document.locate(
          path,
          fmt::format("frame 0 needs {}, which is missing{}", grid->file_of(0).string(),
                      first ? fmt::format(R"(; "frame_offset": {} would start at the nearest)",
                                          *first + grid->frame_offset)
                            : "")));
      if (!first) continue;
    }
    try {
      check_grid_file(grid->file_of(first.value_or(0)), grid->name);
    } catch (const Error& error) {
      document.add_problem(path, error.what());
    }
  }
  return warnings;
}

void complete_scene(SceneSettings& scene, Document& document) {
  check_whole(scene, document);
  check_heavens(scene, document);
  for (size_t i = 0; i < scene.clouds.size(); ++i) {
    complete_layer(scene, fmt::format("clouds.{}", i), scene.clouds[i], document);
  }
}

bool has_only_painted_layers(const Json& root) {
  const Json clouds = root.value("clouds", Json());
  return clouds.is_array() && !clouds.empty() && std::ranges::all_of(clouds, [](const Json& layer) {
           const Json type = layer.is_object() ? layer.value("type", Json()) : Json();
           return type == "particles" || type == "silhouette";
         });
}

}  // namespace

LoadedScene load_scene(const Source& source, const std::vector<std::string>& overrides,
                       const Framing& framing) {
  Document document(source);
  for (const std::string& assignment : overrides) document.set(assignment);
  if (has_only_painted_layers(document.root())) document.assume("camera", "type", "plane");
  apply_framing(framing, document);
  SceneSettings scene;
  Codec<SceneSettings>::read({document, document.root(), ""}, {}, scene);
  fit_cube_map(scene, document);
  complete_scene(scene, document);
  std::vector<std::string> warnings = check_grid_files(scene, document);
  document.throw_problems();
  std::ranges::move(check_tracks(scene, document), std::back_inserter(warnings));
  document.throw_problems();
  for (const auto warn : {warn_of_idle_keys, warn_of_offsets})
    std::ranges::move(warn(scene, document), std::back_inserter(warnings));
  return {scene, warnings};
}

SceneSettings reread_scene(Document& document, const SceneSettings& scene, double time_s) {
  SceneSettings changed;
  Codec<SceneSettings>::read({document, document.root(), ""}, {}, changed);
  changed.time_s = time_s;
  for (size_t i = 0; i < std::min(scene.clouds.size(), changed.clouds.size()); ++i) {
    CloudLayer before = scene.clouds[i];
    TableLight* light = table_light_of(changed.clouds[i]);
    if (light != nullptr && table_light_of(before) != nullptr) *light = *table_light_of(before);
    auto* volume = std::get_if<Volumetric>(&changed.clouds[i]);
    const auto* loaded = std::get_if<Volumetric>(&before);
    if (volume != nullptr && volume->cover_map && loaded != nullptr && loaded->cover_map) {
      volume->cover_map->file = loaded->cover_map->file;
      volume->cover_map->texels = loaded->cover_map->texels;
    }
  }
  complete_scene(changed, document);
  return changed;
}

std::string scene_to_json(const SceneSettings& scene) {
  SceneSettings resolved = scene;
  resolved.image.samples = scene.samples();
  resolved.image.tolerance = scene.tolerance();
  return Codec<SceneSettings>::write(resolved).dump();
}

std::string scene_schema() {
  OrderedJson schema = Codec<SceneSettings>::schema({}, {}, Json::object());
  note_other_defaults(schema,
                      Codec<SceneSettings>::schema({}, {}, {{"camera", {{"type", "plane"}}}}),
                      "With the plane camera");
  return publish_schema("welkin scene", schema);
}

}  // namespace welkin
