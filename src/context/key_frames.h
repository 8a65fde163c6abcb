// A film fits its light at key frames only, and blends it between them. That is cheaper than a
// fit in every frame, and the fit's noise does not flicker.
#pragma once

#include "scene/settings.h"

namespace welkin {

struct KeyFrames {
  int before;
  int after;
};

bool shares_light(const SceneSettings& film);

/// As far apart as the scene's changes allow. Both are the frame itself if it is a key.
KeyFrames keys_round(const SceneSettings& film, int frame);

}  // namespace welkin
