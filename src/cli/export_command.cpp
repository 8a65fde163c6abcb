#include "cli/subcommands.h"

namespace welkin::cli {

void add_export(CLI::App& /*app*/) {}

}  // namespace welkin::cli
