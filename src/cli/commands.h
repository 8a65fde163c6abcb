// What each command does with its arguments, through the public API.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "welkin/welkin.h"

namespace welkin::cli {

struct BatchArguments {
  std::vector<std::string> overrides;
  std::optional<std::string> report;
  std::string shard = "1/1";
  int threads = 0;
  bool resume = false;
  bool quiet = false;
};

struct RenderArguments : BatchArguments, SceneOptions {
  std::string scene;
  std::vector<std::string> outputs;
  std::vector<std::string> passes;
  std::optional<std::string> size;
  std::optional<std::string> quality;
  std::optional<std::string> samples;
  std::optional<std::string> frames;
  std::optional<std::string> region;
  std::optional<std::string> sheet;
  std::optional<std::string> atlas;
  int columns = 0;
  bool watch = false;
};

struct BakeArguments : BatchArguments {
  std::vector<std::string> jobs;
};

struct CompareFlags : CompareOptions, CompareOutputs {
  std::string reference;
  std::string test;
};

void run_render(const RenderArguments& arguments);

/// Loads every job, then throws one `Error` for all that failed.
void run_bake(const BakeArguments& arguments);

/// Returns the exit status.
int run_compare(const CompareFlags& arguments);

/// Checks every file, then throws one `Error` for all that failed.
void run_check(const std::vector<std::string>& files);

void run_presets(const std::optional<std::string>& name);

}  // namespace welkin::cli
