// What can be rendered beside the picture.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>

#include "welkin/sequence.h"

namespace welkin {

/// In the order of `PassOutput::kNames`.
enum class Pass : uint8_t {
  kOpacity,
  kDistance,
  kClear,
  kLayer,
  kOpticalDepth,
  kSixWayPositive,
  kSixWayNegative,
  kShadow
};
using Passes = std::set<Pass>;

inline const char* name_of(Pass pass) { return PassOutput::kNames[static_cast<size_t>(pass)]; }

inline bool is_six_way(Pass pass) {
  return pass == Pass::kSixWayPositive || pass == Pass::kSixWayNegative;
}

struct ShadowMapSettings {
  int size = 512;
  double width_m = 8000;
  std::optional<double> altitude_m;  ///< The camera's if there is none.
};

}  // namespace welkin
