#include "study/studies/study_json.hpp"

#include "core/base/fail.hpp"
#include "core/statistics/significance.hpp"
#include "data/data_hash.hpp"

// The library's own macro serves only its unordered type.
#define MOOT_JSON_FIELDS(Type, ...)                                            \
  static void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {    \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))   \
  }                                                                            \
  static void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, __VA_ARGS__)) \
  }

namespace moot {

static void to_json(Json& json, const Ranking::Step& step) {
  json = {step.probability, step.positives, step.negatives};
}
static void from_json(const Json& json, Ranking::Step& step) {
  step = {json.at(0), json.at(1), json.at(2)};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
MOOT_JSON_FIELDS(PredictionTally, rows, classes, weight, squared_weight, errors, rejected, cost_sum,
                 log_loss_sum, brier_sum, confusion, bin_rows, bin_hits, bin_probability,
                 threshold_rows, threshold_hits)
MOOT_JSON_FIELDS(TeamTally, member_errors, oracle_errors, disputed_rows, disputed_errors, pairs,
                 differing_pairs, failing_pairs, pair_differences)
MOOT_JSON_FIELDS(Boundaries, side, features, low, high, system, disputed, members, bayes, points)
MOOT_JSON_FIELDS(ColumnImportance, column, importance, deviation, reach)
MOOT_JSON_FIELDS(FoldAnswers, labels, answers, probabilities, sets)
MOOT_JSON_FIELDS(SegmentScore, column, value, predictions, metrics)
MOOT_JSON_FIELDS(RowTraits, hardness, distance)
MOOT_JSON_FIELDS(RowOutcomes, disagreement, hits)
MOOT_JSON_FIELDS(TrustMap, points, explained)
MOOT_JSON_FIELDS(FoldScore, predictions, metrics, team, fit_seconds, predict_seconds,
                 majority_errors, majority_cost, covered, set_sizes, threshold, lost_to,
                 jackknife_replicates, ranking, classes, member_names, member_labels, boundaries,
                 importances, answers, tuned, segments, outcomes, trust)
MOOT_JSON_FIELDS(ClassesOfInterest, positive, rare)
MOOT_JSON_FIELDS(SplitScore, training_rows, systems, of_interest, name, rows, traits)
MOOT_JSON_FIELDS(Judging, metric, loss, control, rope, predictions, importances)
// NOLINTEND(bugprone-macro-parentheses)

/// Folds in files of their own may each have found other groups.
static bool is_same_trial(Json a, Json b) {
  for (const char* key : {"split_rule", "found_groups"}) {
    a.erase(key);
    b.erase(key);
  }
  return a == b;
}

Json count_json(double count) {
  return count == std::floor(count) ? Json(static_cast<std::uint64_t>(count)) : Json(count);
}

Json boundaries_json(const Boundaries& boundaries) { return boundaries; }

Json experiment_record(const Dataset& data, const Protocol& protocol, const SplitRule& rule) {
  const bool tested = protocol.test != nullptr;
  Json record = {{"name", data.source},
                 {"rows", data.rows()},
                 {"features", std::ranges::count_if(data.columns, &Column::used)},
                 {"target", data.target},
                 {"classes", data.classes},
                 {"splitting", tested                 ? "test"
                               : !data.splits.empty() ? "given"
                               : protocol.holdout > 0 ? "holdout"
                               : !rule.times.empty()  ? "time_ordered"
                               : rule.groups.empty()  ? "stratified"
                                                      : "grouped"},
                 {"folds", folds_of(data, protocol)},
                 {"repeats", protocol.repeats},
                 {"seed", protocol.seed}};
  if (protocol.holdout > 0) record["holdout"] = protocol.holdout;
  if (!data.splits.empty() && data.splits[0].test_data)
    record["rows"] = data.splits[0].training.size() + data.splits[0].test.size();
  if (!data.weights.empty()) record["weighted"] = true;
  if (tested) record["test"] = protocol.test->source;
  if (!rule.is_plain()) record["split_rule"] = rule.in_words();
  if (rule.origin != SplitRule::Origin::given) record["found_groups"] = true;
  return record;
}

void add_hashes(Json& record, const Dataset& data, const Protocol& protocol) {
  record["hash"] = hash_of(data);
  if (protocol.test != nullptr) record["test_hash"] = hash_of(*protocol.test);
}

std::string score_as_text(std::span<const System> systems, const Experiment& experiment,
                          std::size_t number, const Split& split) {
  Json piece = {
      {"trial", experiment_record(*experiment.data, experiment.protocol, split.training.rule)},
      {"split", number},
      {"judging", experiment.protocol.judging},
      {"score", score_fold(systems, experiment, number, split)}};
  // Hashing a large table takes a while, so one split does it for all.
  if (number == 0) add_hashes(piece["hashes"], *experiment.data, experiment.protocol);
  return dump_json(piece);
}

double ScoredExperiment::test_ratio() const {
  double test = 0;
  double training = 0;
  for (const SplitScore& split : splits) {
    test += split.systems[0].predictions.rows;
    training += split.training_rows;
  }
  return test / training;
}

std::vector<double> ScoredExperiment::of_distinct_splits(std::vector<double> by_split) const {
  if (record["splitting"] == "given" || record["splitting"] == "time_ordered") {
    const std::size_t folds = record["folds"];
    for (std::size_t i = folds; i < by_split.size(); ++i) by_split[i % folds] += by_split[i];
    by_split.resize(folds);
    for (double& sum : by_split) sum /= record["repeats"].get<double>();
  }
  return defined_values(std::move(by_split));
}

ScoredExperiment read_scores(const std::vector<std::string>& scores, std::size_t systems) try {
  if (scores.empty()) fail("a data set has no scores");
  ScoredExperiment experiment{{}, std::vector<SplitScore>(scores.size())};
  Json hashes = Json::object();
  for (const std::string& text : scores) {
    const Json piece = Json::parse(text);
    if (experiment.record.is_null()) experiment.record = piece.at("trial");
    const std::size_t split = piece.at("split");
    const std::size_t folds = experiment.record.at("folds");
    const std::size_t repeats = experiment.record.at("repeats");
    const bool belongs = is_same_trial(piece.at("trial"), experiment.record) &&
                         scores.size() == folds * repeats && split < scores.size() &&
                         experiment.splits[split].systems.empty() &&
                         piece.at("score").at("systems").size() == systems;
    if (!belongs) {
      fail("{}: expected one score of {} systems for each of its {} splits",
           experiment.record.at("name").get<std::string>(), systems, folds * repeats);
    }
    piece.at("judging").get_to(experiment.judging);
    piece.at("score").get_to(experiment.splits[split]);
    if (piece.contains("hashes")) hashes = piece["hashes"];
  }
  experiment.record.update(hashes);
  return experiment;
} catch (const Json::exception& problem) {
  fail("the score of a split is damaged: {}", problem.what());
}

}  // namespace moot
