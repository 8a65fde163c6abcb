// The settings of a layer whose density comes from a file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/output_file.h"
#include "core/wind.h"
#include "media/bearing.h"
#include "media/grids/voxel_stream.h"
#include "media/phase.h"

namespace welkin {

enum class UpAxis : uint8_t { kY, kZ };

struct GridLayer {
  /// With the number of the film's frame in it, if it is one of a sequence.
  [[nodiscard]] std::filesystem::path file_of(int film_frame) const {
    return number_frame(file.string(), film_frame + frame_offset);
  }
  [[nodiscard]] bool is_sequence() const { return file_of(0) != file; }

  /// `frame` if its file is there. Effects often start at 1 or at 1001.
  [[nodiscard]] std::optional<int> nearest_frame_on_disk() const {
    constexpr int kFurthestFrames = 2000;
    for (int away = 0; away <= (is_sequence() ? kFurthestFrames : 0); ++away) {
      for (const int other : {frame - away, frame + away}) {
        if (std::error_code none; std::filesystem::exists(file_of(other), none)) return other;
      }
    }
    return {};
  }

  std::filesystem::path file;
  std::string name = kUsualGridName;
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
