#include "cli/commands.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/flags.h"
#include "cli/process.h"
#include "cli/terminal.h"

namespace welkin::cli {
namespace {

BatchOptions batch_options(const BatchArguments& arguments) {
  return {arguments.threads, parse_shard(arguments.shard), arguments.resume, arguments.report};
}

/// The flags that stand for scene keys become overrides, so that they are checked as keys are.
std::vector<std::string> all_overrides(const RenderArguments& arguments) {
  std::vector<std::string> overrides = arguments.overrides;
  if (arguments.size) std::ranges::move(parse_size(*arguments.size), std::back_inserter(overrides));
  if (arguments.quality) overrides.push_back("quality=" + *arguments.quality);
  if (arguments.samples) overrides.push_back("image.samples=" + *arguments.samples);
  return overrides;
}

PictureLayout layout_of(const RenderArguments& arguments) {
  if (arguments.sheet)
    return ContactSheet{parse_variation("--sheet", *arguments.sheet, arguments.columns)};
  if (arguments.atlas)
    return CardAtlas{parse_variation("--atlas", *arguments.atlas, arguments.columns)};
  if (arguments.columns > 0) throw Error("--columns: expected --sheet or --atlas beside it");
  if (arguments.region) return parse_region(*arguments.region);
  return {};
}

/// Goes on after an `Error`, and throws them all as one at the end.
void try_each(const std::vector<std::string>& files,
              const std::function<void(const std::string&)>& work) {
  std::string problems;
  for (const std::string& file : files) {
    try {
      work(file);
    } catch (const Error& error) {
      problems += fmt::format("{}\n", error.what());
    }
  }
  if (!problems.empty()) throw Error(problems);
}

}  // namespace

void run_render(const RenderArguments& arguments) {
  const std::vector<std::string> overrides = all_overrides(arguments);
  std::optional<Scene> scene;
  if (!arguments.watch) scene = Scene::load(arguments.scene, overrides, arguments);
  const BatchOptions options = batch_options(arguments);
  Sequence sequence{.outputs = arguments.outputs, .layout = layout_of(arguments)};
  if (arguments.frames) sequence.frames = parse_frames(*arguments.frames);
  for (const std::string& pass : arguments.passes) sequence.passes.push_back(parse_pass(pass));
  if (sequence.outputs.empty()) {
    const std::filesystem::path name = arguments.scene == "-" ? "sky" : arguments.scene;
    const bool numbered = sequence.frames || options.shard.count > 1;
    sequence.outputs = {name.stem().string() + (numbered ? "-####.png" : ".png")};
  }
  guard_outputs();
  Terminal terminal("rendering", arguments.quiet);
  if (!scene) watch(arguments.scene, overrides, arguments, sequence, options, terminal.listener());
  for (const std::string& warning : scene->warnings()) print_warning(warning);
  scene->write(sequence, options, terminal.listener());
}

void run_bake(const BakeArguments& arguments) {
  const BatchOptions options = batch_options(arguments);
  std::vector<Job> jobs;
  try_each(arguments.jobs,
           [&](const std::string& file) { jobs.push_back(Job::load(file, arguments.overrides)); });
  guard_outputs();
  Job::write_all(jobs, options, Terminal("baking", arguments.quiet).listener());
}

int run_compare(const CompareFlags& arguments) {
  guard_outputs();
  const std::vector<PairResult> pairs =
      compare_all(arguments.reference, arguments.test, arguments, arguments,
                  Terminal("comparing", false).listener());
  if (std::ranges::any_of(pairs, [](const PairResult& pair) { return !pair.errors.empty(); }))
    return kFailed;
  return std::ranges::all_of(pairs, &PairResult::passed) ? 0 : kDiffered;
}

void run_check(const std::vector<std::string>& files) {
  try_each(files, [](const std::string& file) {
    for (const std::string& warning : check_file(file)) print_warning(warning);
    print_result(file + ": ok\n");
  });
}

void run_presets(const std::optional<std::string>& name) {
  if (name) return print_result(preset_text(*name));
  for (const std::string& preset : preset_names())
    print_result(fmt::format("{:<16}{}\n", preset, preset_summary(preset)));
}

}  // namespace welkin::cli
