#include "fronts/cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

namespace moot::cli {
namespace {

constexpr const char* clear_line = "\033[K";

std::string duration_in_words(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

ProgressLine::ProgressLine()
    : visible_(isatty(STDERR_FILENO) == 1),
      scope_({.on_progress = [this](const Progress& progress) { show(progress); }}) {}

ProgressLine::~ProgressLine() {
  if (visible_) std::fputs(clear_line, stderr);
}

void ProgressLine::show(const Progress& progress) {
  constexpr double least_pause = 0.1;
  if (progress.done == 0) start_ = std::chrono::steady_clock::now();
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (!visible_ || (progress.done > 1 && seconds < shown_at_ + least_pause)) return;
  shown_at_ = seconds;
  std::string line = fmt::format("{} of {} {}", progress.done, progress.steps, progress.unit);
  if (progress.share > 0) {
    line += fmt::format(", about {} left", duration_in_words(seconds * (1 / progress.share - 1)));
  }
  // The cursor waits at the start of the line, so that a warning writes over it.
  std::fprintf(stderr, "%s%s\r", clear_line, line.c_str());
}

}  // namespace moot::cli
