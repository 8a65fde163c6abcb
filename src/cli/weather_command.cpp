#include "cli/subcommands.h"
#include "cli/terminal.h"
#include "welkin/weather.h"

namespace welkin::cli {
namespace {

struct WeatherArguments : MetarPlace {
  std::optional<std::string> metar;
  std::string epw;
  std::string time;
  int threads = 0;
};

}  // namespace

void add_weather(CLI::App& app) {
  auto arguments = std::make_shared<WeatherArguments>();
  CLI::App& command = *app.add_subcommand("weather", "Print the scene of a weather report");
  CLI::Option* metar =
      command.add_option("--metar", arguments->metar, "A station's report")->type_name("TEXT");
  command.add_option("--latitude", arguments->latitude_deg, "The station's, north")
      ->type_name("DEG")
      ->needs(metar);
  command.add_option("--longitude", arguments->longitude_deg, "The station's, east")
      ->type_name("DEG")
      ->needs(metar);
  command
      .add_option("--month", arguments->month, "The report's, which with the place gives the sun")
      ->type_name("YYYY-MM")
      ->needs(metar);
  CLI::Option* epw = command.add_option("--epw", arguments->epw, "An EnergyPlus weather file")
                         ->type_name("FILE")
                         ->excludes(metar);
  epw->needs(command.add_option("--time", arguments->time, "In the file's local standard time")
                 ->type_name("MM-DDTHH:MM")
                 ->needs(epw));
  command.add_option("--threads", arguments->threads, "Threads to use; 0 is one a core")
      ->check(CLI::Range(0, max_threads()));
  command.footer(R"(Examples:
  welkin weather --metar "EHAM 211055Z 24012KT 9999 SCT028 18/11 Q1016" | welkin render - -o sky.png
  welkin weather --epw chicago.epw --time 06-21T14:30 > june.json)");
  command.callback([arguments, epw] {
    if (!arguments->metar && epw->count() == 0) throw CLI::RequiredError("--metar or --epw");
    const WeatherScene scene =
        arguments->metar ? scene_from_metar(*arguments->metar, *arguments, arguments->threads)
                         : scene_from_epw(arguments->epw, arguments->time, arguments->threads);
    for (const std::string& warning : scene.warnings) print_warning(warning);
    print_result(scene.text);
  });
}

}  // namespace welkin::cli
