// One system on one data set, over all its splits, as JSON.
#pragma once

#include "study/studies/study_json.hpp"

namespace moot {

Json result_json(const ScoredExperiment& experiment, std::size_t system, const std::string& name,
                 const MetricInfo& metric);

/// Adds `confusion`, `reliability` and `rejection`.
void add_curves(Json& result, const PredictionTally& tally, std::size_t classes);

/// The most important first.
Json importances_json(std::vector<ColumnImportance> columns);

}  // namespace moot
