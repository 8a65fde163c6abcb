// Follows light backward through the scene, by Monte Carlo.
#pragma once

#include <span>

#include "transport/transport_scene.h"

namespace welkin {

/// A ray, and a sample of the light that arrives along it from anything but the sun itself.
struct LightPath {
  Vec3 origin_m;
  Vec3 direction;
  float footprint_m = 0;
  uint32_t key = 0;   ///< With the seed, this alone decides its turns.
  Rgb by_cloud = {};  ///< Sunlight that met a cloud first.
  Rgb by_others =
      {};  ///< Sunlight that met the air or the ground first, and a painted sky's light.
};

enum class Clouds : uint8_t { kPresent, kRemoved };

/// Fills in the light. With one seed, a path takes the same turns with and without the clouds until
/// it meets one.
void trace_paths(const TransportScene& scene, Clouds clouds, uint32_t seed,
                 std::span<LightPath> paths);

}  // namespace welkin
