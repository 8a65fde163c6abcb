#include <fmt/format.h>

#include "api/data.h"
#include "context/heavens.h"
#include "context/resolve.h"
#include "core/parallel.h"
#include "core/stopwatch.h"
#include "media/grids/converter_process.h"
#include "media/grids/voxelize.h"
#include "scene/tracks.h"

namespace welkin {
namespace {

constexpr double kFurthestExportM = 1e6;
constexpr double kMostVoxelsInBox = 8e9;

std::string format_box(const Box& box) {
  return fmt::format("{:g},{:g},{:g},{:g},{:g},{:g}", box.low_m.x, box.low_m.y, box.low_m.z,
                     box.high_m.x, box.high_m.y, box.high_m.z);
}

/// From the scene's origin, and without the sky's fog.
std::vector<Medium> clouds_in_frame(const SceneSettings& scene, int frame, Assets& assets) {
  const SceneSettings still = scene_at(scene, frame);
  SceneSettings bare;
  bare.seed = still.seed;
  bare.quality = Quality::kReference;  // It needs no tables.
  // Regions may lie toward the sun.
  bare.sun = still.sun;
  std::get<Perspective>(bare.camera).altitude_m = still.make_camera().altitude_m;
  bare.planet = still.planet;
  bare.clouds = still.clouds;
  bare.wind = still.wind;
  bare.time_s = still.time_s;
  std::vector<Medium> media;
  for (CloudBody& body : resolve_world(place_lights(bare), assets).bodies)
    media.push_back(std::move(body.medium));
  assets.drop_unused();
  return media;
}

Box box_round_clouds(std::span<const Medium> media) {
  constexpr double kHalfWidthM = 4000;
  std::optional<Box> all;
  for (const Medium& medium : media) {
    Box own = medium.bounds.box.value_or(
        Box{{-kHalfWidthM, -kHalfWidthM, 0}, {kHalfWidthM, kHalfWidthM, 0}});
    own.low_m.z = medium.bounds.low_m;
    own.high_m.z = medium.bounds.high_m;
    if (!all) all = own;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      all->low_m.*axis = std::floor(std::min(all->low_m.*axis, own.low_m.*axis));
      all->high_m.*axis = std::ceil(std::max(all->high_m.*axis, own.high_m.*axis));
    }
  }
  return all.value_or(Box{{0, 0, 0}, {1, 1, 1}});
}

Box checked_box(const std::array<double, 6>& sides_m) {
  const Box box{{sides_m[0], sides_m[1], sides_m[2]}, {sides_m[3], sides_m[4], sides_m[5]}};
  for (int axis = 0; axis < 3; ++axis) {
    if (sides_m[axis] >= -kFurthestExportM && sides_m[axis] < sides_m[axis + 3] &&
        sides_m[axis + 3] <= kFurthestExportM)
      continue;
    throw Error(fmt::format("--box: expected X0 < X1, Y0 < Y1 and Z0 < Z1, within {:.0f} m, got {}",
                            kFurthestExportM, format_box(box)));
  }
  return box;
}

/// A round number that puts at most about 100 million voxels in the box.
double usual_voxel_m(Vec3 size_m) {
  constexpr double kVoxelsInBox = 1e8;
  const double least_m = std::max(std::cbrt(size_m.x * size_m.y * size_m.z / kVoxelsInBox),
                                  std::max({size_m.x, size_m.y, size_m.z}) / 4096);
  const double decade_m = std::pow(10.0, std::floor(std::log10(least_m)));
  for (const double digits : {1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (digits * decade_m >= least_m) return digits * decade_m;
  }
  return 10 * decade_m;
}

double checked_voxel_m(std::optional<double> given_m, const Box& box) {
  const Vec3 size_m = box.high_m - box.low_m;
  const double voxel_m = given_m.value_or(std::max(usual_voxel_m(size_m), 0.001));
  if (std::isnan(voxel_m) || voxel_m < 0.001 || voxel_m > kFurthestExportM)
    throw Error(
        fmt::format("--voxel: expected 0.001 to {:.0f}, got {}", kFurthestExportM, voxel_m));
  // A thin box still takes whole leaves.
  const auto count = [&](double side_m) { return std::max(side_m / voxel_m, 1.0 * kLeafSide); };
  if (count(size_m.x) * count(size_m.y) * count(size_m.z) <= kMostVoxelsInBox &&
      count(std::max({size_m.x, size_m.y, size_m.z})) <= kMostVoxelsAcross)
    return voxel_m;
  throw Error(
      fmt::format("--voxel: expected at most {:.0f} voxels in the box and {} along a side, got "
                  "{:.0f}x{:.0f}x{:.0f} of {} m; use larger voxels or a smaller --box",
                  kMostVoxelsInBox, kMostVoxelsAcross, size_m.x / voxel_m, size_m.y / voxel_m,
                  size_m.z / voxel_m, voxel_m));
}

/// What is written can be read again.
void check_fits(const std::string& path, double voxels, double leaves) {
  if (voxels <= kMostActiveVoxels && leaves <= kMostLeaves) return;
  throw Error(fmt::format(
      "{}: expected at most {} active voxels in {} blocks of 8x8x8, got about {:.0f} in "
      "{:.0f}; use a larger --voxel or a smaller --box",
      path, kMostActiveVoxels, kMostLeaves, voxels, leaves));
}

FrameRange frames_to_export(const VolumeExport& volume, const Animation& animation) {
  const bool is_numbered = number_frame(volume.output, 0) != volume.output;
  const FrameRange range =
      volume.frames.value_or(FrameRange{0, is_numbered ? animation.frames - 1 : 0});
  if (!range.is_valid()) {
    throw Error(fmt::format("frames: expected 0 <= first <= last <= {}, got {} and {}", kLastFrame,
                            range.first, range.last));
  }
  if (is_numbered || range.first == range.last) return range;
  throw Error(fmt::format("{}: expected #### in the name, for the numbers of {} frames",
                          volume.output, range.last - range.first + 1));
}

void check_clouds(const SceneSettings& scene, const Listener& listener) {
  if (std::ranges::none_of(scene.clouds, has_volume)) {
    throw Error(
        R"(clouds: expected a layer with a volume to export, such as {"type": "volumetric"}, got none)");
  }
  for (size_t i = 0; i < scene.clouds.size(); ++i) {
    if (!has_volume(scene.clouds[i]))
      listener.on_warning(fmt::format("clouds.{}: has no volume, so it is left out", i));
  }
}

void announce(const std::string& output, const Voxelizer& voxelizer, const Box& box, int frames,
              const Listener& listener) {
  const Voxelizer::Estimate size = voxelizer.estimate();
  check_fits(output, size.voxels, size.leaves);
  const GridHeader& header = voxelizer.header();
  listener.on_note(fmt::format(
      "{}x{}x{} voxels of {:g} m in the box {}: about {:.2f} million active, and {:.1f} MB{}",
      header.high[0] + 1, header.high[1] + 1, header.high[2] + 1, header.world_from_index[0][0],
      format_box(box), size.voxels / 1e6, size.bytes / 1e6,
      frames > 1 ? fmt::format(" for each of {} frames", frames) : ""));
}

/// Returns the count of active voxels.
double write_volume(const std::string& path, const Voxelizer& voxelizer,
                    const ProgressCallback& on_progress) {
  OutputFile file(path);
  if (file.temporary().empty()) throw Error(path + ": expected a file, got a pipe or device");
  ConverterProcess converter(path, {"write", file.temporary()});
  converter.put(voxelizer.header());
  double voxels = 0;
  double leaves = 0;
  voxelizer.run(
      [&](Index3 leaf, const LeafValues& values) {
        voxels += static_cast<double>(kLeafVoxels - std::ranges::count(values, 0.0F));
        check_fits(path, voxels, ++leaves);
        converter.put(LeafHeader{leaf});
        converter.put(values);
      },
      on_progress);
  converter.finish();
  file.close();
  file.commit();
  return voxels;
}

void write_volumes(const SceneSettings& scene, Claims claims, const VolumeExport& volume,
                   const Listener& listener) {
  const Stopwatch clock;
  if (lower_case_extension(volume.output) != ".vdb")
    throw Error(volume.output + ": expected a name that ends in .vdb");
  const FrameRange range = frames_to_export(volume, scene.animation);
  const int frames = range.last - range.first + 1;
  check_clouds(scene, listener);
  for (int frame = range.first; frame <= range.last; ++frame) {
    for (const std::filesystem::path& file : sequence_files_of(scene.clouds, frame))
      claims.protect(file, "the grid " + file.string());
  }
  claims.claim_writable({number_frame(volume.output, range.first)});
  for (int frame = range.first + 1; frame <= range.last; ++frame)
    claims.claim(number_frame(volume.output, frame));

  Assets assets;
  const auto box_of_film = [&] {
    std::vector<Medium> media = clouds_in_frame(scene, range.last, assets);
    std::ranges::move(clouds_in_frame(scene, range.first, assets), std::back_inserter(media));
    return box_round_clouds(media);
  };
  const Box box = volume.box_m ? checked_box(*volume.box_m) : box_of_film();
  const double voxel_m = checked_voxel_m(volume.voxel_m, box);
  Leftovers leftovers;
  for (int done = 0; done < frames; ++done) {
    const std::string path = number_frame(volume.output, range.first + done);
    const Voxelizer voxelizer(clouds_in_frame(scene, range.first + done, assets), box, voxel_m);
    if (done == 0) announce(volume.output, voxelizer, box, frames, listener);
    leftovers.remove_those_of(path);
    const ProgressCallback on_progress =
        part_of(listener.on_progress, 1.0 * done / frames, (done + 1.0) / frames);
    if (write_volume(path, voxelizer, on_progress) == 0)
      listener.on_warning(fmt::format("{}: the box {} holds no cloud", path, format_box(box)));
  }
  listener.on_note(fmt::format("wrote {} in {:.2f} s",
                               frames > 1 ? fmt::format("{} frames of {}", frames, volume.output)
                                          : number_frame(volume.output, range.first),
                               clock.seconds()));
}

}  // namespace

void Scene::export_clouds(const VolumeExport& volume, const Listener& listener) const {
  with_threads(volume.threads,
               [&] { write_volumes(data_->settings, data_->inputs(), volume, listener); });
}

}  // namespace welkin
