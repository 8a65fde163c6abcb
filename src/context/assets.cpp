#include "context/assets.h"

#include "bake/bake.h"

namespace welkin {

std::shared_ptr<const NoiseVolume> Assets::noise() {
  return noise_ ? noise_ : noise_ = std::make_shared<NoiseVolume>();
}

std::shared_ptr<const CloudShape> Assets::shape(const CloudModel& model) {
  return shapes_.get(model, [&] { return shape_of(model, [this] { return noise(); }); });
}

std::shared_ptr<const GridVolume> Assets::grid(const std::filesystem::path& file,
                                               const std::string& name) {
  return grids_.get({file, name}, [&] { return read_grid_file(file, name); });
}

std::shared_ptr<const PhaseTable> Assets::phase_table(const Phase& phase) {
  return phases_.get(phase, [&] { return PhaseTable(phase); });
}

std::shared_ptr<const ScatterTable> Assets::puff_atlas() {
  // Small, since noise and erosion hide what it lacks.
  const TableSettings settings{
      .axes = {TableLayout::kAtlas, 13, 7, {0.1, 100}, 10}, .phase = HgPhase(), .error = 0.04};
  if (!puff_atlas_) puff_atlas_ = std::make_shared<ScatterTable>(bake_table(settings, 0).table);
  return puff_atlas_;
}

std::shared_ptr<const std::vector<Starlight>> Assets::stars(uint32_t seed) {
  return stars_.get(seed, [&] { return make_star_catalogue(seed); });
}

std::shared_ptr<const Atmosphere> Assets::atmosphere(const AirKey& air) {
  return atmospheres_.get(
      air, [&] { return Atmosphere(air.medium, air.altitude_m, air.light, air.irradiance); });
}

std::shared_ptr<const SkyTable> Assets::sky(const AirKey& air) {
  return skies_.get(air, [&] { return SkyTable(*atmosphere(air)); });
}

std::shared_ptr<const HazeTable> Assets::haze(const AirKey& air) {
  return hazes_.get(air, [&] { return HazeTable(*atmosphere(air)); });
}

std::shared_ptr<const LightTable> Assets::light(const AirKey& air, double top_m) {
  return lights_.get({air, top_m}, [&] { return LightTable(*atmosphere(air), top_m); });
}

std::shared_ptr<const SkyDome> Assets::dome(const AirKey& air, double altitude_m) {
  return domes_.get({air, altitude_m}, [&] { return SkyDome(*atmosphere(air), altitude_m); });
}

void Assets::drop_unused() {
  const auto drop = [](auto&... caches) { (caches.drop_unused(), ...); };
  drop(shapes_, grids_, stars_, atmospheres_, skies_, hazes_, lights_, domes_);
  // Skies differ, but few kinds of drop and crystal make them all.
  phases_.keep_latest(8);
}

int Assets::air_tables_built() const {
  return atmospheres_.builds() + skies_.builds() + hazes_.builds() + lights_.builds() +
         domes_.builds();
}

}  // namespace welkin
