// The commands that have a file of their own. CLI11 is slow to compile, so they share one unit.
#pragma once

#include <CLI/CLI.hpp>

namespace welkin::cli {

/// CLI11 would let one flag swallow the arguments after it, and split "[1,2]" at the commas.
inline void add_repeated(CLI::App& command, const std::string& flag,
                         std::vector<std::string>& values, const std::string& kind,
                         const std::string& help) {
  command.add_option(flag, values, help)->type_name(kind)->allow_extra_args(false);
}

void add_render(CLI::App& app);
void add_export(CLI::App& app);
void add_weather(CLI::App& app);
void add_dataset(CLI::App& app);

}  // namespace welkin::cli
