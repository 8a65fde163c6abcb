#include "cli/commands.h"
#include "cli/subcommands.h"

namespace welkin::cli {

void add_render(CLI::App& app) {
  auto arguments = std::make_shared<RenderArguments>();
  CLI::App& command = *app.add_subcommand("render", "Render a scene to images or a video");
  command
      .add_option("SCENE", arguments->scene,
                  "A scene file, a preset's name, or - for standard input")
      ->required();
  add_repeated(command, "-o,--output", arguments->outputs, "FILE",
               "A .png, .exr, .hdr, .jpg, .mp4, .webm or .gif to write; may be repeated. #### is "
               "the frame's number (default: SCENE.png)");
  command.add_option("--size", arguments->size, "The size in pixels")->type_name("WxH");
  add_repeated(command, "--set", arguments->overrides, "PATH=VALUE",
               "Change a key of the scene; may be repeated");
  command
      .add_option("--camera", arguments->camera,
                  "perspective, equirectangular, fisheye, cubemap, plane or orthographic, at a "
                  "fitting size")
      ->type_name("TYPE");
  command
      .add_option("--target", arguments->target,
                  "Make a sky for blender, godot, threejs, unity or unreal")
      ->type_name("ENGINE");
  add_repeated(command, "--pass", arguments->passes, "NAME=FILE",
               "Also write opacity, distance, clear, layer, optical_depth, shadow, "
               "six_way_positive or six_way_negative; may be repeated");
  command.add_option("--quality", arguments->quality, "draft, standard, high or reference")
      ->type_name("NAME");
  command.add_option("--samples", arguments->samples, "Rays a pixel")->type_name("N");
  command.add_flag(
      "--watch", arguments->watch,
      "Render again, a draft first, whenever the scene or a file that it names is saved");
  CLI::Option* region = command
                            .add_option("--region", arguments->region,
                                        "Render these pixels only, at the whole picture's exposure")
                            ->type_name("X,Y,W,H");
  CLI::Option* sheet =
      command
          .add_option(
              "--sheet", arguments->sheet,
              "Make a labelled contact sheet of one key's values: A,B,C or A..B or A..B:STEP")
          ->type_name("PATH=VALUES")
          ->excludes(region);
  command.add_option("--atlas", arguments->atlas, "Make a texture with a card for each such value")
      ->type_name("PATH=VALUES")
      ->excludes(region)
      ->excludes(sheet);
  command.add_option("--columns", arguments->columns, "The columns of a sheet or an atlas")
      ->check(CLI::Range(1, static_cast<int>(Variation::kMostValues)));
  command.add_option("--frames", arguments->frames, "The first and last frame, counted from 0")
      ->type_name("A-B");
  command.add_option("--shard", arguments->shard, "Render every Nth of those frames, from the Ith")
      ->type_name("I/N");
  command.add_flag("--resume", arguments->resume,
                   "Skip frames that are whole and have the same settings");
  command.add_option("--threads", arguments->threads, "Threads to use; 0 is one a core")
      ->check(CLI::Range(0, max_threads()));
  command
      .add_option("--report", arguments->report,
                  "Write the light and the timings as JSON; - prints it")
      ->type_name("FILE");
  command.add_flag("-q,--quiet", arguments->quiet, "Show only warnings and errors");
  command.footer(R"(Examples:
  welkin render layered -o sky.png -o sky.exr
  welkin render sunset --set sun.elevation_deg=-2 --size 1280x720
  welkin render sky.json --watch
  welkin render cumulus --quality draft --sheet seed=1..12
  welkin render timelapse -o dusk.mp4
  welkin render cumulus --target blender --size 4096x2048 -o sky.exr --report light.json)");
  command.callback([arguments] { run_render(*arguments); });
}

}  // namespace welkin::cli
