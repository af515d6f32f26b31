// The unit of work in a comparison: all systems on one split.
#pragma once

#include "evaluation/splits.hpp"

namespace moot {

/// One system on one split. Counts are of test rows.
struct FoldScore {
  std::size_t rows = 0;
  std::size_t errors = 0;
  double log_loss_sum = 0;
  double fit_seconds = 0;
  double predict_seconds = 0;
  std::size_t majority_errors = 0;
  std::size_t oracle_errors = 0;
  std::vector<std::size_t> member_errors;
};

/// One score per system.
std::vector<FoldScore> score_fold(std::span<const System> systems, const Dataset& data,
                                  const Split& split);

/// From every split's scores, in order.
std::vector<Result> summarise(std::span<const System> systems, const Dataset& data,
                              const std::vector<std::vector<FoldScore>>& folds);

}  // namespace moot
