#include "cli/progress.hpp"

#include <fmt/core.h>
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

Progress::Progress(std::string unit, std::size_t steps, double work)
    : unit_(std::move(unit)), steps_(steps), work_(work), visible_(isatty(STDERR_FILENO) == 1) {
  show();
}

Progress::~Progress() {
  if (visible_) std::fputs(clear_line, stderr);
}

void Progress::step(double size) {
  const std::scoped_lock lock(mutex_);
  ++steps_done_;
  work_done_ += size;
  if (steps_done_ == 1 || clock_.seconds() > shown_at_ + 0.1) show();
}

void Progress::show() {
  if (!visible_) return;
  shown_at_ = clock_.seconds();
  std::string line = fmt::format("{} of {} {}", steps_done_, steps_, unit_);
  if (work_done_ > 0) {
    const double left = shown_at_ * std::max(0.0, work_ / work_done_ - 1);
    line += fmt::format(", about {} left", duration_in_words(left));
  }
  // The cursor waits at the start of the line, so that a warning writes over it.
  std::fprintf(stderr, "%s%s\r", clear_line, line.c_str());
}

}  // namespace moot::cli
