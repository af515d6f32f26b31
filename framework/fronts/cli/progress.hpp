// How far a long run is, and how long it has left. Shown only on a terminal.
#pragma once

#include <chrono>

#include "moot/host/call.hpp"

namespace moot::cli {

/// Shows the progress of the calls that are made while it lives, and then clears its line.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

 private:
  void show(const Progress& progress);

  bool visible_;
  std::chrono::steady_clock::time_point start_;
  double shown_at_ = 0;
  CallScope scope_;
};

/// Runs a long call under a progress line, and returns its result once the line is cleared.
template <class Run>
auto with_progress(const Run& run) {
  const ProgressLine line;
  return run();
}

}  // namespace moot::cli
