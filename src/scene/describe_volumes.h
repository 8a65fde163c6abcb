// The keys of three-dimensional clouds.
#pragma once

#include "scene/describe_clouds.h"
#include "scene/describe_direction.h"
#include "scene/describe_phase.h"

namespace welkin {

inline constexpr Key kBase{"The altitude of the cloud base.", 0, 20e3};
inline constexpr Key kThickness{"From the base to the highest tops.", 1, 15e3};
inline constexpr Key kCover{"The fraction of the ground that is hidden from above.", 0, 1};
inline constexpr Key kScale{"The width of the largest clouds, or of a deck's cells.", 50, 50e3};
inline constexpr Key kExtinction{"In the densest parts.", 0, 2};
inline constexpr Key kDetail{"How deeply noise carves the surface; 0 leaves it smooth.", 0, 2};
inline constexpr Key kAlbedo{"The share of the stopped light that is scattered.", 0, 1};

template <>
struct Names<Genus> {
  static constexpr std::array kNames{"cumulus", "congestus",    "cumulonimbus", "stratocumulus",
                                     "stratus", "nimbostratus", "altocumulus",  "altostratus",
                                     "cirrus",  "cirrostratus", "cirrocumulus", "uniform",
                                     "shapes"};
};

template <>
struct Names<HeapGenus> {
  static constexpr std::array kNames{"cumulus", "congestus", "cumulonimbus"};
};

void describe_rain(auto& field, Rain& rain) {
  field("rain_mm_per_h", rain.mm_per_h, {"The rate under the deepest cloud.", 0, 300});
  field("rain_fall_m", rain.fall_m,
        {"Rain has evaporated this far below the base. Less than `base_m` gives virga.", 50, 30e3});
}

template <>
struct Description<Ellipsoid> {
  static void describe(auto& field, Ellipsoid& shape) {
    field("center_m", shape.center_m, {"East, north and altitude.", -1e6, 1e6});
    field("radii_m", shape.radii_m, {"Along those three axes.", 0.1, 1e5});
  }
};

template <>
struct Description<Volumetric> {
  static constexpr std::string_view kType = "volumetric";
  static void describe(auto& field, Volumetric& layer) {
    const Genus before = layer.genus;
    field("genus", layer.genus,
          {"The kind of cloud. It sets the other keys' defaults: see volumetric.md."});
    if (layer.genus != before) layer = Volumetric::of(layer.genus);
    field("cover", layer.cover, kCover);
    field("base_m", layer.base_m, kBase);
    field("thickness_m", layer.thickness_m, kThickness);
    field("scale_m", layer.scale_m, kScale);
    field("extinction_per_m", layer.extinction_per_m, kExtinction);
    field("albedo", layer.albedo, kAlbedo);
    field("phase", layer.phase, {"How droplets scatter. If left out, the genus sets it."});
    field("detail", layer.detail, kDetail);
    field("wind", layer.wind, kOwnWind);
    field("shapes", layer.shapes, {.doc = "The ellipsoids of genus `shapes`.", .most = 256});
    field("offset_m", layer.offset_m, {"Slides the clouds east and north.", -1e6, 1e6});
    field(
        "regions", layer.regions,
        {.doc = "Places with a cover of their own. Later ones lie over earlier ones.", .most = 64});
    field("cover_map", layer.cover_map, {"A picture that gives the cover where it lies."});
    field("tile_m", layer.tile_m, {"Makes the layer repeat east and north after this.", 100, 1e6});
    describe_rain(field, layer.rain);
  }
};

template <>
struct Description<PlacedCloud> {
  static constexpr std::string_view kType = "cloud";
  static void describe(auto& field, PlacedCloud& cloud) {
    const HeapGenus before = cloud.genus;
    field("genus", cloud.genus, {"It sets the other keys' defaults: see directing.md."});
    if (cloud.genus != before) cloud = PlacedCloud::of(cloud.genus);
    field("seed", cloud.seed,
          {"Picks its shape. If left out, the scene's seed and its place in the list do.", 0,
           4294967295});
    field("at", cloud.at, {"Where the middle of its outline is."});
    field("position_m", cloud.position_m,
          {.doc = "In place of `at`: east and north of the scene's origin.",
           .min = kMapPlace.min,
           .max = kMapPlace.max,
           .replaces = "at"});
    field("base_m", cloud.base_m, kBase);
    field("width_m", cloud.width_m, {"Of the whole cloud, from any side.", 10, 200e3});
    field("height_m", cloud.height_m, {"From its base to its top.", 10, 20e3});
    field(
        "turn_deg", cloud.turn_deg,
        {"Clockwise, seen from above. At 0 it leans, and an anvil spreads, downwind.", -720, 720});
    field("age", cloud.age,
          {"From 0, forming, by way of 0.3 to 0.6, full grown, to 1, gone.", 0, 1});
    field("extinction_per_m", cloud.extinction_per_m, kExtinction);
    field("albedo", cloud.albedo, kAlbedo);
    field("phase", cloud.phase, {"How droplets scatter. A cloud that leaves it out has `mie`."});
    field("detail", cloud.detail, kDetail);
    field("wind", cloud.wind, kOwnWind);
    describe_rain(field, cloud.rain);
  }
};

template <>
struct Description<Puffs> {
  static constexpr std::string_view kType = "puffs";
  static void describe(auto& field, Puffs& layer) {
    field("cover", layer.cover, kCover);
    field("base_m", layer.base_m, kBase);
    field("thickness_m", layer.thickness_m, kThickness);
    field("scale_m", layer.scale_m, kScale);
    field("extinction_per_m", layer.extinction_per_m, kExtinction);
    field("detail", layer.detail, kDetail);
    field("wind", layer.wind, kOwnWind);
    describe_table_light(field, layer.light,
                         "An `atlas` table from `welkin bake`. Without one, a small one is baked.");
  }
};

}  // namespace welkin
