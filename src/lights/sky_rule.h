#pragma once

#include <vector>

#include "core/math.h"

namespace welkin {

struct SkyNode {
  Vec3 direction;
  double weight_sr = 0;
};

/// The detail that its nodes resolve where they are finest.
inline constexpr float kSkyRuleFootprintRad = 3e-3F;

/// A rule for integrating over the sphere, in whole batches of nodes that lie close together. It is
/// finest round the sun, where thin cloud glows.
std::vector<SkyNode> sky_rule(Vec3 sun, bool is_draft = false);

}  // namespace welkin
