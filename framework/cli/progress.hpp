// How far a long run is, and how long it has left. Shown only on a terminal.
#pragma once

#include <mutex>
#include <string>

#include "base/stopwatch.hpp"

namespace moot::cli {

class Progress {
 public:
  /// `unit` names the steps, such as "folds". `work` is the sum of their sizes, in any measure.
  Progress(std::string unit, std::size_t steps, double work);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  /// Clears its line.
  ~Progress();

  /// One step of this size is done. Any thread may call it.
  void step(double size);

 private:
  void show();

  std::string unit_;
  std::size_t steps_;
  double work_;
  std::size_t steps_done_ = 0;
  double work_done_ = 0;
  bool visible_;
  double shown_at_ = 0;
  Stopwatch clock_;
  std::mutex mutex_;
};

}  // namespace moot::cli
