// Charts over time, from the `trace` of the results of stream and simulate.
#pragma once

#include "study/reports/results.hpp"

namespace moot::reports {

/// Rates over spans of steps, each of which ends at one of `steps`.
struct RateTrace {
  std::vector<double> steps;
  std::vector<double> rates;

  /// In percent, each point a mean over the spans within `reach` of it.
  [[nodiscard]] std::vector<Point> smoothed(std::size_t reach) const;
  /// Returns points in percent, each of which is the mean from the start.
  [[nodiscard]] std::vector<Point> cumulative() const;
};

/// The reach that averages over some thousands of answers, but leaves the shape of a short trace.
std::size_t smoothing_reach(const std::vector<double>& steps, double answers_per_step);
/// Says what that reach did.
std::string smoothing_note(const std::vector<double>& steps, std::size_t reach, const char* unit);

/// The weights and other figures that the aggregators report, if any do. `steps` is for results
/// whose trace has none of its own; `unit` names a step.
void add_figures(Page& page, const Json& results, const Json& steps, const char* unit);

}  // namespace moot::reports
