// What an engine is handed: the files, and the report that goes with them.
#include <nlohmann/json.hpp>

#include "image/exr_reader.h"
#include "image/hdr_reader.h"
#include "image/png_reader.h"
#include "support/files.h"
#include "support/program.h"
#include "support/scenes.h"
#include "support/sky_maps.h"
#include "support/test.h"

namespace welkin::test {
namespace {

using Words = std::vector<std::string>;
using nlohmann::json;

/// Renders at draft quality, and returns the frame's report.
json render_in(const ScratchFolder& folder, Words arguments, const std::string& scene = "") {
  arguments.insert(arguments.begin(), "render");
  arguments.insert(arguments.end(), {"--quality", "draft", "--report", "-"});
  const Run run = run_welkin(arguments, {folder.path(), scene});
  INFO(run.err);
  REQUIRE(run.status == 0);
  return json::parse(run.out)["frames"][0];
}

Vec3 to_vector(const json& list) { return {list[0], list[1], list[2]}; }
double brightness(const json& color) { return dot(to_vector(color), {0.2126, 0.7152, 0.0722}); }

/// Of the pixels that are far brighter than any sky.
Vec2 sun_centroid(const Image& image) {
  Vec3 sum;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.at(x, y).g > 100) sum = sum + Vec3{x + 0.5, y + 0.5, 1} * image.at(x, y).g;
    }
  }
  return {sum.x / sum.z, sum.y / sum.z};
}

void check_sun_at(const Image& image, Vec2 expected) {
  const Vec2 found = sun_centroid(image);
  CHECK(found.x == within(expected.x, 0.5));
  CHECK(found.y == within(expected.y, 0.5));
}

TEST_CASE("each engine finds the sun where the report says") {
  const std::string engine = GENERATE("blender", "godot", "threejs", "unity", "unreal");
  CAPTURE(engine);
  const ScratchFolder folder;
  const Words flags{"-", "--target", engine, "-o", "sky.hdr", "--size", "512x256"};
  const Vec3 sun = to_vector(render_in(folder, flags, "{}")["sun"]["direction"]);
  CHECK(length(sun - in_engine(engine, direction_from_angles(radians(120), radians(35)))) < 1e-3);
  check_sun_at(read_hdr(folder / "sky.hdr").color, panorama_lookup(engine, 512, sun));

  Words turned = flags;
  turned.insert(turned.end(), {"--set", "camera.azimuth_deg=33"});
  const Vec3 moved = to_vector(render_in(folder, turned, "{}")["sun"]["direction"]);
  CHECK(length(moved - sun) > 0.3);
  check_sun_at(read_hdr(folder / "sky.hdr").color, panorama_lookup(engine, 512, moved));

  render_in(folder, {"-", "--target", engine, "-o", "cube.exr", "--size", "96x96"},
            R"({"camera": {"type": "cubemap", "layout": "3x2"}})");
  check_sun_at(open_exr(folder / "cube.exr").image,
               cube_projection(96, "3x2")(cube_lookup(engine, sun)).value_or(Vec2()));
}

