// The command line.
#include <csignal>

#include "cli/commands.h"
#include "cli/process.h"
#include "cli/subcommands.h"
#include "cli/terminal.h"

namespace welkin::cli {
namespace {

void add_bake(CLI::App& app) {
  auto arguments = std::make_shared<BakeArguments>();
  CLI::App& command = *app.add_subcommand("bake", "Bake tables of the light that clouds scatter");
  command.add_option("JOB", arguments->jobs, "Job files, or - for standard input")->required();
  add_repeated(command, "--set", arguments->overrides, "PATH=VALUE",
               "Change a key of every job; may be repeated");
  command.add_option("--threads", arguments->threads, "Threads to use; 0 is one a core")
      ->check(CLI::Range(0, max_threads()));
  command
      .add_option("--report", arguments->report,
                  "Write the errors and the timings as JSON; - prints it")
      ->type_name("FILE");
  command.add_option("--shard", arguments->shard, "Bake every Nth table, from the Ith")
      ->type_name("I/N");
  command.add_flag("--resume", arguments->resume, "Skip tables whose EXR has the same settings");
  command.add_flag("-q,--quiet", arguments->quiet, "Show only warnings and errors");
  command.footer(R"(Examples:
  echo '{"luts": [{"output": ["cloud.exr", "cloud.png"]}]}' | welkin bake -
  welkin bake cumulus.json --set luts.0.phase.g=0.8 --report -
  welkin bake jobs/*.json --resume --shard 1/4)");
  command.callback([arguments] { run_bake(*arguments); });
}

void add_check(CLI::App& app) {
  auto files = std::make_shared<std::vector<std::string>>();
  CLI::App& command = *app.add_subcommand("check", "Validate scenes and bake jobs");
  command.add_option("FILE", *files, "The files to check")->required();
  command.footer("Example:\n  welkin check skies/*.json");
  command.callback([files] { run_check(*files); });
}

void add_presets(CLI::App& app) {
  auto name = std::make_shared<std::optional<std::string>>();
  CLI::App& command =
      *app.add_subcommand("presets", "List the built-in scenes, or print one to edit");
  command.add_option("NAME", *name, "The preset to print");
  command.footer("Example:\n  welkin presets sunset > my-sky.json");
  command.callback([name] { run_presets(*name); });
}

void add_schema(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("schema", "Print the JSON Schema, for editors");
  auto kind = std::make_shared<std::string>("scene");
  command.add_option("KIND", *kind, "The kind of file")->check(CLI::IsMember({"scene", "bake"}));
  const CLI::Option* markdown =
      command.add_flag("--markdown")->description("Print a table of the keys instead");
  command.footer("Example:\n  welkin schema scene > scene.schema.json");
  command.callback([kind, markdown] {
    print_result(markdown->count() > 0 ? key_reference(*kind) : json_schema(*kind));
  });
}

void add_compare(CLI::App& app, int& status) {
  auto arguments = std::make_shared<CompareFlags>();
  CLI::App& command = *app.add_subcommand("compare", "Compare two images, or two folders of them");
  command.add_option("REFERENCE", arguments->reference, "A .png, .exr or .hdr file, or a folder")
      ->required();
  command.add_option("TEST", arguments->test, "What is held against it")->required();
  command.add_flag("--json", arguments->json, "Print the verdict as JSON");
  command.add_option("--html", arguments->html, "Write a page that shows the differences")
      ->type_name("FILE");
  command.add_option("--junit", arguments->junit, "Write JUnit XML")->type_name("FILE");
  command
      .add_option("--diff", arguments->diff,
                  "Write a heat map as PNG; for folders, a folder of them")
      ->type_name("FILE");
  command.add_flag("--exact", arguments->exact, "Allow no difference");
  command.add_flag("--update", arguments->update, "Accept the test images as the new references");
  command.add_flag("--prune", arguments->prune, "Delete the references that have no test image");
  command
      .add_option("--ppd", arguments->pixels_per_degree, "Pixels per degree of the viewer's sight")
      ->type_name("P");
  command.add_option("--max-flip", arguments->max_flip, "The limit on mean FLIP")
      ->type_name("MEAN");
  command
      .add_option("--max-local-flip", arguments->max_local_flip, "The limit in the worst region")
      ->type_name("MEAN");
  command
      .add_option("--max-energy", arguments->max_energy, "The limit on the change in total light")
      ->type_name("FRACTION");
  command.add_option("--threads", arguments->threads, "Threads to use; 0 is one a core")
      ->check(CLI::Range(0, max_threads()));
  command.footer(R"(Examples:
  welkin compare golden/sky.exr out/sky.exr
  welkin compare golden out --html report.html --junit report.xml
  welkin compare golden out --update

Exit status: 0 if all pass, 1 if any differ, 2 on an error.)");
  command.callback([arguments, &status] { status = run_compare(*arguments); });
}

int run(int argc, char** argv) {
  CLI::App app("Renders physically lit skies with clouds.", "welkin");
  app.set_version_flag("--version", "welkin " + version());
  app.require_subcommand(0, 1);
  add_render(app);
  add_bake(app);
  add_export(app);
  add_weather(app);
  add_dataset(app);
  add_check(app);
  add_presets(app);
  add_schema(app);
  int status = 0;
  add_compare(app, status);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    print_error(std::string(error.what()) + "; see --help");
    return kFailed;
  }
  if (!app.get_subcommands().empty()) return status;
  print_note(app.help());
  return kFailed;
}

}  // namespace
}  // namespace welkin::cli

int main(int argc, char** argv) {
  // A file size limit then fails the write, as a full disk does, and does not kill the process.
  std::signal(SIGXFSZ, SIG_IGN);
  welkin::cli::reserve_standard_streams();
  try {
    return welkin::cli::run(argc, argv);
  } catch (const welkin::Interrupted&) {
    return welkin::cli::kInterrupted;
  } catch (const std::bad_alloc&) {
    welkin::cli::print_error("out of memory");
  } catch (const std::exception& error) {
    welkin::cli::print_error(error.what());
  }
  return welkin::cli::kFailed;
}
