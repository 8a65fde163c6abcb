#include <nlohmann/json.hpp>

#include "support/files.h"
#include "support/program.h"
#include "support/test.h"
#include "welkin/welkin.h"

namespace welkin::test {
namespace {

TEST_CASE("the public API loads and renders and saves") {
  const Scene scene =
      Scene::load("clear", {"image.width=16", "image.height=8", "output.precision=float"});
  double done = 0;
  const Frame frame = scene.render({.threads = 3, .on_progress = [&](double f) { done = f; }});
  CHECK(done == 1);
  // Air, haze and ozone have an optical depth of about 0.18, and the sun is 35 degrees high.
  CHECK(frame.light().value().sun_illuminance_lux == near(133100 * std::exp(-0.18 / 0.5736), 0.02));
  const ScratchFolder folder;
  CHECK(frame.save(folder / "sky.exr").empty());
  CHECK(open_exr(folder / "sky.exr").image.at(15, 7).b == frame.pixels().back());
  CHECK(std::ranges::equal(Scene::parse(scene.to_json()).render().pixels(), frame.pixels()));
}

TEST_CASE("the public API throws on bad input and can be cancelled") {
  CHECK_THROWS_AS(Scene::parse(R"({"seed": -1})"), Error);
  const Scene scene = Scene::load("layered-flat");
  CHECK_THROWS_AS(scene.render({.threads = -1, .on_progress = {}}), Error);
  CHECK_THROWS_AS(scene.render({.on_progress = [](double) { throw std::range_error("stop"); }}),
                  std::range_error);
}

TEST_CASE("the public API bakes the same table as the command") {
  const ScratchFolder folder;
  write_file(folder / "job.json",
             R"({"luts": [{"output": "a.exr", "angles": 5, "densities": 3, "error": 0.05}]})");
  const Job job = Job::load(folder / "job.json");
  REQUIRE(job.tables() == 1);
  CHECK(job.outputs(0).at(0) == folder.path() / "a.exr");
  const Table table = job.bake(0);
  CHECK(table.texels().size() == 5 * 3 * 3);
  CHECK(table.error() <= 0.05);
  table.save(folder / "b.exr");
  REQUIRE(run_welkin({"bake", folder / "job.json"}).status == 0);
  CHECK((read_file(folder / "a.exr") == read_file(folder / "b.exr")));
  CHECK_THROWS_AS(job.bake(1), Error);
  CHECK_THROWS_AS(table.save(folder / "b.txt"), Error);
}

TEST_CASE("the public API compares files") {
  const ScratchFolder folder;
  for (const std::string lux : {"100000", "90000"}) {
    Scene::load("clear", {"image.width=16", "image.height=8", "sun.illuminance_lux=" + lux})
        .render()
        .save(folder / (lux + ".exr"));
  }
  const std::string bright = folder / "100000.exr";
  const std::string dim = folder / "90000.exr";
  CHECK(compare(bright, bright, {.exact = true}).passed());
  const CompareResult result = compare(bright, dim);
  CHECK(result.failures.at(0).gate == "energy");
  CHECK(result.scores.value().energy_ratio == near(0.9, 1e-3));
  CHECK(compare(bright, dim, {.max_flip = 1, .max_local_flip = 1, .max_energy = 0.11}).passed());
  CHECK_THROWS_AS(compare(bright, folder / "absent.exr"), Error);
  CHECK_THROWS_AS(compare(bright, dim, {.pixels_per_degree = 0}), Error);
}

TEST_CASE("the public API gives the command's passes and codes and report") {
  const ScratchFolder folder;
  const std::vector<std::string> small{"image.width=32", "image.height=16", "quality=draft",
                                       "output.shadow_map.size=8", "output.precision=float"};
  std::vector<std::string> words{"render", "layered", "--target", "unity",  "--report",
                                 "-",      "-o",      "a.png",    "--pass", "opacity=opacity.exr"};
  for (const std::string& change : small) words.push_back("--set=" + change);
  for (const char* pass : {"distance=distance.exr", "clear=clear.exr", "shadow=shadow.exr"})
    words.insert(words.end(), {"--pass", pass});
  const Run run = run_welkin(words, {folder.path()});
  REQUIRE(run.status == 0);

  const Scene scene = Scene::load("layered").with(small, {.target = "unity"});
  const Frame frame = scene.render({.passes = {"opacity", "distance", "clear", "shadow"}});
  const Image8 png = open_png(folder / "a.png");
  CHECK(std::ranges::equal(frame.codes().samples, std::span(png.at(0, 0).data(), 32 * 16 * 3)));
  for (const std::string name : {"opacity", "distance", "clear", "shadow"}) {
    INFO(name);
    const Pixels<float> pass = frame.pass(name);
    const std::vector<float> red = open_exr_channel(folder / (name + ".exr"), "R");
    REQUIRE(pass.samples.size() == red.size() * pass.channels);
    CHECK(pass.width == (name == "shadow" ? 8 : 32));
    std::vector<float> first_channel(red.size());
    for (size_t i = 0; i < red.size(); ++i) first_channel[i] = pass.samples[i * pass.channels];
    CHECK(first_channel == red);
    frame.save_pass(name, folder / "again.exr");
    CHECK((read_file(folder / "again.exr") == read_file(folder / (name + ".exr"))));
  }
  CHECK(frame.alpha().empty());
  const auto theirs = nlohmann::json::parse(run.out)["frames"][0];
  const auto ours = nlohmann::json::parse(frame.report());
  for (const char* key : {"sun", "sky", "axes", "shadow_map"})
    CHECK(ours.at(key) == theirs.at(key));
  CHECK_THROWS_WITH(scene.render().pass("opacity"), contains("passes that were rendered"));
  CHECK_THROWS_WITH(scene.render({.passes = {"depth"}}), contains(R"("shadow", got "depth")"));
}

TEST_CASE("the codes of a transparent sky have alpha") {
  const Frame frame =
      Scene::load("layered-flat", {"image.width=8", "image.height=8", "sky.type=transparent"})
          .render();
  const Pixels<uint8_t> codes = frame.codes();
  REQUIRE(codes.channels == 4);
  for (size_t i = 0; i < 64; ++i)
    CHECK(codes.samples.at(4 * i + 3) == std::lround(frame.alpha().at(i) * 255));
}

TEST_CASE("a renderer's pictures do not depend on what it rendered before") {
  const Scene film = Scene::load("layered", {"image.width=16", "image.height=8", "quality=draft",
                                             "animation.frames=6", "animation.time_scale=600"});
  const Scene other = film.with({"seed=9", "clouds.0.cover=0.9"});
  Renderer renderer;
  const Frame first = renderer.render(other, {.frame = 4});
  const Frame second = renderer.render(film, {.frame = 4});
  CHECK(first.codes().samples != second.codes().samples);
  CHECK(second.codes().samples == film.render({.frame = 4}).codes().samples);

  // The meter's sketches report progress too, at the very end.
  const auto calls_at_end = [&](bool linear_only) {
    int calls = 0;
    const Frame frame =
        renderer.render(film, {.on_progress = [&](double done) { calls += done == 1 ? 1 : 0; },
                               .frame = 4,
                               .linear_only = linear_only});
    CHECK(std::ranges::equal(frame.pixels(), second.pixels()));
    if (linear_only) CHECK_THROWS_WITH(frame.codes(), contains("linear_only"));
    return calls;
  };
  CHECK(calls_at_end(true) < calls_at_end(false));
}

TEST_CASE("a frame names only the formats that it can save and spares its inputs") {
  const ScratchFolder folder;
  write_file(folder / "sky.json", R"({"image": {"width": 4, "height": 4}})");
  std::filesystem::create_symlink("sky.json", folder / "link.png");
  const Frame frame = Scene::load(folder / "sky.json").render();
  CHECK_THROWS_WITH(frame.save("x.mp4"),
                    "x.mp4: expected a name that ends in .png, .exr, .hdr or .jpg");
  CHECK_THROWS_WITH(frame.save(folder / "link.png"), contains("got the scene"));
}

TEST_CASE("the public API writes and resumes a sequence and compares folders") {
  const ScratchFolder whole, parts;
  const Scene scene = Scene::load("silhouette", {"image.width=16", "image.height=9"});
  const auto into = [](const ScratchFolder& folder) {
    return Sequence{{folder / "##.png"}, {{"opacity", folder / "o##.png"}}, FrameRange{0, 2}};
  };
  scene.write(into(whole));
  scene.write(into(parts), {.shard = {2, 3}});
  CHECK(parts.list() == std::vector<std::string>{"01.png", "o01.png"});
  std::vector<PairResult> pairs = compare_all(whole.path(), parts.path());
  REQUIRE(pairs.size() == 6);
  CHECK(pairs[0].comparison.failures.at(0).gate == "missing");
  CHECK(pairs[1].name == "01.png");
  CHECK(pairs[1].passed());

  std::string said;
  const auto keep = [&](const std::string& text) { said += text; };
  scene.write(into(parts), {.resume = true, .report = "-"}, {.on_result = keep, .on_note = keep});
  CHECK_THAT(said, contains(R"("skipped": true)") && contains("and kept 1"));
  pairs = compare_all(whole.path(), parts.path(), {.exact = true});
  CHECK(std::ranges::all_of(pairs, &PairResult::passed));
  CHECK(nlohmann::json::parse(pairs[0].comparison.report)["pairs"][0]["rmse"] == 0);
  CHECK_THROWS_AS(scene.write(into(parts), {.shard = {1, 0}}), Error);
  CHECK_THROWS_AS(scene.write({{parts / "##.png"}, {}, FrameRange{2, 1}}), Error);
}

TEST_CASE("the public API can be interrupted and go on") {
  const Scene scene = Scene::load("clear", {"image.width=4", "image.height=4"});
  set_interrupted(true);
  CHECK_THROWS_AS(scene.render(), Interrupted);
  set_interrupted(false);
  CHECK(scene.render().width() == 4);
}

TEST_CASE("the public API lists the presets and the keys") {
  CHECK(std::ranges::count(preset_names(), "sunset") == 1);
  CHECK(preset_text("sunset") == read_file(WELKIN_SOURCE_DIR "/scenes/sunset.json"));
  CHECK(nlohmann::json::parse(json_schema("bake"))["required"][0] == "luts");
  CHECK_THROWS_AS(json_schema("film"), Error);
  CHECK_THROWS_AS(check_file("sunste"), Error);
}

}  // namespace
}  // namespace welkin::test
