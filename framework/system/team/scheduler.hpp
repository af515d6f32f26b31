// Runs the fits of members side by side, and under a deadline in order of their priority.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace moot {

/// The fits that make one learner, such as its final fit and its fold copies.
struct FitBatch {
  /// They may run in any order, and at the same time.
  std::vector<std::function<void()>> fits;
  /// Runs once they are all done. May be empty.
  std::function<void()> finish;
  /// Runs once its whole stage is done, and no deadline ends it. May be empty.
  std::function<void()> commit;
  /// Stages go by their round, and under a deadline then by their place. The batches of one stage
  /// are done together or given up together.
  std::size_t round = 0;
  std::size_t place = 0;
};

struct Deadline {
  /// Null if there is none.
  const std::atomic<bool>* has_passed = nullptr;
  /// True lets it end even the first stage, and with that the whole fit, by throwing Interrupted.
  bool may_give_up = false;
  /// Any later ones are given up.
  std::size_t most_stages = SIZE_MAX;
  /// Is told before each stage how many of the first round are done. May be empty.
  std::function<void(std::size_t)> on_stage{};
};

struct Schedule {
  Deadline deadline{};
  /// True tells the call of each batch that is done.
  bool reports_progress = false;
};

/// Returns the places of the batches that were given up.
std::vector<std::size_t> run_fits(std::span<const FitBatch> batches, const Schedule& schedule = {});

}  // namespace moot
