// Fitting several systems on one split, training each distinct team once.
#pragma once

#include <functional>

#include "moot/host/model.hpp"
#include "moot/host/study.hpp"
#include "study/studies/shared_answers.hpp"
#include "study/studies/splits.hpp"

namespace moot {

/// A fitted system, with the test rows as it reads them.
struct FittedSystem {
  std::size_t index;
  const Model& model;
  double fit_seconds;
  Rows test_rows;
  /// Indices into the model's classes, which are the same for all the systems.
  std::span<const std::int32_t> test_labels;
  /// Null unless other systems have the same team, and the test rows are few enough. It is filled
  /// by the first of them that predicts all the rows in one call.
  std::optional<SharedAnswers>* shared;

  /// Predicts some of the test rows, and returns the seconds that it takes this system alone.
  double predict(std::size_t first, std::size_t count, const Outputs& outputs) const;
};

/// Calls `visit` for each system in turn, grouped by team. `loss` is as in Judging.
void fit_systems(std::span<const System> systems, const Dataset& data, const Split& split,
                 const std::function<void(const FittedSystem&)>& visit,
                 const std::string& loss = "");

}  // namespace moot
