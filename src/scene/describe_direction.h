// The keys that say where a layer's clouds are.
#pragma once

#include "media/bearing.h"
#include "media/direction.h"
#include "scene/struct_codecs.h"

namespace welkin {

inline constexpr Key kMapPlace{"East and north of the scene's origin.", -1e6, 1e6};

template <>
struct Description<Bearing> {
  static void describe(auto& field, Bearing& place) {
    field("azimuth_deg", place.azimuth_deg, {"Clockwise from north.", -720, 720});
    field("distance_m", place.distance_m, {"Over the ground, from the scene's origin.", 0, 1e6});
  }
};

template <>
struct Description<SightLine> {
  static void describe(auto& field, SightLine& line) {
    field("azimuth_deg", line.azimuth_deg, {"Clockwise from north.", -720, 720});
    field("elevation_deg", line.elevation_deg, {"Above the level.", -90, 90});
  }
};

template <>
struct Codec<Toward> {
  static constexpr std::string_view kInWords =
      R"("sun", or an object with "azimuth_deg" and "elevation_deg")";

  static void read(const Place& place, const Key& key, Toward& toward) {
    if (place.value.is_object())
      return Codec<SightLine>::read(place, key, toward.emplace<SightLine>());
    if (place.value != "sun") return place.expect(std::string(kInWords));
    toward = TheSun();
  }
  static OrderedJson write(const Toward& toward) {
    const auto* line = std::get_if<SightLine>(&toward);
    return line != nullptr ? Codec<SightLine>::write(*line) : OrderedJson("sun");
  }
  static OrderedJson schema(const Key& key, const Toward& /*defaults*/, const Json& root) {
    return {{"$comment", kInWords},
            {"anyOf", OrderedJson::array({OrderedJson{{"const", "sun"}},
                                          Codec<SightLine>::schema(key, {}, root)})}};
  }
};

template <>
struct Description<CoverRegion> {
  static void describe(auto& field, CoverRegion& region) {
    field("center_m", region.center_m, kMapPlace);
    field(
        "toward", region.toward,
        {.doc =
             "In place of `center_m`: wherever this line of sight from the origin is in the layer.",
         .replaces = "center_m"});
    field("radius_m", region.radius_m,
          {"It has its full effect within half of this, and none beyond.", 1, 1e6});
    field("cover", region.cover, {"In place of the layer's.", 0, 1});
  }
};

template <>
struct Description<CoverMap> {
  static void describe(auto& field, CoverMap& map) {
    field("file", map.file,
          {"A PNG, EXR or HDR picture with north up, which must be given. Black is clear and white "
           "overcast."});
    field("width_m", map.width_m, {"From its west edge to its east.", 100, 2e6});
    field("center_m", map.center_m, kMapPlace);
  }
};

}  // namespace welkin
