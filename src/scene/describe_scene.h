// The keys of a scene's top level, camera, image and output.
#pragma once

#include "media/fields/models.h"
#include "scene/describe_animation.h"
#include "scene/describe_flat.h"
#include "scene/describe_grids.h"
#include "scene/describe_ground.h"

namespace welkin {

inline constexpr int kMaxImageSide = 32768;

template <>
struct Names<Quality> {
  static constexpr std::array kNames{"draft", "standard", "high", "reference"};
};

template <>
struct Names<Precision> {
  static constexpr std::array kNames{"auto", "half", "float"};
};

template <>
struct Names<Transfer> {
  static constexpr std::array kNames{"srgb", "linear"};
};

template <>
struct Names<Engine> {
  static constexpr std::array kNames{"none", "blender", "godot", "threejs", "unity", "unreal"};
};

template <>
struct Names<CubeLayout> {
  static constexpr std::array kNames{"faces", "6x1", "1x6", "3x2", "2x3", "cross"};
};

template <>
struct Description<ImageSettings> {
  static void describe(auto& field, ImageSettings& image) {
    field("width", image.width,
          {"In pixels. A cube map defaults to faces of 512.", 1, kMaxImageSide});
    field("height", image.height, {"In pixels.", 1, kMaxImageSide});
    field("samples", image.samples,
          {"Rays a pixel; 1, 4, 16 or 256 by `quality` if left out.", 1, 1 << 24});
    field("tolerance", image.tolerance,
          {"With 3-D clouds, a pixel is interpolated if that is about this close. If left out, "
           "0.06 for `draft`, 0.012 for `standard`, and 0 if `samples` is given.",
           0, 0.25});
  }
};

inline constexpr Key kCameraAltitude{"Above the ground; may be in orbit.", 0, 1e8};
inline constexpr Key kCameraRoll{"Turns the camera clockwise about its axis, as seen from behind.",
                                 -720, 720};

template <>
struct Description<Perspective> {
  static constexpr std::string_view kType = "perspective";
  static void describe(auto& field, Perspective& camera) {
    field("azimuth_deg", camera.azimuth_deg, {"Where it looks, clockwise from north.", -720, 720});
    field("elevation_deg", camera.elevation_deg, {"Where it looks, above the level.", -90, 90});
    field("fov_deg", camera.fov_deg, {"The horizontal field of view.", 0.01, 179});
    field("roll_deg", camera.roll_deg, kCameraRoll);
    field("altitude_m", camera.altitude_m, kCameraAltitude);
    field("position_m", camera.position_m, kMapPlace);
  }
};

template <>
struct Description<Equirectangular> {
  static constexpr std::string_view kType = "equirectangular";
  static void describe(auto& field, Equirectangular& camera) {
    field("azimuth_deg", camera.azimuth_deg, {"The azimuth of the middle column.", -720, 720});
    field("altitude_m", camera.altitude_m, kCameraAltitude);
    field("position_m", camera.position_m, kMapPlace);
  }
};

template <>
struct Description<Fisheye> {
  static constexpr std::string_view kType = "fisheye";
  static void describe(auto& field, Fisheye& camera) {
    field("azimuth_deg", camera.azimuth_deg,
          {"Where it looks. Looking straight up, this azimuth is at the bottom.", -720, 720});
    field("elevation_deg", camera.elevation_deg, {"Where it looks, above the level.", -90, 90});
    field("fov_deg", camera.fov_deg, {"The field of view across the circle.", 0.01, 360});
    field("roll_deg", camera.roll_deg, kCameraRoll);
    field("altitude_m", camera.altitude_m, kCameraAltitude);
    field("position_m", camera.position_m, kMapPlace);
  }
};

template <>
struct Description<Cubemap> {
  static constexpr std::string_view kType = "cubemap";
  static void describe(auto& field, Cubemap& camera) {
    field("layout", camera.layout, {"Six files, a grid of columns x rows, or a cross of 4x3."});
    field("altitude_m", camera.altitude_m, kCameraAltitude);
    field("position_m", camera.position_m, kMapPlace);
  }
};

template <>
struct Description<Plane> {
  static constexpr std::string_view kType = "plane";
  static void describe(auto& field, Plane& camera) {
    field("width_m", camera.width_m,
          {"The width of the view; x is right and y up.", 1e-6, kFurthestM});
    field("center_m", camera.center_m, {"The middle of the view.", -kFurthestM, kFurthestM});
  }
};

template <>
struct Description<Orthographic> {
  static constexpr std::string_view kType = "orthographic";
  static void describe(auto& field, Orthographic& camera) {
    constexpr double kWidestM = 1e6;
    field("azimuth_deg", camera.azimuth_deg,
          {"Where it looks, clockwise from north. Looking straight down, this is at the top.", -720,
           720});
    field("elevation_deg", camera.elevation_deg,
          {"Where it looks; if left out, 12 degrees up at single clouds and straight down at a "
           "layer.",
           -90, 90});
    field("roll_deg", camera.roll_deg, kCameraRoll);
    field("width_m", camera.width_m,
          {"The width of the view; if left out, what holds single clouds, or one tile of a layer.",
           1e-3, kWidestM});
    field("center_m", camera.center_m,
          {"The middle of the view, with z the altitude; the clouds' if left out.", -2 * kWidestM,
           2 * kWidestM});
    field("depth_m", camera.depth_m,
          {"The depth of the slab that is seen, half each side of the centre; enough for the "
           "clouds if left out.",
           1e-3, kWidestM});
    field("margin", camera.margin,
          {"The clear border of a fitted view, as a share of each side.", 0, 0.4});
  }
};

template <>
struct Description<ShadowMapSettings> {
  static void describe(auto& field, ShadowMapSettings& map) {
    field("size", map.size, {"Texels a side.", 1, 8192});
    field("width_m", map.width_m, {"The length of a side.", 1, 1e6});
    field("altitude_m", map.altitude_m,
          {"Where the shadows fall; the camera's altitude if left out.", 0, 1e8});
  }
};

template <>
struct Description<OutputSettings> {
  static void describe(auto& field, OutputSettings& output) {
    field("auto_exposure", output.auto_exposure,
          {"PNG: meter the picture. If false, expose as for a sunny day."});
    field("exposure_ev", output.exposure_ev, {"PNG: stops brighter than that.", -40, 40});
    field("white_balance_k", output.white_balance_k,
          {"PNG: the daylight that shows as white. Higher is warmer.", 4000, 25000});
    field("tint", output.tint, {"PNG: from green to magenta.", -1, 1});
    field("contrast", output.contrast,
          {"PNG: the slope of the tone curve, as a multiple of the usual.", 0.25, 3});
    field("saturation", output.saturation, {"PNG: as a multiple of the usual. 0 is grey.", 0, 3});
    field("glare", output.glare,
          {"PNG: the lens's halo round the sun. 1 is like a good camera's.", 0, 20});
    field("transfer", output.transfer, {"PNG: how values are encoded."});
    field("nits_per_unit", output.nits_per_unit,
          {"EXR: the cd/m2 of a pixel value of 1.", 1e-6, 1e9});
    field("precision", output.precision,
          {"EXR: `auto` is half, unless the sky is too dark for it or the sun too bright in a "
           "perspective or fisheye view."});
    field("target", output.target,
          {"The engine whose axes the report and the faces of a cube map follow."});
    field("shadow_map", output.shadow_map, {"The square that `--pass shadow` covers."});
  }
};

template <>
struct Description<SceneSettings> {
  static void set_defaults(SceneSettings& scene, const Json& root) {
    if (has_plane_camera(root)) scene.sky = GradientSky();
    if (root.contains("camera") && root["camera"].is_object() &&
        root["camera"].value("type", Json()) == "orthographic")
      scene.sky = TransparentSky();
  }
  static void describe(auto& field, SceneSettings& scene) {
    field("version", scene.version, {"The version of the scene format.", 1, 1});
    field("seed", scene.seed, {"Picks the clouds.", 0, 4294967295});
    field("quality", scene.quality,
          {"Trades time for error. `reference` is a slow, unbiased path tracer."});
    field("image", scene.image, {"The picture's size."});
    field("camera", scene.camera, {"The view."});
    field("sun", scene.sun, {"The light."});
    field("moon", scene.moon, {"A second light, under a physical sky."});
    field("sky", scene.sky, {"The air, or a painted sky."});
    field("planet", scene.planet, {"Its size."});
    field("ground", scene.ground, {"What lies below the horizon of a physical sky."});
    field("clouds", scene.clouds,
          {.doc = "A list of layers, of which at most 16 are no `cloud`. In a flat view, later "
                  "ones are in front.",
           .most = kMostInGroup,
           .needs_type = true});
    field("wind", scene.wind, {"Moves the clouds, and lines up cirrus and the rolls of decks."});
    field("animation", scene.animation, {"Makes the scene a film."});
    field("output", scene.output, {"How the files are made."});
  }
};

}  // namespace welkin
