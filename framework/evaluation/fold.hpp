// Fitting several systems on one split, training each distinct team once.
#pragma once

#include <functional>

#include "evaluation/splits.hpp"
#include "moot/host/model.hpp"

namespace moot {

/// A fitted system, with the test rows as it reads them.
struct FittedSystem {
  std::size_t index;
  const Model& model;
  double fit_seconds;
  Rows test_rows;
  /// Indices into the model's classes, which are the same for all the systems.
  const std::vector<std::int32_t>& test_labels;
};

/// Calls `visit` for each system in turn, grouped by team.
void fit_systems(std::span<const System> systems, const Dataset& data, const Split& split,
                 const std::function<void(const FittedSystem&)>& visit);

}  // namespace moot
