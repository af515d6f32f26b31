// How far new rows have moved from those that a model was fitted on. Each function gives the JSON
// of `moot drift`, which report.hpp turns into tables and pages. The rows need no labels.
#pragma once

#include "moot/host/evaluate.hpp"
#include "moot/host/read.hpp"

namespace moot {

/// `source` names the rows.
std::string measure_drift(const ModelOnRows& model, const std::string& source);

/// Reads the file in constant memory. `name` is the model's in the results.
std::string measure_drift(const Model& model, const std::string& name, const std::string& path,
                          const ReadOptions& options = {});

}  // namespace moot
