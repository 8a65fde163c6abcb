#include "context/budget.h"

namespace welkin {

bool is_map(const Camera& camera) {
  return std::holds_alternative<Equirectangular>(camera.settings) ||
         std::holds_alternative<Cubemap>(camera.settings);
}

// Tuned to keep `standard` cumulus within 7% of the reference, block by block.
LightBudget budget_for(Quality quality, const Camera& camera, double depth_deg, double altitude_m) {
  constexpr double kLowSunDeg = -10;
  constexpr double kTwilightEndDeg = 20;
  constexpr double kPathsPerFourthRootPixel = 20000;
  // Once twilight has ended, the sun's share of the light no longer shows.
  if (depth_deg > kTwilightEndDeg && altitude_m < kAirHeightM)
    return {.paths = 4000,
            .air_paths = 2000,
            .haze_paths = 1400,
            .first_depth = 1,
            .shade_detail = 0.1};
  // Few paths find a low sun past the other clouds, so even a small picture needs many.
  const bool sun_is_scarce = depth_deg > kLowSunDeg && quality != Quality::kDraft;
  const Camera seen = camera.compact();
  const double fewest = quality == Quality::kDraft ? 2e4 : 2.5e5;
  const double pixels =
      std::clamp(1.0 * seen.width * seen.height, sun_is_scarce ? 1e6 : fewest, 8e6);
  // Paths grow more slowly than pixels: a larger picture needs finer light, but less so.
  const auto paths = [&](double share) {
    if (sun_is_scarce) share *= 1 + sun_lowness(std::sin(radians(depth_deg)));
    return static_cast<int>(share * kPathsPerFourthRootPixel * std::pow(pixels, 0.25));
  };
  // A grid's paths go only where the cloud is, and a large grid makes each of them costly.
  const auto close_paths = [&](double share) {
    constexpr double kPathsPerCubeRootPixel = 7400;
    return static_cast<int>(share * kPathsPerCubeRootPixel *
                            std::cbrt(std::clamp(1.0 * seen.width * seen.height, 1e5, 8e6)));
  };
  if (quality == Quality::kDraft) {
    // Below this size a draft can show less of the light, and spends less on it.
    constexpr double kFullPixels = 960 * 540;
    const double scale =
        is_map(camera) ? 1 : std::clamp(std::sqrt(pixels / kFullPixels), 0.35, 1.0);
    // Under a low sun, a coarser shadow lets red light into the shaded haze.
    const double air_scale =
        std::lerp(scale, std::sqrt(scale), sun_lowness(std::sin(radians(depth_deg))));
    constexpr int kFewestPaths = 7800;
    return {.paths = std::max(paths(square(scale) * std::sqrt(scale) / 9), kFewestPaths),
            .air_paths = static_cast<int>(16000 * square(air_scale)),
            .haze_paths = static_cast<int>(11200 * square(air_scale)),
            .first_depth = scale == 1 || camera.is_parallel() ? 0.55F
                           : scale < 0.5                      ? 1.15F
                                                              : 0.7F,
            .shade_detail = 0.35 * std::max(air_scale, 0.4),
            .spans = camera.is_parallel() ? Fragmentation().spans
                     : scale < 0.5        ? 3
                                          : 5,
            .haste = camera.is_parallel() ? 1 : static_cast<float>(1.6 / scale)};
  }
  if (quality == Quality::kHigh)
    return {.paths = paths(8),
            .air_paths = 400000,
            .haze_paths = 450000,
            .first_depth = 0.2F,
            .shade_detail = 1.5,
            .close_paths = close_paths(5)};
  return {.paths = paths(1),
          .air_paths = 60000,
          .haze_paths = 90000,
          .first_depth = 0.45F,
          .shade_detail = 1,
          .close_paths = close_paths(1)};
}

}  // namespace welkin
