#include <fmt/format.h>

#include <charconv>

#include "cli/flags.h"
#include "cli/process.h"
#include "cli/subcommands.h"
#include "cli/terminal.h"
#include "welkin/welkin.h"

namespace welkin::cli {
namespace {

struct ExportArguments : VolumeExport {
  std::string scene;
  std::vector<std::string> overrides;
  std::optional<std::string> box;
  std::optional<std::string> frame_range;
  bool quiet = false;
};

std::array<double, 6> parse_box(const std::string& text) {
  std::array<double, 6> sides_m{};
  const std::vector<std::string> words = CLI::detail::split(text, ',');
  bool is_valid = words.size() == sides_m.size();
  for (size_t i = 0; is_valid && i < words.size(); ++i) {
    const std::string word = CLI::detail::trim_copy(words[i]);
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), sides_m[i]);
    is_valid = error == std::errc() && *end == '\0';
  }
  if (is_valid) return sides_m;
  throw Error(fmt::format(
      R"(--box: expected X0,Y0,Z0,X1,Y1,Z1, such as -2000,2000,900,2000,6000,2600, got "{}")",
      text));
}

void run_export(ExportArguments arguments) {
  const Scene scene = Scene::load(arguments.scene, arguments.overrides);
  if (arguments.box) arguments.box_m = parse_box(*arguments.box);
  if (arguments.frame_range) arguments.frames = parse_frames(*arguments.frame_range);
  guard_outputs();
  for (const std::string& warning : scene.warnings()) print_warning(warning);
  scene.export_clouds(arguments, Terminal("exporting", arguments.quiet).listener());
}

}  // namespace

void add_export(CLI::App& app) {
  auto arguments = std::make_shared<ExportArguments>();
  CLI::App& command = *app.add_subcommand("export", "Write a scene's clouds as an OpenVDB volume");
  command
      .add_option("SCENE", arguments->scene,
                  "A scene file, a preset's name, or - for standard input")
      ->required();
  command
      .add_option("-o,--output", arguments->output, "A .vdb to write. #### is the frame's number")
      ->type_name("FILE")
      ->required();
  command
      .add_option("--box", arguments->box,
                  "From the least east, north and altitude to the most, in metres (default: round "
                  "the clouds, or 8 km wide)")
      ->type_name("X0,Y0,Z0,X1,Y1,Z1");
  command
      .add_option("--voxel", arguments->voxel_m, "The side of a voxel (default: to suit the box)")
      ->type_name("METRES");
  add_repeated(command, "--set", arguments->overrides, "PATH=VALUE",
               "Change a key of the scene; may be repeated");
  command
      .add_option("--frames", arguments->frame_range, "The first and last frame, counted from 0")
      ->type_name("A-B");
  command.add_option("--threads", arguments->threads, "Threads to use; 0 is one a core")
      ->check(CLI::Range(0, max_threads()));
  command.add_flag("-q,--quiet", arguments->quiet, "Show only warnings and errors");
  command.footer(R"(Examples:
  welkin export cumulus -o cumulus.vdb --box -2000,2000,900,2000,6000,2600 --voxel 10
  welkin export timelapse -o cloud-####.vdb --frames 0-47 --voxel 25)");
  command.callback([arguments] { run_export(*arguments); });
}

}  // namespace welkin::cli
