#include "context/assets.h"
#include "core/random.h"
#include "grids/support.h"
#include "welkin/error.h"

namespace welkin::test {
namespace {

constexpr Vec3 kEastward{1, 0, 0};
constexpr Vec3 kNorthward{0, 1, 0};
constexpr Vec3 kUpward{0, 0, 1};

/// The depths through the box's middle along each axis, and up to that middle.
void check_box(const std::string& keys, Vec3 middle_m, Vec3 size_m) {
  INFO(keys);
  const Medium medium =
      medium_of_layer(grid_layer(grid_fixture("smoke"), R"(, "extinction_per_m": 0.02)" + keys));
  for (const Vec3 axis : {kEastward, kNorthward, kUpward}) {
    const double depth = 0.01 * dot(size_m, axis);
    CHECK(depth_along(medium, middle_m - axis * 450, axis) == near(depth, 0.005));
    CHECK(depth_along(medium, middle_m - axis * 450, axis, 450) == near(depth / 2, 0.01));
  }
}

TEST_CASE("a grid is stood upright, scaled, turned and then moved") {
  // In the file it runs from -1 to 79, 39 and 19.
  check_box(R"(, "position_m": [100, 200, 500])", {139, 219, 509}, {80, 40, 20});
  check_box(R"(, "position_m": [0, 0, 500], "up": "y")", {39, -9, 519}, {80, 20, 40});
  check_box(R"(, "position_m": [0, 0, 500], "up": "y", "scale": 3, "turn_deg": 90)",
            {-27, -117, 557}, {60, 240, 120});
  check_box(R"(, "at": {"azimuth_deg": 90, "distance_m": 700}, "base_m": 600, "width_m": 400)",
            {700, 0, 650}, {400, 200, 100});
}

TEST_CASE("grids of one name add up, each under its own transform, or are picked by number") {
  const auto depths = [](const std::string& keys) {
    const Medium medium =
        medium_of_layer(grid_layer(grid_fixture("twins"), R"(, "position_m": [0, 0, 100])" + keys));
    // The second line runs along the sheared grid's third axis.
    return Vec2{depth_along(medium, {4, 4, 50}, kUpward),
                depth_along(medium, Vec3{108, 12, 150} - Vec3{1, 0, 4} * 5, normalize({1, 0, 4}))};
  };
  CHECK(depths("").x == near(5, 0.005));
  CHECK(depths("").y == near(5 * std::sqrt(17), 0.005));
  CHECK(depths(R"(, "name": "density[0]")").y == 0);
  CHECK(depths(R"(, "name": "density[1]")").x == 0);
  CHECK(depths(R"(, "name": "density[1]")").y == near(5 * std::sqrt(17), 0.005));
}

TEST_CASE("a grid that repeats has no seams, at any level of detail") {
  const Medium medium = medium_of_layer(grid_layer(
      grid_fixture("smoke"),
      R"(, "repeat": true, "turn_deg": 30, "extinction_per_m": 0.02, "position_m": [0, 0, 500])"));
  CHECK(depth_along(medium, {-3000, 70, 509}, normalize({3, 1, 0}), 2000) == near(20, 0.002));
  for (int i = 0; i < 200; ++i) {
    const Vec3 from_m{1000 + 0.7 * i, -500 + 0.31 * i, 400};
    CHECK(depth_along(medium, from_m, kUpward) == near(0.2, 0.005));
    CHECK(depth_along(medium, from_m, kUpward, kFarM, 3) == near(0.2, 0.1));
  }
}

TEST_CASE("grids' memory follows their active voxels, and layers share a file") {
  Assets assets;
  const auto volume = assets.grid(grid_fixture("apart"), "density");
  size_t bytes = 0;
  for (const auto* levels : {&volume->front().fine, &volume->front().soft}) {
    for (const Bricks& level : *levels) bytes += 4 * level.entries.size() + 2 * level.codes.size();
  }
  CHECK(bytes < 8e6);
  CHECK(assets.grid(grid_fixture("../files/apart"), "density") == volume);
  const Medium medium = medium_of_layer(
      grid_layer(grid_fixture("apart"), R"(, "scale": 0.001, "position_m": [0, 0, 1])"));
  CHECK(depth_along(medium, {400.005, 400.005, 2}, kUpward) == near(0.005, 0.02));
}

Run render_grid(const std::string& layer, std::vector<std::string> more = {}) {
  const ScratchFolder folder;
  more.insert(more.begin(), {"render", "-", "--size", "2x2", "--quality", "reference", "--samples",
                             "1", "-o", folder / "sky-####.exr"});
  return run_welkin(more, {.input = R"({"clouds": [)" + layer + "]}"});
}

TEST_CASE("a file that holds no grid to render is refused with the reason") {
  const auto refusal = [](const std::string& layer) {
    const Run run = render_grid(layer);
    CHECK(run.status == 2);
    return run.err;
  };
  CHECK_THAT(refusal(R"({"type": "grid"})"), contains(R"(clouds.0: expected a "file")"));
  CHECK_THAT(refusal(grid_layer("none.vdb")), contains("clouds.0.file: none.vdb: cannot read"));
  CHECK_THAT(refusal(grid_layer(WELKIN_SOURCE_DIR "/LICENSE")),
             contains("expected an OpenVDB file"));
  CHECK_THAT(refusal(grid_layer(grid_fixture("smoke"), R"(, "name": "smok")")),
             contains(R"(named "smok", but the file holds "velocity" (a grid of vec3s), )"
                      R"("surface" (a level set), "smoke" (a fog volume))"));
  CHECK_THAT(refusal(grid_layer(grid_fixture("surface"))), contains("(a level set)"));
  CHECK_THAT(refusal(grid_layer(grid_fixture("two-names"))), contains(R"("soot" (a fog volume))"));
  CHECK_THAT(refusal(grid_layer(grid_fixture("frustum"))), contains("expected a linear transform"));
  CHECK_THAT(refusal(grid_layer(grid_fixture("not-finite"))),
             contains("got inf in the voxel 0, 0, 0"));
  CHECK_THAT(refusal(grid_layer(grid_fixture("huge"))),
             contains("expected at most 500000000 active voxels, got 68719476736"));
  CHECK_THAT(refusal(grid_layer(grid_fixture("smoke"), R"(, "scale": 1e4)")),
             contains("expected a top at most 90000 m up"));
}

TEST_CASE("a grid's file that is cut short or damaged is an error and never a crash") {
  const ScratchFolder folder;
  const std::string whole = read_file(grid_fixture("twins"));
  const std::string path = folder / "nuage d'été.VDB";
  for (const size_t size : {size_t{9}, size_t{200}, whole.size() / 2, whole.size() - 1}) {
    write_file(path, whole.substr(0, size));
    CHECK_THROWS_WITH(read_grid_file(path, "density"), contains("damaged or cut short"));
  }
  int refused = 0;
  for (size_t place = 60; place < 900; place += 41) {
    write_file(path, std::string(whole).replace(place, 8, 8, '\xf7'));
    try {
      read_grid_file(path, "density");
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 5);
  write_file(path, whole);
  CHECK(read_grid_file(path, "density").size() == 2);
}

TEST_CASE("a sequence of grids gives each frame its own file") {
  const ScratchFolder folder;
  write_file(folder / "a.0001.vdb", read_file(grid_fixture("smoke")));
  write_file(folder / "a.0002.vdb", read_file(grid_fixture("surface")));
  const std::string file = folder / "a.####.vdb";
  CHECK_THAT(render_grid(grid_layer(file)).err, contains(R"("frame_offset": 1 would start)"));
  CHECK(render_grid(grid_layer(file), {"--frames", "1"}).status == 0);
  const std::string shifted = grid_layer(file, R"(, "frame_offset": 1)");
  CHECK(render_grid(shifted).status == 0);
  CHECK_THAT(render_grid(shifted, {"--frames", "0-1"}).err, contains("a.0002.vdb: expected a fog"));
}

TEST_CASE("grids from Houdini are read with the voxels that OpenVDB counts") {
  const auto disney = reference_file("volumes/wdas_cloud_sixteenth.vdb");
  if (!disney) return;
  const GridVolume cloud = read_grid_file(*disney, "density");
  CHECK(cloud[0].header.low == Index3{-66, -21, -90});
  CHECK(cloud[0].header.high == Index3{59, 64, 63});
  CHECK(cloud[0].header.leaves == 1241 + 130);
  CHECK(read_grid_file(disney->parent_path() / "arnold_grids.vdb", "density").size() == 3);
  CHECK_THROWS_WITH(read_grid_file(disney->parent_path() / "points.vdb", "density"),
                    contains(R"("points" (a point grid))"));
}

TEST_CASE("the program does not load OpenVDB, which only grids need") {
  const Run run = run_tool({"ldd", WELKIN_PROGRAM});
  CHECK_THAT(run.out, contains("libwelkin") && !contains("openvdb"));
}

}  // namespace
}  // namespace welkin::test
