#include "cli/subcommands.h"

namespace welkin::cli {

void add_weather(CLI::App& /*app*/) {}

}  // namespace welkin::cli
