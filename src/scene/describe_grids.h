// The keys of a cloud from an OpenVDB file.
#pragma once

#include "media/grids/grid_layer.h"
#include "scene/animation.h"
#include "scene/describe_volumes.h"

namespace welkin {

template <>
struct Names<UpAxis> {
  static constexpr std::array kNames{"y", "z"};
};

template <>
struct Description<GridLayer> {
  static constexpr std::string_view kType = "grid";
  static void describe(auto& field, GridLayer& layer) {
    field("file", layer.file,
          {"An OpenVDB file, which must be given. `####` stands for the frame: see openvdb.md."});
    field("name", layer.name,
          {"The fog volume in it. `density[1]` is the second of that name. If the file has no "
           "`density`, its only fog volume stands in."});
    field("frame_offset", layer.frame_offset,
          {"The number of the file that frame 0 shows.", -kLastFrame, kLastFrame});
    field("extinction_per_m", layer.extinction_per_m,
          {"Where a voxel holds 1, whatever the scale.", 0, 1e6});
    field("position_m", layer.position_m,
          {"Where the file's origin goes: east, north and altitude.", -1e6, 1e6});
    field("at", layer.at,
          {.doc = "Where the middle of the active voxels goes, in place of `position_m`.",
           .replaces = "position_m"});
    field("base_m", layer.base_m,
          {"With `at`: the altitude of the lowest active voxels.", 0, kBase.max});
    field("scale", layer.scale, {"Metres for each unit of the file.", 1e-6, 1e6});
    field("width_m", layer.width_m,
          {.doc = "The longer level side of the active voxels, in place of `scale`.",
           .min = 0.01,
           .max = 1e6,
           .replaces = "scale"});
    field("turn_deg", layer.turn_deg, {"Clockwise, seen from above.", -720, 720});
    field("up", layer.up, {"The file's axis that points up: `y` for Houdini and Maya."});
    field("repeat", layer.repeat, {"Tiles the box of the active voxels out to the horizon."});
    field("detail", layer.detail,
          {"How deeply noise finer than the voxels carves the surface.", 0, kDetail.max});
    field("albedo", layer.albedo, kAlbedo);
    field("phase", layer.phase, {"How droplets scatter. A layer that leaves it out has `mie`."});
    field("wind", layer.wind, {"Moves it. The scene's wind does not."});
  }
};

}  // namespace welkin
