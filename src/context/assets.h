#pragma once

#include "core/asset_cache.h"
#include "media/cloud_layer.h"
#include "media/grids/volume.h"
#include "world/world.h"

namespace welkin {

/// All that the tables of the air depend on.
struct AirKey {
  AirMedium medium;
  double altitude_m;
  Vec3 light;
  double irradiance;
  bool operator==(const AirKey&) const = default;
};

/// What outlives a frame. Each is built when it is first asked for.
class Assets {
 public:
  std::shared_ptr<const NoiseVolume> noise();
  std::shared_ptr<const CloudShape> shape(const CloudModel& model);
  std::shared_ptr<const GridVolume> grid(const std::filesystem::path& file,
                                         const std::string& name);
  std::shared_ptr<const PhaseTable> phase_table(const Phase& phase);
  [[nodiscard]] std::shared_ptr<GlowCache> glows() const { return glows_; }
  std::shared_ptr<const ScatterTable> puff_atlas();
  std::shared_ptr<const std::vector<Starlight>> stars(uint32_t seed);

  std::shared_ptr<const Atmosphere> atmosphere(const AirKey& air);
  std::shared_ptr<const SkyTable> sky(const AirKey& air);
  std::shared_ptr<const HazeTable> haze(const AirKey& air);
  std::shared_ptr<const LightTable> light(const AirKey& air, double top_m);
  std::shared_ptr<const SkyDome> dome(const AirKey& air, double altitude_m);

  /// Drops what has not been asked for since the last call, which keeps a film's memory flat.
  void drop_unused();

  [[nodiscard]] int shapes_built() const { return shapes_.builds(); }
  [[nodiscard]] int air_tables_built() const;

 private:
  std::shared_ptr<const NoiseVolume> noise_;
  AssetCache<CloudModel, CloudShape> shapes_;
  AssetCache<GridFile, GridVolume> grids_;
  AssetCache<Phase, PhaseTable> phases_;
  std::shared_ptr<GlowCache> glows_ = std::make_shared<GlowCache>();
  std::shared_ptr<const ScatterTable> puff_atlas_;
  AssetCache<uint32_t, std::vector<Starlight>> stars_;
  AssetCache<AirKey, Atmosphere> atmospheres_;
  AssetCache<AirKey, SkyTable> skies_;
  AssetCache<AirKey, HazeTable> hazes_;
  AssetCache<std::pair<AirKey, double>, LightTable> lights_;
  AssetCache<std::pair<AirKey, double>, SkyDome> domes_;
};

}  // namespace welkin
