// Everything that the program shows.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "welkin/run.h"

namespace welkin::cli {

/// To standard output. Throws `Error` if that fails.
void print_result(std::string_view text);

/// To standard error, with a label before each line.
void print_error(std::string_view lines);
void print_warning(std::string_view lines);
void print_note(std::string_view line);

/// Shows a run: its words, and below them a progress bar if standard error is a terminal.
class Terminal {
 public:
  Terminal(std::string label, bool quiet);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { erase_bar(); }

  /// It must not outlive this.
  Listener listener();

 private:
  void draw_bar(double fraction);
  void erase_bar();

  std::string label_;
  bool quiet_;
  bool has_bar_;
  bool is_drawn_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double drawn_at_s_ = -1;
  double last_fraction_ = 0;
};

}  // namespace welkin::cli
