#include "scene/framing.h"

#include <fmt/format.h>

#include "scene/describe_scene.h"
#include "scene/suggest.h"
#include "welkin/error.h"

namespace welkin {
namespace {

constexpr int kDefaultFaceSide = 512;
constexpr int kDefaultCardSide = 1024;

template <class... Types>
KeyNames type_names(const std::variant<Types...>& /*any*/) {
  return {Description<Types>::kType...};
}

size_t index_of(std::string_view flag, const std::string& word, const KeyNames& names) {
  const auto found = std::ranges::find(names, word);
  if (found != names.end()) return found - names.begin();
  throw Error(fmt::format("{}: expected {}, got {}", flag, list_choices(names), quote(word)));
}

/// Null if it is not there.
Json value_at(const Document& document, const std::string& object, const std::string& key) {
  const auto parent = document.root().find(object);
  if (parent == document.root().end() || !parent->is_object()) return {};
  return parent->value(key, Json());
}

bool is_overridden(const Document& document, const std::string& object, const std::string& key) {
  return !value_at(document, object, key).is_null() && document.was_set(join_path(object, key));
}

/// The usual shape for this camera, scaled by a power of two to about as many pixels as before.
void fit_size(const std::string& type, Document& document) {
  const auto side = [&](const char* key, int fallback) {
    const Json value = value_at(document, "image", key);
    return value.is_number() ? std::clamp<double>(value.get<double>(), 1, kMaxImageSide) : fallback;
  };
  const ImageSettings usual;
  const Vec2 shape = type == "equirectangular"                     ? Vec2{2048, 1024}
                     : type == "fisheye" || type == "orthographic" ? Vec2{1024, 1024}
                     : type == "cubemap" ? Vec2{kDefaultFaceSide, kDefaultFaceSide}
                                         : Vec2{1.0 * usual.width, 1.0 * usual.height};
  const bool has_width = is_overridden(document, "image", "width");
  const bool has_height = is_overridden(document, "image", "height");
  const double width = side("width", usual.width);
  const double height = side("height", usual.height);
  const double pixels = shape.x * shape.y * (type == "cubemap" ? 6 : 1);
  const double scale = has_width    ? width / shape.x
                       : has_height ? height / shape.y
                                    : std::exp2(std::round(std::log2(width * height / pixels) / 2));
  const auto scaled = [&](double size) { return std::max(std::lround(size * scale), 1L); };
  if (!has_width) document.set(fmt::format("image.width={}", scaled(shape.x)));
  if (!has_height) document.set(fmt::format("image.height={}", scaled(shape.y)));
}

void switch_camera(const std::string& type, Document& document) {
  document.set("camera.type=" + type);
  // These two cameras share keys, but what suits one does not suit the other.
  const auto reset = [&](const auto& usual) {
    if (!is_overridden(document, "camera", "elevation_deg"))
      document.set(fmt::format("camera.elevation_deg={}", usual.elevation_deg));
    if (!is_overridden(document, "camera", "fov_deg"))
      document.set(fmt::format("camera.fov_deg={}", usual.fov_deg));
  };
  if (type == "perspective") reset(Perspective());
  if (type == "fisheye") reset(Fisheye());
  fit_size(type, document);
}

/// A photograph's sky and aim would show nothing of use.
void switch_to_card(Document& document) {
  const Json sky = value_at(document, "sky", "type");
  if (document.root().contains("sky") && (sky.is_null() || sky == "physical") &&
      !is_overridden(document, "sky", "type"))
    document.set("sky.type=transparent");
  Json camera{{"type", "orthographic"}};
  for (const std::string_view name : Codec<Orthographic>::keys()) {
    const std::string key(name);
    if (key != "type" && is_overridden(document, "camera", key))
      camera[key] = value_at(document, "camera", key);
  }
  document.set("camera=" + camera.dump());
  fit_size("orthographic", document);
}

/// One cloud under a transparent sky, with no word on the camera.
bool is_a_card(const Document& document) {
  const Json clouds = document.root().value("clouds", Json());
  // `--set camera.azimuth_deg=90` turns a card, and does not make it a photograph.
  const Json camera = document.root().value("camera", Json());
  const KeyNames known = Codec<Orthographic>::keys();
  const auto is_card_key = [&](const auto& entry) {
    return std::ranges::count(known, entry.key()) > 0 &&
           document.was_given("camera." + entry.key());
  };
  const bool leaves_camera_open =
      camera.is_null() || (camera.is_object() && !camera.empty() &&
                           std::all_of(camera.items().begin(), camera.items().end(), is_card_key));
  return leaves_camera_open && value_at(document, "sky", "type") == "transparent" &&
         clouds.is_array() && clouds.size() == 1 && clouds[0].is_object() &&
         clouds[0].value("type", Json()) == "cloud";
}

void aim_at(Engine engine, const Json& type, Document& document) {
  const Conventions conventions = conventions_of(engine);
  document.set("output.target=" + Codec<Engine>::write(engine).dump());
  if (type == "equirectangular" && !is_overridden(document, "camera", "azimuth_deg"))
    document.set(fmt::format("camera.azimuth_deg={}", conventions.panorama_azimuth_deg));
  if (type == "cubemap" && value_at(document, "camera", "layout").is_null())
    document.set("camera.layout=" + Codec<CubeLayout>::write(conventions.cube_layout).dump());
}

/// The air's tables and the sheets are made for an eye.
void check_card(const SceneSettings& scene, Document& document) {
  if (scene.has_real_units()) {
    document.add_problem(
        "sky.type",
        R"(expected "transparent", "color" or "gradient" with the orthographic camera, got "physical")");
  }
  for (size_t i = 0; i < scene.clouds.size(); ++i) {
    if (!std::holds_alternative<Layered>(scene.clouds[i])) continue;
    document.add_problem(
        fmt::format("clouds.{}.type", i),
        R"(expected clouds with a volume for the orthographic camera, got "layered", which the plane camera shows)");
  }
}

}  // namespace

void apply_framing(const Framing& framing, Document& document) {
  const KeyNames cameras = type_names(CameraSettings());
  if (!framing.camera && !framing.target && is_a_card(document))
    document.assume("camera", "type", "orthographic");
  const Json own = value_at(document, "camera", "type");
  Json type = own.is_null() ? Json("perspective") : own;
  if (framing.camera) {
    type = cameras[index_of("--camera", *framing.camera, cameras)];
  } else if (framing.target && type == "perspective") {
    type = "equirectangular";
  }
  if (type != (own.is_null() ? Json("perspective") : own)) {
    type == "orthographic" ? switch_to_card(document)
                           : switch_camera(type.get<std::string>(), document);
  } else if (framing.camera) {
    document.set("camera.type=" + *framing.camera);
    if (!document.root().contains("image")) fit_size(*framing.camera, document);
  }
  if (type == "orthographic" && !document.root().contains("image")) {
    for (const char* side : {"width", "height"}) document.assume("image", side, kDefaultCardSide);
  }
  if (!framing.target) return;
  const KeyNames engines(Names<Engine>::kNames.begin() + 1, Names<Engine>::kNames.end());
  aim_at(static_cast<Engine>(1 + index_of("--target", *framing.target, engines)), type, document);
}

void fit_cube_map(SceneSettings& scene, Document& document) {
  if (std::holds_alternative<Orthographic>(scene.camera)) check_card(scene, document);
  const auto* cube = std::get_if<Cubemap>(&scene.camera);
  if (cube == nullptr) return;
  const CubeGrid grid = scene.has_separate_faces() ? CubeGrid() : grid_of(cube->layout);
  ImageSettings& image = scene.image;
  const bool has_width = !value_at(document, "image", "width").is_null();
  const bool has_height = !value_at(document, "image", "height").is_null();
  int side = has_width    ? image.width / grid.columns
             : has_height ? image.height / grid.rows
                          : kDefaultFaceSide;
  if (has_width && has_height && image.width == image.height) {
    side = image.width;
  } else if ((has_width && image.width != side * grid.columns) ||
             (has_height && image.height != side * grid.rows)) {
    const int near = std::max(side, 1);
    return document.add_problem(
        "image",
        fmt::format("expected square faces, such as {}x{} for the layout {}, got {}x{}",
                    near * grid.columns, near * grid.rows,
                    Codec<CubeLayout>::write(cube->layout).dump(), image.width, image.height));
  }
  image.width = side * grid.columns;
  image.height = side * grid.rows;
  if (std::max(image.width, image.height) <= kMaxImageSide) return;
  document.add_problem("image", fmt::format("expected at most {} pixels a side, got {}x{}",
                                            kMaxImageSide, image.width, image.height));
}

}  // namespace welkin
