#include "grids/support.h"
#include "media/grids/volume.h"
#include "render/cloud_matte.h"

namespace welkin::test {
namespace {

constexpr const char* kEllipsoidScene = R"({"camera": {"position_m": [900, 300]}, "clouds": [
  {"type": "volumetric", "genus": "shapes", "detail": 0, "extinction_per_m": 0.004,
   "shapes": [{"center_m": [500, 3000, 1500], "radii_m": [400, 300, 200]}]}]})";

Run run_export(const ScratchFolder& folder, const std::string& scene,
               std::vector<std::string> arguments, RunOptions options = {}) {
  arguments.insert(arguments.begin(), {"export", "-"});
  options.folder = folder.path();
  options.input = scene;
  return run_welkin(arguments, options);
}

TEST_CASE("an exported grid has the cloud's place, size and extinction, on any threads") {
  const ScratchFolder folder;
  const Run run =
      run_export(folder, kEllipsoidScene, {"-o", "a.vdb", "--voxel", "10", "--threads", "1"});
  REQUIRE(run.status == 0);
  // The ellipsoid holds 100,531 voxels.
  CHECK_THAT(run.err,
             contains("voxels of 10 m in the box") && contains("about 0.10 million active"));
  run_export(folder, kEllipsoidScene, {"-o", "b.VDB", "--voxel", "10", "--threads", "3"});
  CHECK(read_file(folder / "a.vdb") == read_file(folder / "b.VDB"));
  const Medium medium = medium_of_layer(grid_layer(folder / "a.vdb"));
  CHECK(depth_along(medium, {0, 3000, 1500}, {1, 0, 0}) == near(3.2, 0.01));
  CHECK(depth_along(medium, {0, 3000, 1500}, {1, 0, 0}, 500) == near(1.6, 0.02));
  CHECK(depth_along(medium, {500, 2000, 1500}, {0, 1, 0}, 1000) == near(1.2, 0.02));
  CHECK(depth_along(medium, {500, 3000, 1000}, {0, 0, 1}, 500) == near(0.8, 0.02));
}

TEST_CASE("an exported sequence of grids drifts with the wind, and is cut off at its box") {
  const ScratchFolder folder;
  REQUIRE(run_export(folder, kEllipsoidScene,
                     {"-o", "a-##.vdb", "--box", "-100,2000,1000,800,4000,2000", "--voxel", "20",
                      "--set", R"(animation={"frames": 2, "fps": 1, "time_scale": 25})"})
              .status == 0);
  REQUIRE(folder.list() == std::vector<std::string>{"a-00.vdb", "a-01.vdb"});
  const GridHeader first = read_grid_file(folder / "a-00.vdb", "density")[0].header;
  const GridHeader second = read_grid_file(folder / "a-01.vdb", "density")[0].header;
  CHECK(second.world_from_index[3] == std::array{-90.0, 2010.0, 1010.0});
  CHECK(second.low[0] - first.low[0] == 10);
  CHECK(second.high[0] == 44);
}

TEST_CASE("a cumulus that is exported as a grid and read back has the same opacity") {
  const ScratchFolder folder;
  const std::string scene = R"({
    "quality": "reference", "image": {"width": 96, "height": 54, "samples": 4},
    "camera": {"elevation_deg": 18, "fov_deg": 30}, "clouds": [{"type": "cloud", "genus": "cumulus",
    "seed": 5, "at": {"azimuth_deg": 0, "distance_m": 4000}, "width_m": 1200, "height_m": 700}]})";
  REQUIRE(run_export(folder, scene, {"-o", "a.vdb", "--voxel", "8"}).status == 0);
  const auto matte = [&](const std::vector<std::string>& overrides) {
    return render_matte(world_of(settings_of(scene, overrides)), {});
  };
  const Raster<Matte> original = matte({});
  const Raster<Matte> back = matte({"clouds=[" + grid_layer(folder / "a.vdb") + "]"});
  double cover = 0;
  double squares = 0;
  for (size_t i = 0; i < original.pixels().size(); ++i) {
    cover += original.pixels()[i].opacity / (96 * 54);
    squares += square(original.pixels()[i].opacity - back.pixels()[i].opacity) / (96 * 54);
  }
  CHECK(cover > 0.1);
  CHECK(std::sqrt(squares) < 0.03);
}

TEST_CASE("an export of a grid that cannot be made is refused, and leaves no file") {
  const ScratchFolder folder;
  const auto refusal = [&](const std::vector<std::string>& arguments,
                           const std::string& scene = kEllipsoidScene,
                           const RunOptions& options = {}) {
    const Run run = run_export(folder, scene, arguments, options);
    CHECK(run.status == 2);
    CHECK(folder.list().empty());
    return run.err;
  };
  CHECK_THAT(refusal({"-o", "a.png"}), contains("a.png: expected a name that ends in .vdb"));
  CHECK_THAT(refusal({"-o", "a.vdb"}, "{}"), contains("expected a layer with a volume"));
  CHECK_THAT(refusal({"-o", "a.vdb", "--box", "1,2,3"}), contains("--box: expected X0,Y0,Z0"));
  CHECK_THAT(refusal({"-o", "a.vdb", "--box", "0,0,5,9,9,5"}), contains("Z0 < Z1"));
  CHECK_THAT(refusal({"-o", "a.vdb", "--voxel", "0"}), contains("--voxel: expected 0.001 to"));
  CHECK_THAT(refusal({"-o", "a.vdb", "--voxel", "0.1"}), contains("voxels in the box"));
  CHECK_THAT(refusal({"-o", "a.vdb", "--voxel", "0.4"}),
             contains("at most 500000000 active voxels"));
  CHECK_THAT(refusal({"-o", "a.vdb", "--frames", "0-3"}), contains("expected #### in the name"));
  CHECK_THAT(refusal({"-o", "a.vdb", "--voxel", "20"}, kEllipsoidScene, {.max_file_bytes = 4096}),
             contains("a.vdb: cannot write"));

  write_file(folder / "a.vdb", read_file(grid_fixture("smoke")));
  const std::string own = R"({"clouds": [)" + grid_layer("a.vdb") + "]}";
  CHECK_THAT(run_export(folder, own, {"-o", "a.vdb"}).err, contains("expected a file to write"));
  CHECK(read_file(folder / "a.vdb") == read_file(grid_fixture("smoke")));
}

}  // namespace
}  // namespace welkin::test