TEST_CASE("the report and the map hold the same light, in every format") {
  const std::string preset =
      GENERATE("clear", "sunset", "layered", "cumulus", "overcast", "cirrus");
  CAPTURE(preset);
  const ScratchFolder folder;
  const auto panorama = [&](Words more) {
    more.insert(more.end(), {preset, "--camera", "equirectangular", "--size", "384x192", "--set",
                             "camera.azimuth_deg=0"});
    return render_in(folder, more);
  };
  const json report =
      panorama({"--set", "sun.disc=false", "-o", "off.exr", "--pass", "opacity=opacity.exr"});
  panorama({"--set", "output.precision=float", "-o", "on.exr", "-o", "on.hdr"});
  panorama({"--set", "output.precision=half", "-o", "half.exr"});
  const Image off = open_exr(folder / "off.exr").image;
  const Image on = open_exr(folder / "on.exr").image;
  const Vec3 sun = to_vector(report["sun"]["direction"]);
  const double sun_lux = report["sun"]["illuminance_lux"];
  for (const Vec3 normal : {Vec3{0, 0, 1}, sun}) {
    CHECK((panorama_irradiance(off, normal) * 10000 + sun_lux * dot(sun, normal)) /
              (panorama_irradiance(on, normal) * 10000) ==
          within(1, 0.01));
  }
  CHECK(report["sky"]["illuminance_lux"].get<double>() /
            (panorama_irradiance(off, {0, 0, 1}) * 10000) ==
        within(1, 0.01));
  CHECK(panorama_energy(read_hdr(folder / "on.hdr").color) / panorama_energy(on) ==
        within(1, 0.01));
  CHECK(panorama_energy(open_exr(folder / "half.exr").image) / panorama_energy(on) ==
        within(1, 0.01));
  CHECK(report["sky"]["cloud_cover"].get<double>() ==
        within(panorama_energy(open_exr(folder / "opacity.exr").image) / (2 * kPi), 0.01));
  CHECK(brightness(report["sky"]["fog_color"]) ==
        near(luminance(mean_color(off, 0, 92, 384, 96)), 0.04));
}

TEST_CASE("the harmonics light a surface as the map does, in the engine's axes") {
  const std::string engine = GENERATE("blender", "threejs", "unreal");
  const ScratchFolder folder;
  const Words flags{"layered", "--size", "256x128", "--set", "sun.disc=false", "-o", "sky.exr"};
  const auto with = [&](Words more) {
    more.insert(more.end(), flags.begin(), flags.end());
    return render_in(folder, more);
  };
  const json harmonics = with({"--target", engine})["sky"]["harmonics"];
  with({"--camera", "equirectangular", "--set", "camera.azimuth_deg=0"});
  const Image map = open_exr(folder / "sky.exr").image;
  REQUIRE(harmonics.size() == 9);
  const auto l = [&](int k) { return brightness(harmonics[k]); };
  for (int i = 0; i < 20; ++i) {
    const Vec3 normal = spread_direction(i, 20);
    const auto [x, y, z] = in_engine(engine, normal);
    // Ramamoorthi and Hanrahan 2001, equation 13.
    const double irradiance = 0.886227 * l(0) + 1.023328 * (l(1) * y + l(2) * z + l(3) * x) +
                              0.858086 * (l(4) * x * y + l(5) * y * z + l(7) * x * z) +
                              l(6) * (0.743125 * z * z - 0.247708) +
                              0.429043 * l(8) * (x * x - y * y);
    CHECK(irradiance == near(panorama_irradiance(map, normal), 0.03));
  }
}

TEST_CASE("the flags --camera and --target pick a size and a layout that fit") {
  const auto size_of = [](Words flags,
                          const std::string& scene = R"({"image": {"width": 120, "height": 68}})") {
    const ScratchFolder folder;
    flags.insert(flags.end(), {"-", "-o", "sky.png"});
    const json outputs = render_in(folder, flags, scene)["outputs"];
    const Image8 image = open_png(folder / outputs[0]);
    return std::array{static_cast<int>(outputs.size()), image.width(), image.height()};
  };
  CHECK(size_of({"--camera", "equirectangular"}) == std::array{1, 128, 64});
  CHECK(size_of({"--camera", "fisheye", "--set", "image.width=50"}) == std::array{1, 50, 50});
  CHECK(size_of({"--camera", "cubemap"}) == std::array{6, 32, 32});
  CHECK(size_of({"--camera", "cubemap", "--target", "godot"}) == std::array{1, 64, 96});
  CHECK(size_of({"--camera", "cubemap", "--set", "camera.layout=cross", "--size", "40x30"}) ==
        std::array{1, 40, 30});
  CHECK(size_of({"--target", "unity"}) == std::array{1, 128, 64});
  CHECK(size_of({"--target", "unity", "--camera", "perspective"}) == std::array{1, 120, 68});
  CHECK(
      size_of({}, R"({"camera": {"type": "cubemap", "layout": "6x1"}, "image": {"height": 9}})") ==
      std::array{1, 54, 9});
}

