// From the scores of every split to the results, tests and ranks of a comparison.
#pragma once

#include "study/studies/study_json.hpp"

namespace moot {

/// Throws for a metric or a control that does not exist, so that it shows before a long run.
void check_judging(const Judging& judging, const std::vector<std::string>& names);

Json comparison_json(const std::string& command, const NamedSystems& named,
                     const std::vector<ScoredExperiment>& experiments, const Judging& judging);

}  // namespace moot
