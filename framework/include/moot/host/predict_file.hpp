// Answering a data file as CSV, in constant memory, as `moot predict` does.
#pragma once

#include "moot/host/decision.hpp"
#include "moot/host/model.hpp"
#include "moot/host/read.hpp"

namespace moot {

struct PredictOptions {
  ReadOptions read;
  /// Replaced only once it is whole; "-" is standard output.
  std::string output = "-";
  /// Columns to carry to the output, by name or number.
  std::vector<std::string> keep;
  /// Adds each member's vote, confidence and weight.
  bool explain = false;
  DecisionRule decision;
};

/// On an open pipe, the rows that have come are answered before it waits for more.
void predict_file(const Model& model, const std::string& path, const PredictOptions& options = {});

}  // namespace moot
