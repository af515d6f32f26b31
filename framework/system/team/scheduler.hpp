// Runs the fits of members side by side, and under a deadline in order of their priority.
#pragma once

#include <atomic>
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
  /// Under a deadline, the batches of one stage are done together or given up together. Stages go
  /// from the lowest number up.
  std::size_t stage = 0;
};

struct Deadline {
  /// Null if there is none.
  const std::atomic<bool>* has_passed = nullptr;
  /// True lets it end even the first stage, and with that the whole fit, by throwing Interrupted.
  bool may_give_up = false;
  bool first_stage_only = false;
};

struct Schedule {
  Deadline deadline{};
  /// True tells the call of each batch that is done.
  bool reports_progress = false;
};

/// Returns the places of the batches that were given up.
std::vector<std::size_t> run_fits(std::span<const FitBatch> batches, const Schedule& schedule = {});

}  // namespace moot
