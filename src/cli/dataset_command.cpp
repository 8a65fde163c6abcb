#include "cli/subcommands.h"

namespace welkin::cli {

void add_dataset(CLI::App& /*app*/) {}

}  // namespace welkin::cli
