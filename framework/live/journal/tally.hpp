// What a service has done so far, and how well on its latest labels.
#pragma once

#include <deque>

#include "core/base/json.hpp"
#include "live/stream/stream_score.hpp"

namespace moot {

struct ServiceTally {
  static constexpr std::size_t window = 1000;

  /// Counts the label that took a stream's sums from `before` to `after`.
  void add_label(const StreamScore::Sums& before, const StreamScore::Sums& after) {
    ++labelled;
    // A row that was answered within the warm-up has no score.
    if (after.rows == before.rows) return;
    latest.push_back({after.weight - before.weight, after.errors - before.errors,
                      after.log_loss - before.log_loss});
    if (latest.size() > window) latest.pop_front();
  }

  std::uint64_t observed = 0;
  std::uint64_t labelled = 0;
  /// Each label has three figures: its row's weight, and the error and the log loss times that.
  std::deque<std::array<double, 3>> latest;

  [[nodiscard]] Json json() const { return {observed, labelled, latest}; }
  static ServiceTally from(const Json& json) { return {json.at(0), json.at(1), json.at(2)}; }
};

}  // namespace moot
