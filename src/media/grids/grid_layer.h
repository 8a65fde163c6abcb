// The settings of a layer whose density comes from a file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/wind.h"
#include "media/bearing.h"
#include "media/phase.h"

namespace welkin {

enum class UpAxis : uint8_t { kY, kZ };

struct GridLayer {
  static constexpr const char* kUsualName = "density";

  std::filesystem::path file;
  std::string name = kUsualName;
  int frame_offset = 0;
  double extinction_per_m = 1;
  Vec3 position_m;
  std::optional<Bearing> at;  ///< In place of `position_m`, with `base_m`.
  double base_m = 1000;
  double scale = 1;
  std::optional<double> width_m;  ///< In place of `scale`.
  double turn_deg = 0;
  UpAxis up = UpAxis::kZ;
  bool repeat = false;
  double detail = 0;
  double albedo = 1;
  Phase phase = MiePhase();
  std::optional<Wind> wind = {};  ///< The scene's does not move it: a sequence holds its own drift.
  int frame = 0;                  ///< Of the film. It is no key of the file.
};

}  // namespace welkin
