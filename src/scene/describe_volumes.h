// The keys of three-dimensional clouds.
#pragma once

#include "media/bearing.h"
#include "scene/describe_clouds.h"
#include "scene/describe_phase.h"

namespace welkin {

inline constexpr Key kBase{"The altitude of the cloud base.", 0, 20e3};
inline constexpr Key kThickness{"From the base to the highest tops.", 1, 15e3};
inline constexpr Key kCover{"The fraction of the ground that is hidden from above.", 0, 1};
inline constexpr Key kScale{"The width of the largest clouds, or of a deck's cells.", 50, 50e3};
inline constexpr Key kExtinction{"In the densest parts.", 0, 2};
inline constexpr Key kDetail{"How deeply noise carves the surface; 0 leaves it smooth.", 0, 2};

template <>
struct Names<Genus> {
  static constexpr std::array kNames{"cumulus",     "congestus", "stratocumulus", "stratus",
                                     "altocumulus", "cirrus",    "uniform",       "shapes"};
};

template <>
struct Description<Bearing> {
  static void describe(auto& field, Bearing& place) {
    field("azimuth_deg", place.azimuth_deg, {"Clockwise from north.", -720, 720});
    field("distance_m", place.distance_m, {"Over the ground, from the scene's origin.", 0, 1e6});
  }
};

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
    field("albedo", layer.albedo, {"The share of the stopped light that is scattered.", 0, 1});
    field("phase", layer.phase,
          {"How droplets scatter. A layer that leaves it out has `mie`, or `hg` for cirrus."});
    field("detail", layer.detail, kDetail);
    field("wind", layer.wind, kOwnWind);
    field("shapes", layer.shapes, {.doc = "The ellipsoids of genus `shapes`.", .most = 256});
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
