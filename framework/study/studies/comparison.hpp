// From the scores of every split to the results, tests and ranks of a comparison.
#pragma once

#include "study/studies/study_json.hpp"

namespace moot {

/// Throws for a metric or a control that does not exist, so that it shows before a long run.
void check_judging(const Judging& judging, const std::vector<std::string>& names);

/// Given the `data` and the `results` for each of them and each system, adds the metric, the
/// `averages` with their ranks, and the tests across the data sets.
void add_ranks(Json& json, const std::vector<std::string>& names, const Judging& judging);

Json comparison_json(const std::string& command, const NamedSystems& named,
                     const std::vector<ScoredExperiment>& experiments, const Judging& judging);

}  // namespace moot
