#include "studies/study_json.hpp"

#include "base/fail.hpp"
#include "moot/host/runtime.hpp"
#include "studies/study.hpp"

// The library's own macro serves only its unordered type.
#define MOOT_JSON_FIELDS(Type, ...)                                            \
  static void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  static void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }

namespace moot {

// NOLINTBEGIN(bugprone-macro-parentheses)
MOOT_JSON_FIELDS(PredictionTally, rows, errors, log_loss_sum, brier_sum, confusion, bin_rows,
                 bin_hits, bin_probability, threshold_rows, threshold_hits)
MOOT_JSON_FIELDS(TeamTally, member_errors, oracle_errors, disputed_rows, disputed_errors, pairs,
                 differing_pairs, failing_pairs, pair_differences)
MOOT_JSON_FIELDS(Boundaries, side, features, low, high, system, disputed, members, bayes, points)
MOOT_JSON_FIELDS(FoldScore, predictions, team, fit_seconds, predict_seconds, majority_errors,
                 lost_to, classes, member_names, boundaries)
MOOT_JSON_FIELDS(SplitScore, training_rows, systems)
// NOLINTEND(bugprone-macro-parentheses)

Json parse_results(const std::string& json) { return Json::parse(json); }

Json boundaries_json(const Boundaries& boundaries) { return boundaries; }

Json run_record(const std::string& command, std::uint64_t seed, std::span<const System> systems,
                std::span<const std::string> names) {
  if (systems.empty() || names.size() != systems.size()) {
    fail("{} needs at least one system, and a name for each", command);
  }
  Json record = {{"command", command}, {"version", version()}, {"seed", seed}};
  for (std::size_t s = 0; s < systems.size(); ++s) {
    record["systems"].push_back(
        {{"name", names[s]}, {"config", parse_json(systems[s].json(), names[s])}});
  }
  return record;
}

Json trial_record(const Dataset& data, const Protocol& protocol) {
  const bool tested = protocol.test != nullptr;
  Json record = {{"name", data.source},
                 {"rows", data.rows()},
                 {"features", std::ranges::count_if(data.columns, &Column::used)},
                 {"target", data.target},
                 {"classes", data.classes},
                 {"splitting", tested                  ? "test"
                               : protocol.time_ordered ? "time_ordered"
                               : data.groups.empty()   ? "stratified"
                                                       : "grouped"},
                 {"folds", tested ? 1 : protocol.folds},
                 {"repeats", protocol.repeats},
                 {"seed", protocol.seed}};
  if (tested) record["test"] = protocol.test->source;
  return record;
}

std::size_t count_splits(const Dataset& data, const Protocol& protocol) {
  return Splits(data, protocol).count();
}

std::string score_split(std::span<const System> systems, const Dataset& data,
                        const Protocol& protocol, std::size_t split) {
  const Splits splits(data, protocol);
  if (split >= splits.count()) {
    fail("{}: has {} splits, so none is number {}", data.source, splits.count(), split);
  }
  return dump_json({{"trial", trial_record(data, protocol)},
                    {"split", split},
                    {"score", score_fold(systems, data, splits.at(split), split == 0)}});
}

ScoredTrial read_scores(const std::vector<std::string>& scores, std::size_t systems) try {
  if (scores.empty()) fail("a data set has no scores");
  ScoredTrial trial{{}, std::vector<SplitScore>(scores.size())};
  for (const std::string& text : scores) {
    const Json piece = parse_results(text);
    if (trial.record.is_null()) trial.record = piece.at("trial");
    const std::size_t split = piece.at("split");
    const std::size_t folds = trial.record.at("folds");
    const std::size_t repeats = trial.record.at("repeats");
    const bool belongs = piece.at("trial") == trial.record && scores.size() == folds * repeats &&
                         split < scores.size() && trial.splits[split].systems.empty() &&
                         piece.at("score").at("systems").size() == systems;
    if (!belongs) {
      fail("{}: expected one score of {} systems for each of its {} splits",
           trial.record.at("name").get<std::string>(), systems, folds * repeats);
    }
    piece.at("score").get_to(trial.splits[split]);
  }
  return trial;
} catch (const Json::exception& problem) {
  fail("the score of a split is damaged: {}", problem.what());
}

}  // namespace moot
