// The one loop over splits, for comparisons and assessments alike.
#pragma once

#include <functional>

#include "moot/host/study.hpp"
#include "study/studies/splits.hpp"

namespace moot {

struct SplitNumber {
  std::size_t experiment;
  std::size_t split;
};

/// Counts the splits as count_splits() does, but without looking at the rows.
std::size_t splits_asked_for(const Experiment& experiment);

/// Calls `work` for each split that `wanted` allows, or for all, and reports the progress. The
/// splits of one experiment run in parallel. `finished` is called after each experiment.
void each_split(std::span<const Experiment> experiments,
                const std::function<void(SplitNumber, const Split&)>& work,
                const std::function<bool(SplitNumber)>& wanted = {},
                const std::function<void(std::size_t experiment)>& finished = {});

}  // namespace moot
