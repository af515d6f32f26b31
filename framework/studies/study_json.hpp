// The parts that the JSON of every study shares.
#pragma once

#include "base/json.hpp"
#include "studies/fold_score.hpp"

namespace moot {

/// Results are larger than the limits that parse_json() sets for configs.
Json parse_results(const std::string& json);

/// What a reader needs to repeat a run: the command, the version, the seed and each config.
Json run_record(const std::string& command, std::uint64_t seed, std::span<const System> systems,
                std::span<const std::string> names);

/// A data set and how it was split.
Json trial_record(const Dataset& data, const Protocol& protocol);

Json boundaries_json(const Boundaries& boundaries);

/// One data set's splits, in order.
struct ScoredTrial {
  Json record;
  std::vector<SplitScore> splits;
};

/// From what score_split() wrote. Throws unless these are all the splits of one trial.
ScoredTrial read_scores(const std::vector<std::string>& scores, std::size_t systems);

}  // namespace moot
