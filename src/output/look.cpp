#include "output/look.h"

namespace welkin {
namespace {

/// A lens spreads a little of the sun into a bright core and a wide veil. Tuned by eye against
/// photographs toward the sun; together they hold about 1% of its light.
void add_glare(const Camera& camera, Vec3 sun, Rgb irradiance, int y, std::span<Rgb> row) {
  struct Halo {
    double share, radius_rad;
  };
  constexpr std::array<Halo, 2> kHalos{{{0.006, radians(0.9)}, {0.006, radians(6)}}};
  for (size_t x = 0; x < row.size(); ++x) {
    if (!camera.sees(static_cast<int>(x), y)) continue;
    const Vec3 apart = camera.direction({static_cast<double>(x) + 0.5, y + 0.5}) - sun;
    double per_sr = 0;
    for (const auto [share, radius_rad] : kHalos)
      per_sr += share / kPi * square(radius_rad / (dot(apart, apart) + square(radius_rad)));
    row[x] = row[x] + irradiance * static_cast<float>(per_sr);
  }
}

}  // namespace

Display display_for(const RenderedFrame& frame, int top) {
  const OutputSettings& output = frame.scene.output;
  const auto stops = static_cast<float>(std::exp2(output.exposure_ev));
  if (frame.camera.is_parallel() && frame.scene.is_transparent() &&
      output.transfer == Transfer::kSrgb) {
    // Tuned so that a card is as bright as the same cloud in a sky. No meter: cards must match.
    constexpr float kCardGain = 1.85F;
    return {Rgb{1, 1, 1} * (kCardGain * stops),
            true,
            output.transfer,
            static_cast<float>(output.saturation),
            static_cast<float>(output.contrast),
            static_cast<float>(output.tint)};
  }
  if (!frame.scene.has_real_units()) return {{stops, stops, stops}, false, output.transfer};
  const Metering& metering = frame.exposure_metering;
  const float exposure = output.auto_exposure ? automatic_exposure(metering, output.nits_per_unit)
                                              : daylight_exposure(output.nits_per_unit);
  // Rods see little colour, and what they see looks blue (Jensen et al. 2000).
  const float night = output.auto_exposure ? night_vision(metering, output.nits_per_unit) : 0;
  Display display{white_balance(output.white_balance_k) *
                      lerp({1, 1, 1}, {0.74F, 0.98F, 1.45F}, night) * (exposure * stops),
                  true,
                  output.transfer,
                  static_cast<float>(output.saturation) * (1 - 0.45F * night),
                  static_cast<float>(output.contrast),
                  static_cast<float>(output.tint)};
  if (output.glare > 0 && frame.scene.sun.disc && frame.light) {
    const Rgb irradiance =
        frame.light->sun_lux * static_cast<float>(output.glare / output.nits_per_unit);
    display.add_light = [&frame, irradiance, top](int y, std::span<Rgb> row) {
      add_glare(frame.camera, frame.sun_direction, irradiance, top + y, row);
    };
  }
  return display;
}

}  // namespace welkin
