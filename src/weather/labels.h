// The table of a data set: one row for each sky.
#pragma once

#include <string>

namespace welkin {

/// Names and values, parted by commas. No value holds a comma or a quote.
struct LabelRow {
  std::string header;
  std::string values;

  void add(const std::string& name, const std::string& value);
};

/// Adds what a scene's JSON and its entry of the report say. The columns are the same for all.
void add_labels(const std::string& scene_json, const std::string& report_json, LabelRow& row);

}  // namespace welkin