TEST_CASE("the flag --camera fisheye looks up, wherever the scene's own camera looked") {
  const ScratchFolder folder;
  const json report =
      render_in(folder, {"-", "--camera", "fisheye", "--size", "200x200", "-o", "sky.exr"},
                R"({"camera": {"azimuth_deg": 180, "elevation_deg": 5, "fov_deg": 30}})");
  check_sun_at(open_exr(folder / "sky.exr").image,
               fisheye_projection(200, 180, 90, 180)(to_vector(report["sun"]["direction"]))
                   .value_or(Vec2()));
}

TEST_CASE("six files hold the faces of the strip, on any number of threads") {
  const ScratchFolder folder;
  const Words flags{"layered",
                    "--camera",
                    "cubemap",
                    "--size",
                    "40x40",
                    "--set",
                    "output.nits_per_unit=100",
                    "--set",
                    "output.precision=half"};
  const auto with = [&](Words more) {
    more.insert(more.end(), flags.begin(), flags.end());
    return render_in(folder, more)["outputs"].get<Words>();
  };
  const Words names = with({"-o", "a.b-##.exr", "--threads", "1"});
  CHECK(names == Words{"a.b-00_px.exr", "a.b-00_nx.exr", "a.b-00_py.exr", "a.b-00_ny.exr",
                       "a.b-00_pz.exr", "a.b-00_nz.exr"});
  with({"-o", "strip.exr", "--set", "camera.layout=1x6", "--threads", "3"});
  const Image strip = open_exr(folder / "strip.exr").image;
  for (size_t face = 0; face < 6; ++face) {
    CHECK(std::ranges::equal(open_exr(folder / names[face]).image.pixels(),
                             strip.pixels().subspan(face * 1600, 1600)));
  }
}

TEST_CASE("an .hdr has a bare header and rounds without bias, and a JPEG is whole") {
  const ScratchFolder folder;
  const std::string size = GENERATE("7x300", "200x130");  // Narrow rows are not run-length coded.
  render_in(folder, {"sunset", "--size", size, "--set", "sun.disc=false", "-o", "a.hdr", "-o",
                     "a.exr", "-o", "a.JPEG"});
  CHECK(read_file(folder / "a.hdr").starts_with("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y "));
  CHECK(mean_color(read_hdr(folder / "a.hdr").color).g ==
        near(mean_color(open_exr(folder / "a.exr").image).g, 0.001));
  const std::string jpeg = read_file(folder / "a.JPEG");
  CHECK(jpeg.starts_with("\xff\xd8"));
  CHECK(jpeg.ends_with("\xff\xd9"));
}

TEST_CASE("a transparent sky is premultiplied in EXR, and straight in PNG with no fringe") {
  const ScratchFolder folder;
  render_in(folder,
            {"-", "-o", "a.exr", "-o", "a.png", "--pass", "opacity=opacity.png", "--samples", "4"},
            R"({"image": {"width": 150, "height": 140}, "camera": {"type": "plane"},
      "sky": {"type": "transparent"}, "output": {"transfer": "linear"},
      "clouds": [{"type": "layered", "bright_color": [0.8, 0.6, 0.4], "shade_color": [0.8, 0.6, 0.4],
                  "color_map": [[0, [0.8, 0.6, 0.4]], [1, [0.8, 0.6, 0.4]]]}]})");
  const ExrImage exr = read_exr(folder / "a.exr");
  const PngImage png = read_png(folder / "a.png");
  const Image opacity = read_png(folder / "opacity.png").color;
  if (!exr.alpha || !png.alpha) throw std::runtime_error("there is no alpha");
  std::array<int, 3> counts{};
  float worst = 0;
  for (size_t i = 0; i < opacity.pixels().size(); ++i) {
    const float alpha = exr.alpha->pixels()[i];
    ++counts[alpha == 0 ? 0 : alpha < 0.99 ? 1 : 2];
    worst = std::max({worst, std::abs(exr.color.pixels()[i].g - 0.6F * alpha),
                      std::abs(png.color.pixels()[i].g - 0.6F),
                      std::abs(png.alpha->pixels()[i] - alpha),
                      std::abs(opacity.pixels()[i].g - alpha)});
  }
  CHECK(worst < 1.0 / 255);
  CHECK(std::ranges::min(counts) > 500);
}

