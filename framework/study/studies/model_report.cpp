// Gathers what a report on one model shows. No figure in it comes from an answer on a row that the
// answering model was fitted on.
#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/statistics/losses.hpp"
#include "core/statistics/significance.hpp"
#include "data/data_hash.hpp"
#include "data/labels.hpp"
#include "moot/host/evaluate.hpp"
#include "moot/host/inspect.hpp"
#include "study/studies/class_curves.hpp"
#include "study/studies/column_effects.hpp"
#include "study/studies/result_json.hpp"
#include "study/studies/suspect_labels.hpp"
#include "study/studies/weak_segments.hpp"
#include "system/model/held_out.hpp"
#include "system/model/model_parts.hpp"
#include "system/predictions/telling_words.hpp"

namespace moot {
namespace {

/// The refits answer no more rows than this.
constexpr std::size_t most_refit_answers = 30'000;

/// Every metric and curve of the answers, with the keys of a comparison's result.
Json scores_json(const Model& model, const HeldOutAnswers& answers) {
  Scorecard card;
  for (const ScoredRow& row : scored_rows(model, answers)) card.add(row);
  const std::int32_t positive = find_class(model.classes(), positive_of(model));
  const std::vector<double> shares = class_shares(answers);
  Json json = {{"system", model.system().name()},
               {"classes", model.classes()},
               {"rows", answers.rows()},
               {"calibration_error", card.tally.calibration_error()},
               {"majority_error", 1 - std::ranges::max(shares)}};
  for (const MetricInfo& info : all_metrics())
    json[info.key] = card.score(info.metric, positive < 0 ? Positive() : Positive(positive));
  double entropy = 0;
  for (const double share : shares) entropy += share * log_loss_of(share);
  json["majority_log_loss"] = entropy;
  add_curves(json, card.tally, answers.classes);
  if (positive >= 0) {
    json["sought"] = {{"class", model.classes()[positive]}};
    json["sought"].update(class_curves(card.rankings.of(positive)));
  }
  return json;
}

/// Gives the members of a model that has no scores of its own those of their refits.
void score_members_by_refits(Json& described, std::span<const Refit> refits, const Dataset& data) {
  constexpr std::size_t most_degrees = 10'000'000;
  const std::size_t members = refits[0].model.members();
  const std::size_t most_rows =
      std::min(most_refit_answers, most_degrees / (members * refits[0].model.classes().size()));
  std::vector<double> degrees;
  std::vector<double> weights;
  const HeldOutAnswers answers = answers_of_refits(refits, data, most_rows, &degrees, &weights);
  const std::vector<FoldScores::Score> scores = member_scores(answers, degrees, members);
  weights = mean_weights(weights, members);
  for (std::size_t m = 0; m < members; ++m) {
    Json& member = described["team"][m];
    member.update({{"log_loss", scores[m].log_loss}, {"error", scores[m].error}});
    if (!weights.empty()) member["weight"] = weights[m];
  }
  described["members_rows"] = answers.rows();
}

std::size_t input_named(const Model& model, const std::string& name) {
  const std::vector<Schema::Input>& inputs = model.schema().inputs;
  return std::ranges::find(inputs, name, &Schema::Input::name) - inputs.begin();
}

/// Adds `importances` and `dependence`, and returns the columns with the most important first.
std::vector<std::string> add_column_effects(Json& json, std::span<const Refit> refits,
                                            const Dataset& data) {
  constexpr std::size_t most_charts = 6;
  const std::vector<ColumnImportance> columns = held_out_importances(refits, data);
  json["importances"] = importances_json(columns);
  json["dependence"] = Json::array();
  std::vector<std::string> names;
  for (const ColumnImportance& column : columns) {
    names.push_back(column.column);
    if (json["dependence"].size() == most_charts || !(column.importance > column.reach)) continue;
    Json curve = partial_dependence(refits, data, input_named(refits[0].model, column.column));
    if (!curve.is_null()) json["dependence"].push_back(std::move(curve));
  }
  return names;
}

/// The report has its use without the refits, so their failure only says why parts are `left_out`.
std::vector<Refit> try_refits(Json& json, const Model& model, const WeightedRows& rows) try {
  std::vector<Refit> refits = refits_of(model, rows);
  if (refits.empty()) json["left_out"] = "the table has too few rows, groups or times for folds";
  return refits;
} catch (const BadInput& problem) {
  json["left_out"] =
      fmt::format("the system cannot be fitted on a part of the table ({})", problem.what());
  return {};
}

void require_training_table(const Model& model, const Dataset& data) {
  const HeldOutAnswers* kept = fold_scores_of(model).answers.get();
  bool is_same = std::ranges::all_of(model.schema().inputs, [&](const Schema::Input& input) {
    return std::ranges::count(data.columns, input.name, &Column::name) > 0;
  });
  for (const std::string& label : data.classes) is_same = is_same && model.find_class(label) >= 0;
  for (std::size_t r = 0; is_same && kept != nullptr && r < kept->numbers.size(); ++r) {
    is_same = kept->numbers[r] < data.rows() &&
              model.find_class(data.classes[data.labels[kept->numbers[r]]]) == kept->labels[r];
  }
  if (!is_same) fail<WrongCall>("{}: is not the table that the model was fitted on", data.source);
}

void add_own_scores(Json& json, const Model& model) {
  const FoldScores& own = fold_scores_of(model);
  if (!own.answers || own.answers->rows() == 0 || model.steps() > 0) return;
  Json scores = scores_json(model, *own.answers);
  // The fit's error allows for a threshold that was tuned on these same rows.
  scores.update({{"source", "folds"},
                 {"error", own.system.error},
                 {"error_interval", wilson_interval(own.system.error, own.effective_rows)}});
  json["results"].push_back(std::move(scores));
}

void add_findings(Json& json, const Model& model, const Dataset& data, bool has_plain_columns) {
  constexpr std::size_t most_shown_columns = 3;
  const ClassesOfInterest of_interest(data, model.classes(), positive_of(model));
  json["data"][0].update({{"name", data.source},
                          {"hash", hash_of(data)},
                          {"rows", data.rows()},
                          {"has_rare_class", !of_interest.rare.empty()}});
  add_own_scores(json, model);
  const HeldOutAnswers* own =
      json["results"].empty() ? nullptr : fold_scores_of(model).answers.get();
  const bool has_own_rows = own != nullptr && !own->numbers.empty();

  const std::vector<Schema::Input>& inputs = model.schema().inputs;
  const bool is_one_text = inputs.size() == 1 && has_words(model, 0);
  const bool tries_columns = has_plain_columns && !is_one_text && !inputs.empty();
  if (!tries_columns) {
    json["columns_left_out"] =
        has_plain_columns ? "the model reads no columns that could be told apart"
                          : "a member answers outside Moot, and would not follow a changed cell";
  }
  const WeightedRows rows = WeightedRows::of(data);
  const std::vector<Refit> refits =
      tries_columns || !has_own_rows ? try_refits(json, model, rows) : std::vector<Refit>();
  json["refits"] = refits.size();
  if (refits.empty() && !has_own_rows) return;

  const HeldOutAnswers answers =
      has_own_rows ? *own : answers_of_refits(refits, data, most_refit_answers);
  if (own == nullptr) {
    Json& scores = json["results"].emplace_back(scores_json(model, answers));
    scores["source"] = "refits";
    scores["error"] = system_score(answers, model, true).error;
    scores["error_interval"] = wilson_interval(scores["error"], effective_rows(answers, rows.rule));
  }
  if (fold_scores_of(model).members.empty()) score_members_by_refits(json["model"], refits, data);

  std::vector<std::string> shown;
  if (tries_columns && !refits.empty()) shown = add_column_effects(json, refits, data);
  if (is_one_text) shown.push_back(inputs[0].name);
  std::erase_if(shown, [](const std::string& name) { return name.ends_with(":sparse"); });
  shown.resize(std::min(shown.size(), most_shown_columns));
  if (tries_columns) json["segments"] = weak_segments(model, rows, answers);
  json["suspects"] = suspect_labels(data, model.classes(), answers, shown);
}

}  // namespace

std::string model_report(const Model& model, const ModelReportOptions& options) {
  Json json = run_record("fit", team_of(model).seed, {{model.system()}, {model.system().name()}});
  json["model"] = Json::parse(describe(model).json);
  json["data"].push_back({{"name", "the table"}, {"repeats", 1}});
  json["results"] = Json::array();
  if (model.steps() > 0) {
    json["left_out"] = "the model has gone on learning since its fit";
  } else if (options.training == nullptr || options.training->rows() == 0) {
    json["left_out"] = "the rows that the model was fitted on are not at hand";
    add_own_scores(json, model);
  } else {
    require_training_table(model, *options.training);
    // The fit has already warned of whatever is odd about this table.
    const CallScope quiet = without_warnings();
    add_findings(json, model, *options.training, options.has_plain_columns);
  }
  return dump_json(json);
}

}  // namespace moot
