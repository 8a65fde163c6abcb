#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>
#include <thread>
#include <utility>

#include "support/files.h"
#include "support/program.h"
#include "support/test.h"
#include "welkin/welkin.h"

namespace welkin::test {
namespace {

/// The largest difference between `part` and the pixels of `whole` from (left, top) on.
template <class Sample>
double largest_gap(const Pixels<Sample>& part, const Pixels<Sample>& whole, int left, int top) {
  double gap = 0;
  for (int y = 0; y < part.height; ++y) {
    for (int i = 0; i < part.width * part.channels; ++i) {
      gap = std::max(
          gap, std::abs(1.0 * part.samples[y * part.width * part.channels + i] -
                        whole.samples[((top + y) * whole.width + left) * whole.channels + i]));
    }
  }
  return gap;
}

Pixels<float> linear_pixels(const Frame& frame) {
  return {frame.width(), frame.height(), 3, {frame.pixels().begin(), frame.pixels().end()}};
}

TEST_CASE("a region holds the whole picture's pixels, at its exposure") {
  const auto [preset, change] =
      GENERATE(std::pair{"cumulus", "image.samples=3"}, std::pair{"sunset", "output.glare=2"},
               std::pair{"layered", "camera={\"type\": \"fisheye\"}"},
               std::pair{"layered", "camera={\"type\": \"cubemap\", \"layout\": \"cross\"}"},
               std::pair{"particles", "sky.type=transparent"});
  CAPTURE(preset, change);
  const Scene scene =
      Scene::load(preset, {"quality=draft", "image.width=160", "image.height=120", change});
  Renderer renderer;
  const Frame whole = renderer.render(scene, {.passes = {"opacity"}});
  const Frame part =
      renderer.render(scene, {.passes = {"opacity"}, .layout = PictureRegion{70, 9, 51, 43}});
  REQUIRE(part.width() == 51);
  REQUIRE(part.height() == 43);
  CHECK(largest_gap(linear_pixels(part), linear_pixels(whole), 70, 9) == 0);
  CHECK(largest_gap(part.pass("opacity"), whole.pass("opacity"), 70, 9) == 0);
  // The dither differs.
  if (whole.alpha().empty()) CHECK(largest_gap(part.codes(), whole.codes(), 70, 9) <= 2);
}

TEST_CASE("a path-traced region is the whole picture's, but for noise") {
  const Scene scene = Scene::load("sunset", {"quality=reference", "clouds=[]", "image.width=24",
                                             "image.height=16", "image.samples=256"});
  const Pixels<uint8_t> part =
      scene.render({.pixels_only = true, .layout = PictureRegion{2, 0, 8, 4}}).codes();
  const Pixels<uint8_t> whole = scene.render({.pixels_only = true}).codes();
  double excess = 0;
  for (int i = 0; i < 96; ++i)
    excess += (part.samples[i] - whole.samples[i / 24 * 72 + 6 + i % 24]) / 96.0;
  CHECK(std::abs(excess) < 2);
}

TEST_CASE("no pixel depends on whether the sky is measured") {
  const Scene scene =
      Scene::load("cumulus", {"quality=draft", "image.width=32", "image.height=16"});
  Renderer renderer;
  const Frame quick = renderer.render(scene, {.pixels_only = true});
  const Frame full = renderer.render(scene);
  CHECK(std::ranges::equal(quick.pixels(), full.pixels()));
  CHECK(quick.codes().samples == full.codes().samples);
  CHECK(!quick.light());
  CHECK_THROWS_WITH(quick.report(), contains("pixels_only"));
}

TEST_CASE("a contact sheet shows each value as its own picture would, over a label") {
  const ScratchFolder folder;
  const Run run =
      run_welkin({"render", "layered", "--quality", "draft", "--size", "400x200", "--sheet",
                  "sun.elevation_deg=-4,10..30:10,60", "-o", "sheet.png", "--report", "-"},
                 {folder.path()});
  REQUIRE(run.status == 0);
  const auto cells = nlohmann::json::parse(run.out)["frames"][0]["cells"];
  REQUIRE(cells.size() == 5);
  const Image8 png = open_png(folder / "sheet.png");
  const uint8_t* first = png.at(0, 0).data();
  const Pixels<uint8_t> sheet{
      png.width(), png.height(), 3, {first, first + png.pixels().size_bytes()}};
  std::set<std::string> labels;
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::string value = std::array{"-4", "10", "20", "30", "60"}[i];
    const auto [left, top, width, height] = cells[i]["region"].get<std::array<int, 4>>();
    CHECK(cells[i]["value"] == value);
    CHECK(cells[i]["sun"]["elevation_deg"] == std::stod(value));
    const Scene alone = Scene::load(
        "layered", {"quality=draft", "sun.elevation_deg=" + value,
                    fmt::format("image.width={}", width), fmt::format("image.height={}", height)});
    CHECK(largest_gap(alone.render().codes(), sheet, left, top) == 0);
    std::string ink;
    for (int at = 0; at < 12 * width; ++at)
      ink += png.at(left + at % width, top + height + at / width)[0] > 128 ? '#' : ' ';
    CHECK(std::ranges::count(ink, '#') > 100);
    labels.insert(ink);
  }
  CHECK(labels.size() == 5);
}

TEST_CASE("a sheet's values may be lists, words and ranges") {
  const auto values = [](const std::string& variation) {
    const ScratchFolder folder;
    const Run run = run_welkin(
        {"render", "layered-flat", "--size", "64x32", "--sheet", variation, "--report", "-"},
        {folder.path()});
    INFO(run.err);
    REQUIRE(run.status == 0);
    const auto report = nlohmann::json::parse(run.out);
    std::string all;
    for (const auto& cell : report["frames"][0]["cells"])
      all += cell["value"].get<std::string>() + "|";
    return all;
  };
  CHECK(values("seed=3..1, 4294967295") == "3|2|1|4294967295|");
  CHECK(values("output.tint=-0.3..0.3:0.1") == "-0.3|-0.2|-0.1|0|0.1|0.2|0.3|");
  CHECK(values("clouds.0.bright_color=[1,0,0],#00ff00") == "[1,0,0]|#00ff00|");
  CHECK(values("sky.type=color,transparent") == "color|transparent|");
}

TEST_CASE("resuming tells layouts apart") {
  const ScratchFolder folder;
  const auto note = [&](const std::string& region) {
    return run_welkin({"render", "layered-flat", "--size", "32x32", "--resume", "--region", region},
                      {folder.path()})
        .err;
  };
  CHECK_THAT(note("0,0,8,4"), contains("wrote layered-flat.png (8x4)"));
  CHECK_THAT(note("0,0,8,4"), contains("kept"));
  CHECK_THAT(note("1,0,8,4"), contains("wrote"));
}

TEST_CASE("layouts that cannot be made are refused before any work") {
  const ScratchFolder folder;
  const auto refuses = [&](std::vector<std::string> words, const std::string& message) {
    words.insert(words.begin(), {"render", "clear", "--size", "64x64"});
    const Run run = run_welkin(words, {folder.path()});
    CHECK(run.status == 2);
    CHECK_THAT(run.err, contains(message));
  };
  refuses({"--region", "1,2,3"},
          R"(--region: expected X,Y,WIDTH,HEIGHT in pixels, such as 640,200,320,180, got "1,2,3")");
  refuses({"--region", "60,0,5,2147483647"}, "within the picture of 64x64, got 60,0,5,2147483647");
  refuses({"--region", "0,0,0,5"}, "within the picture");
  refuses({"--region", "0,0,4,4", "--camera", "cubemap"}, R"(got "faces")");
  refuses({"--region", "0,0,4,4", "--sheet", "seed=1,2"}, "excludes");
  refuses({"--sheet", "seed"}, "--sheet: expected PATH=VALUES");
  refuses({"--sheet", "seed=1..1e9"}, "expected a range of 2 to 256 values");
  refuses({"--sheet", "output.tint=0.1..0.5"}, "such as 1..12 or 0.2..0.8:0.1");
  refuses({"--sheet", "seed=1..256"}, "room for 16x16 pictures");
  refuses({"--sheet", "sun.elevation_deg=10,100"},
          "sun.elevation_deg: expected -90 to 90, got 100");
  refuses({"--sheet", "image.width=8,16"}, "leaves the size and the frames alone");
  refuses({"--sheet", "seed=1,2", "-o", "a.exr"},
          "a.exr: expected a name that ends in .png or .jpg");
  refuses({"--sheet", "seed=1,2", "--pass", "opacity=a.png"}, "expected no passes");
  refuses({"--atlas", "seed=1,2"}, R"(not "physical")");
  refuses({"--columns", "2"}, "expected --sheet or --atlas");
  refuses({"--watch"}, R"(--watch: expected a scene file, got "clear")");
  CHECK(folder.list().empty());
}

/// Watches sky.json, and makes the next edit each time that it comes to rest. Returns what was
/// said.
std::string watch_edits(
    const ScratchFolder& folder, const std::vector<std::function<void()>>& edits,
    const std::function<void()>& on_progress = [] {}) {
  struct Done {};
  std::string said;
  size_t next = 0;
  Listener listener;
  listener.on_progress = [&](double /*fraction*/) { on_progress(); };
  listener.on_error = [&](const std::string& /*lines*/) { said += "error "; };
  listener.on_note = [&](const std::string& line) {
    if (line.starts_with("wrote")) {
      said += fmt::format("{}{} ", line.ends_with("draft") ? "draft:" : "",
                          open_png(folder / "sky.png").width());
    } else if (next == edits.size()) {
      throw Done();
    } else {
      edits[next++]();
    }
  };
  CHECK_THROWS_AS(
      watch(folder / "sky.json", {}, {}, {{folder / "sky.png"}}, {.threads = 1}, listener), Done);
  return said;
}

TEST_CASE("a watched scene is rendered again at each save, a draft first, and may have errors") {
  const ScratchFolder folder;
  const auto saving = [&](const std::string& text) {
    return [&folder, text] { write_file(folder / "sky.json", text); };
  };
  const auto replace = [&] {  // As many editors save.
    write_file(folder / "new", R"({"quality": "draft", "image": {"width": 24, "height": 8}})");
    std::filesystem::rename(folder / "new", folder / "sky.json");
  };
  saving(R"({"image": {"width": 16, "height": 8}})")();
  CHECK(watch_edits(
            folder,
            {saving("{\"image\": "), saving(R"({"seed": -1})"),
             [&] { std::filesystem::remove(folder / "sky.json"); }, replace,
             saving(R"({"sky": {"type": "color"}, "image": {"width": 1280, "height": 720}})")}) ==
        "draft:16 16 error error error 24 draft:640 1280 ");
}

TEST_CASE("a watched scene follows a file that it names, even one that is missing at first") {
  const ScratchFolder folder;
  write_file(folder / "sky.json",
             R"({"quality": "draft", "image": {"width": 16, "height": 8}, "clouds": [
    {"type": "volumetric", "genus": "stratus", "cover_map": {"file": "maps/cover.png"}}]})");
  std::filesystem::create_directory(folder / "maps");
  const auto paint = [&](const std::string& color) {
    Scene::parse("{}", {"image.width=4", "image.height=4", "sky.type=color", "sky.color=" + color})
        .render()
        .save(folder / "maps/cover.png");
  };
  std::string overcast;
  const auto clear_up = [&] {
    overcast = read_file(folder / "sky.png");
    paint("#000000");
  };
  CHECK(watch_edits(folder, {[&] { paint("#ffffff"); }, clear_up}) == "error 16 16 ");
  CHECK((read_file(folder / "sky.png") != overcast));
  CHECK(Scene::load(folder / "sky.json").files() ==
        std::vector<std::filesystem::path>{folder / "sky.json", folder / "maps/cover.png"});
}

TEST_CASE("a save ends the render that is under way") {
  const ScratchFolder folder;
  write_file(folder / "sky.json",
             R"({"quality": "draft", "image": {"width": 256, "height": 256}})");
  bool is_saved = false;
  const auto save_once = [&] {
    if (std::exchange(is_saved, true)) return;
    write_file(folder / "sky.json", R"({"quality": "draft", "image": {"width": 8, "height": 8}})");
    std::this_thread::sleep_for(
        std::chrono::milliseconds(50));  // Files are not looked at more often.
  };
  CHECK(watch_edits(folder, {}, save_once) == "8 ");
}

TEST_CASE("Ctrl-C ends --watch") {
  const ScratchFolder folder;
  write_file(folder / "my sky.json", "{}");
  const Run run = run_welkin({"render", "my sky.json", "--size", "16x8", "--watch"},
                             {.folder = folder.path(), .interrupt_on = "watching"});
  CHECK(run.status == 130);
  CHECK(folder.list() == std::vector<std::string>{"my sky.json", "my sky.png"});
}

}  // namespace
}  // namespace welkin::test
