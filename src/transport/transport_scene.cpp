#include "transport/transport_scene.h"

namespace welkin {
namespace {

// The widest footprint of scattered light: in free paths, or as a share of the medium's height, and
// its share under a low sun. Any more made far cumulus over 5% brighter than the reference.
constexpr double kWidestFreePaths = 0.9;
constexpr double kWidestHeightShare = 1.0 / 120;
constexpr double kLowSunShare = 0.4;

/// The g of Cornette and Shanks's function that has this mean cosine.
float shanks_asymmetry(float mean_cosine) {
  float g = mean_cosine;
  for (int i = 0; i < 12; ++i) g = mean_cosine * 5 * (2 + g * g) / (3 * (4 + g * g));
  return g;
}

}  // namespace

ScaledMedium::ScaledMedium(Medium of, Vec3 sun, Fidelity wanted)
    : medium(std::move(of)),
      fidelity(wanted),
      similar(medium, sun.z, fidelity),
      extinction_per_m(static_cast<float>(medium.extinction_per_m) * similar.extinction_scale),
      widest_footprint_m(static_cast<float>(
          std::lerp(1.0, kLowSunShare, wanted == Fidelity::kUsual ? sun_lowness(sun.z) : 0) *
          std::max(kWidestFreePaths / extinction_per_m,
                   medium.bounds.height_m() * kWidestHeightShare))) {}

TransportAir::TransportAir(const AirMedium& medium)
    : air_per_m(filter_color(medium.air_scattering_per_m)),
      aerosol_per_m(filter_color(medium.scaled_aerosol_extinction_per_m)),
      aerosol_albedo(medium.aerosol_scattering_per_m[0] * medium.aerosol_moments[0] /
                     std::max(medium.scaled_aerosol_extinction_per_m[0], 1e-30F)),
      aerosol_mean_cosine(medium.aerosol_moments[1] / medium.aerosol_moments[0]),
      aerosol_asymmetry(shanks_asymmetry(aerosol_mean_cosine)),
      aerosol_scale_height_m(static_cast<float>(medium.aerosol_scale_height_m)) {}

Rgb TransportAir::extinction_per_m(double altitude_m) const {
  return air_per_m * static_cast<float>(std::exp(-altitude_m / kAirScaleHeightM)) +
         aerosol_per_m * static_cast<float>(std::exp(-altitude_m / aerosol_scale_height_m));
}

double TransportAir::aerosol_share(double altitude_m) const {
  return aerosol_per_m.g * std::exp(-altitude_m / aerosol_scale_height_m) /
         (extinction_per_m(altitude_m).g + 1e-30);
}

TransportScene::TransportScene(std::vector<ScaledMedium> media, const Environment& environment)
    : layers(std::move(media)),
      planet_m(static_cast<float>(environment.atmosphere.medium.radius_m)),
      eye_m{0, 0, environment.atmosphere.altitude_m},
      sun(environment.atmosphere.sun),
      top_m(environment.light.top_m),
      air(environment.atmosphere.medium),
      ground_albedo(clip_negative(filter_color(environment.atmosphere.medium.ground_albedo))),
      sea(environment.sea),
      light(environment.light),
      dome(environment.dome) {
  const auto& painted_sky = environment.painted_sky;
  if (!painted_sky) return;
  constexpr int kRings = 16;
  painted_ground = painted_sky(-1);
  painted_mean = painted_ground * 0.5F;
  for (int i = 0; i < kRings; ++i)
    painted_mean = painted_mean + painted_sky((i + 0.5) / kRings) * (0.5F / kRings);
  // A ground that reflects gives back only what the clouds let down to it.
  if (max_channel(ground_albedo) > 0) painted_ground = {};
}

void TransportScene::march_all(float blur_per_m, RaySegments& segments, float coarseness) const {
  for (const ScaledMedium& layer : layers)
    march(layer.medium, layer.extinction_per_m, layer.blurring(blur_per_m, coarseness), segments);
}

}  // namespace welkin
