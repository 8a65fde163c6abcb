#pragma once

#include "atmosphere/bend.h"

namespace welkin {

/// The planet under the camera, as it is traced.
struct Terrain {
  double radius_m = 0;
  double altitude_m = 0;  ///< Of the camera.
  double scale = 1;       ///< Traced metres for each of the scene's.
  Bend bend;
  Vec2 position_m = {};  ///< Of the camera on the map, from the scene's origin.
};

}  // namespace welkin
