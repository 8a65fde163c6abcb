#include "cli/flags.h"
#include "cli/process.h"
#include "cli/subcommands.h"
#include "cli/terminal.h"
#include "welkin/dataset.h"

namespace welkin::cli {
namespace {

struct RangeArguments {
  std::vector<std::string> genera;
  std::vector<std::string> ranges;

  void add_to(CLI::App& command) {
    add_repeated(command, "--genus", genera, "NAME",
                 "Draw only from these genera; may be repeated");
    add_repeated(command, "--range", ranges, "NAME=A..B",
                 "Narrow layers, cover, sun_elevation_deg, sun_azimuth_deg, aerosol_optical_depth, "
                 "ground_albedo or wind_speed_m_per_s; may be repeated");
  }

  [[nodiscard]] SkyRanges parsed() const {
    SkyRanges result{genera};
    for (const std::string& text : ranges) {
      const size_t equals = text.find('=');
      const std::string span = equals == std::string::npos ? "" : text.substr(equals + 1);
      const size_t dots = span.find("..");
      auto& [least, most] = result.limits[text.substr(0, equals)];
      if (!CLI::detail::lexical_cast(span.substr(0, dots), least) ||
          !CLI::detail::lexical_cast(span.substr(dots == std::string::npos ? 0 : dots + 2), most))
        throw Error("--range: expected NAME=A..B, such as cover=0.2..0.6, got \"" + text + '"');
    }
    return result;
  }
};

struct DatasetArguments : RangeArguments {
  Dataset dataset;
  std::string folder;
  std::vector<std::string> passes;
  std::optional<std::string> size;
  std::optional<std::string> quality;
  std::string shard = "1/1";
  int threads = 0;
  bool resume = false;
  bool quiet = false;
};

void run_dataset(const DatasetArguments& arguments) {
  Dataset dataset = arguments.dataset;
  dataset.folder = arguments.folder;
  dataset.ranges = arguments.parsed();
  if (!arguments.passes.empty()) dataset.passes = arguments.passes;
  if (arguments.size)
    std::ranges::move(parse_size(*arguments.size), std::back_inserter(dataset.overrides));
  if (arguments.quality) dataset.overrides.push_back("quality=" + *arguments.quality);
  const BatchOptions options{arguments.threads, parse_shard(arguments.shard), arguments.resume};
  guard_outputs();
  Terminal terminal("rendering", arguments.quiet);
  write_dataset(dataset, options, terminal.listener());
}

void add_random(CLI::App& app) {
  auto ranges = std::make_shared<RangeArguments>();
  auto seed = std::make_shared<uint32_t>(0);
  CLI::App& command = *app.add_subcommand("random", "Print a random scene");
  command.add_option("SEED", *seed, "Picks the sky");
  ranges->add_to(command);
  command.footer("Example:\n  welkin random 7 --genus cumulus | welkin render - -o sky.png");
  command.callback([ranges, seed] { print_result(random_scene(*seed, ranges->parsed())); });
}

}  // namespace

void add_dataset(CLI::App& app) {
  add_random(app);
  auto arguments = std::make_shared<DatasetArguments>();
  Dataset& dataset = arguments->dataset;
  CLI::App& command = *app.add_subcommand("dataset", "Render random skies, with masks and labels");
  command.add_option("FOLDER", arguments->folder, "Where they go; it is made if need be")
      ->required();
  command.add_option("--count", dataset.count, "Skies in all shards together (default: 100)")
      ->type_name("N");
  command.add_option("--seed", dataset.seed, "Picks the skies")->type_name("N");
  arguments->add_to(command);
  command.add_option("--size", arguments->size, "The size in pixels")->type_name("WxH");
  command.add_option("--camera", dataset.framing.camera, "In place of the fisheye")
      ->type_name("TYPE");
  command.add_option("--quality", arguments->quality, "draft, standard, high or reference")
      ->type_name("NAME");
  add_repeated(command, "--set", dataset.overrides, "PATH=VALUE",
               "Change a key of every scene; may be repeated");
  command.add_option("--format", dataset.format, "png, jpg, exr or hdr")->type_name("NAME");
  add_repeated(command, "--pass", arguments->passes, "NAME",
               "Write this pass; may be repeated (default: layer and opacity)");
  command.add_option("--shard", arguments->shard, "Render every Nth sky, from the Ith")
      ->type_name("I/N");
  command.add_flag("--resume", arguments->resume,
                   "Skip skies that are whole and have the same settings");
  command.add_option("--threads", arguments->threads, "Threads to use; 0 is one a core")
      ->check(CLI::Range(0, max_threads()));
  command.add_flag("-q,--quiet", arguments->quiet, "Show only warnings and errors");
  command.footer(
      "Example:\n  welkin dataset labelled --count 2 --size 64x64 --quality draft --range "
      "cover=0.2..0.6");
  command.callback([arguments] { run_dataset(*arguments); });
}

}  // namespace welkin::cli
