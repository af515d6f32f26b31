// Whole comparisons and assessments as text, for the program, the C API and Python alike.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "moot/host/compare.hpp"

namespace moot {

/// Folds x repeats. Throws if the data has too few rows or groups.
std::size_t count_splits(const Dataset& data, const Protocol& protocol);

/// All the systems on one split, as one line of JSON that loses nothing. Splits may be scored in
/// any order and in any process.
std::string score_split(std::span<const System> systems, const Dataset& data,
                        const Protocol& protocol, std::size_t split);

/// What `moot compare --json` writes. `scores` holds, for each data set, what score_split() gave
/// for each of its splits, in any order. `names` has one for each system.
std::string comparison_json(std::span<const System> systems, std::span<const std::string> names,
                            const std::vector<std::vector<std::string>>& scores);

/// A data set, borrowed, and how to split it.
struct Trial {
  const Dataset* data = nullptr;
  Protocol protocol;
};

/// What `moot assess --json` writes. `split_done` is told the trial of each finished split, from
/// any thread.
std::string assessment_json(std::span<const System> systems, std::span<const std::string> names,
                            std::span<const Trial> trials,
                            const std::function<void(std::size_t)>& split_done = {});

/// The self-contained page for the JSON of compare, assess, stream or simulate.
std::string report_html(const std::string& json);

}  // namespace moot
