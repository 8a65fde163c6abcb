#include "cli/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "welkin/error.h"

namespace welkin::cli {
namespace {

void to_stderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void print_labelled(std::string_view label, std::string_view lines) {
  while (!lines.empty()) {
    const size_t end = std::min(lines.find('\n'), lines.size());
    to_stderr(fmt::format("{}: {}\n", label, lines.substr(0, end)));
    lines.remove_prefix(std::min(end + 1, lines.size()));
  }
}

}  // namespace

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("standard output: cannot write: " + std::generic_category().message(errno));
  }
}

void print_error(std::string_view lines) { print_labelled("error", lines); }

void print_warning(std::string_view lines) { print_labelled("warning", lines); }

void print_note(std::string_view line) { to_stderr(fmt::format("{}\n", line)); }

Terminal::Terminal(std::string label, bool quiet)
    : label_(std::move(label)), quiet_(quiet), has_bar_(!quiet && isatty(STDERR_FILENO) == 1) {}

Listener Terminal::listener() {
  const auto above_bar = [this](void (*print)(std::string_view)) {
    return [this, print](const std::string& text) {
      erase_bar();
      print(text);
    };
  };
  Listener listener{.on_progress = [this](double fraction) { draw_bar(fraction); },
                    .on_result = above_bar(print_result),
                    .on_warning = above_bar(print_warning),
                    .on_error = above_bar(print_error)};
  if (!quiet_) listener.on_note = above_bar(print_note);
  return listener;
}

void Terminal::erase_bar() {
  if (is_drawn_) to_stderr("\r\033[K");
  is_drawn_ = false;
}

void Terminal::draw_bar(double fraction) {
  constexpr int kWidth = 30;
  constexpr double kIntervalS = 0.1;
  if (fraction < last_fraction_) {  // Under --watch, another run has begun.
    start_ = std::chrono::steady_clock::now();
    drawn_at_s_ = -1;
  }
  last_fraction_ = fraction;
  const double now_s =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (!has_bar_ || now_s < drawn_at_s_ + kIntervalS) return;
  drawn_at_s_ = now_s;
  is_drawn_ = true;
  std::string left;
  if (fraction > 0.02 || (fraction > 0 && now_s > 2)) {
    const auto left_s = static_cast<int64_t>(now_s * (1 - fraction) / fraction + 0.999);
    left = fmt::format("  {}:{:02} left", left_s / 60, left_s % 60);
  }
  to_stderr(fmt::format("\r{} [{:<{}}] {:3.0f}%{}\033[K", label_,
                        std::string(static_cast<size_t>(fraction * kWidth), '#'), kWidth,
                        100 * fraction, left));
}

}  // namespace welkin::cli
