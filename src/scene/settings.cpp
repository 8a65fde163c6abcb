#include "scene/settings.h"

#include "media/cloud_layer.h"

namespace welkin {

bool SceneSettings::has_separate_faces() const {
  const auto* cube = std::get_if<Cubemap>(&camera);
  return cube != nullptr && cube->layout == CubeLayout::kFaces;
}

Camera SceneSettings::make_camera() const {
  const int faces = has_separate_faces() ? grid_of(CubeLayout::kFaces).rows : 1;
  return {camera, image.width, image.height * faces, output.target};
}

Axes SceneSettings::target_axes() const {
  const Conventions conventions = conventions_of(output.target);
  const auto* panorama = std::get_if<Equirectangular>(&camera);
  if (panorama == nullptr || output.target == Engine::kNone) return conventions.axes;
  return conventions.axes.turned(radians(panorama->azimuth_deg - conventions.panorama_azimuth_deg));
}

TableLight* table_light_of(CloudLayer& layer) {
  if (auto* sheet = std::get_if<Layered>(&layer)) return &sheet->table_light;
  auto* puffs = std::get_if<Puffs>(&layer);
  return puffs != nullptr ? &puffs->light : nullptr;
}

std::vector<std::filesystem::path*> files_of(CloudLayer& layer) {
  if (TableLight* light = table_light_of(layer); light != nullptr && !light->lut.empty())
    return {&light->lut};
  if (auto* grid = std::get_if<GridLayer>(&layer)) return {&grid->file};
  auto* volume = std::get_if<Volumetric>(&layer);
  if (volume != nullptr && volume->cover_map) return {&volume->cover_map->file};
  return {};
}

std::vector<std::filesystem::path> sequence_files_of(const std::vector<CloudLayer>& layers,
                                                     int frame) {
  std::vector<std::filesystem::path> files;
  for (const CloudLayer& layer : layers) {
    const auto* grid = std::get_if<GridLayer>(&layer);
    if (grid != nullptr && grid->is_sequence()) files.push_back(grid->file_of(frame));
  }
  return files;
}

void hold_sequences(std::vector<CloudLayer>& layers) {
  for (CloudLayer& layer : layers) {
    if (auto* grid = std::get_if<GridLayer>(&layer))
      grid->frame = grid->nearest_frame_on_disk().value_or(grid->frame);
  }
}

bool has_volume(const CloudLayer& layer) {
  return !std::holds_alternative<Layered>(layer) && !std::holds_alternative<Particles>(layer) &&
         !std::holds_alternative<Silhouette>(layer);
}

std::vector<std::vector<int>> group_placed_clouds(const std::vector<CloudLayer>& layers) {
  std::vector<std::vector<int>> groups;
  for (int i = 0; i < std::ssize(layers); ++i) {
    const auto* cloud = std::get_if<PlacedCloud>(&layers[i]);
    if (cloud == nullptr) continue;
    const auto group = std::ranges::find_if(groups, [&](const std::vector<int>& members) {
      return are_alike(*cloud, std::get<PlacedCloud>(layers[members[0]]));
    });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(i);
  }
  return groups;
}

}  // namespace welkin
