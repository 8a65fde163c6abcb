#include "transport/stage.h"

namespace welkin {
namespace {

double top_of(const std::vector<CloudVolume>& volumes) {
  return std::ranges::max(volumes, {}, &CloudVolume::top_m).top_m;
}

}  // namespace

StageLayer::StageLayer(CloudVolume of, Vec3 sun)
    : volume(std::move(of)),
      similar(volume, sun.z),
      extinction_per_m(static_cast<float>(volume.extinction_per_m) * similar.thinning),
      widest_footprint_m(static_cast<float>(
          std::lerp(1.0, 0.4, sun_lowness(sun.z)) *
          std::max(0.9 / extinction_per_m, (volume.top_m - volume.base_m) / 70))) {}

StageAir::StageAir(const Medium& medium)
    : air_per_m(filter_color(medium.air_scattering_per_m)),
      aerosol_per_m(filter_color(medium.scaled_aerosol_extinction_per_m)),
      aerosol_albedo(medium.aerosol_scattering_per_m[0] * medium.aerosol_moments[0] /
                     std::max(medium.scaled_aerosol_extinction_per_m[0], 1e-30F)),
      aerosol_asymmetry(medium.aerosol_moments[1] / medium.aerosol_moments[0]),
      aerosol_scale_height_m(static_cast<float>(medium.aerosol_scale_height_m)) {}

Stage::Stage(const std::vector<CloudVolume>& volumes, const Atmosphere& atmosphere,
             const std::function<Rgb(double)>& painted_sky)
    : planet_m(static_cast<float>(atmosphere.medium.radius_m)),
      eye_m{0, 0, atmosphere.altitude_m},
      sun(atmosphere.sun),
      top_m(top_of(volumes)),
      air(atmosphere.medium),
      ground_albedo(clip_negative(filter_color(atmosphere.medium.ground_albedo))),
      light(atmosphere, top_m),
      dome(painted_sky ? SkyDome(painted_sky) : SkyDome(atmosphere, top_m)) {
  for (const CloudVolume& volume : volumes) layers.emplace_back(volume, sun);
  if (!painted_sky) return;
  constexpr int kRings = 16;
  painted_ground = painted_sky(-1);
  painted_mean = painted_ground * 0.5F;
  for (int i = 0; i < kRings; ++i)
    painted_mean = painted_mean + painted_sky((i + 0.5) / kRings) * (0.5F / kRings);
}

void Stage::march_all(float blur_per_m, Flights& flights) const {
  for (const StageLayer& layer : layers)
    march(layer.volume, layer.extinction_per_m, layer.blurring(blur_per_m), flights);
}

}  // namespace welkin