TEST_CASE("passes that name the picture's EXR become its layers") {
  const ScratchFolder folder;
  const json report = render_in(folder, {"layered",
                                         "--size",
                                         "40x150",
                                         "-o",
                                         "a.exr",
                                         "--pass",
                                         "clear=a.exr",
                                         "--pass",
                                         "distance=a.exr",
                                         "--pass",
                                         "opacity=a.exr",
                                         "--pass",
                                         "shadow=shadow.exr",
                                         "--pass",
                                         "distance=distance.exr",
                                         "--pass",
                                         "opacity=opacity.exr",
                                         "--pass",
                                         "clear=clear.exr",
                                         "--set",
                                         "output.precision=float",
                                         "--set",
                                         "output.shadow_map.size=21"});
  for (const auto& [file, channel] : {std::pair{"clear.exr", "clear.G"},
                                      {"distance.exr", "distance.Z"},
                                      {"opacity.exr", "opacity.Y"}}) {
    CHECK(std::ranges::equal(open_exr_channel(folder / "a.exr", channel),
                             open_exr_channel(folder / file, "G")));
  }
  CHECK(report["shadow_map"] == json{{"size", 21}, {"width_m", 8000}, {"center_m", {0, 0, 2}}});
  CHECK(open_exr(folder / "shadow.exr").image.at(10, 10).g ==
        within(report["sun"]["transmittance"].get<double>(), 0.02));
}

TEST_CASE("flags for engines are checked before anything is written") {
  const ScratchFolder folder;
  const auto refuses = [&](Words flags, const std::string& message) {
    flags.insert(flags.begin(), {"render", "clear"});
    const Run run = run_welkin(flags, {folder.path()});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, contains(message));
    CHECK(folder.list().empty());
  };
  refuses({"--target", "maya"},
          R"(--target: expected "blender", "godot", "threejs", "unity" or "unreal", got "maya")");
  refuses({"--camera", "cube"}, R"("plane" or "orthographic", got "cube")");
  refuses({"--pass", "depth=a.exr"}, R"("six_way_negative" or "shadow", got "depth=a.exr")");
  refuses({"--pass", "opacity"}, "--pass: expected NAME=FILE");
  refuses({"--pass", "distance=a.png"}, "a.png: expected a name that ends in .exr");
  refuses({"--pass", "shadow=a.jpg"}, "a.jpg: expected a name that ends in .png or .exr");
  refuses({"-o", "a.exr", "--pass", "shadow=a.exr"}, "expected a file of its own");
  refuses({"-o", "a.png", "--pass", "opacity=a.png"}, "expected each output once");
  refuses({"--camera", "plane", "--pass", "shadow=a.exr"},
          R"(with the plane camera, got "shadow")");
  refuses({"--set", "sky.type=transparent", "-o", "a.jpg"}, "a transparent sky's alpha");
  refuses({"--set", "sky.type=transparent", "--quality", "reference"}, R"(got "reference")");
  refuses({"--camera", "cubemap", "--set", "camera.layout=3x2", "--size", "300x100"},
          R"(image: expected square faces, such as 300x200 for the layout "3x2", got 300x100)");
  refuses({"--camera", "cubemap", "--target", "unity", "--size", "6000x6000"},
          "expected at most 32768 pixels a side");
  refuses({"--camera", "cubemap", "--size", "8192x8192"}, "expected at most 268435456 pixels");
}

}  // namespace
}  // namespace welkin::test
