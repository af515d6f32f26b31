#include "moot/host/evaluate.hpp"

#include "core/base/fail.hpp"
#include "data/data_hash.hpp"
#include "study/studies/comparison.hpp"
#include "study/studies/result_json.hpp"
#include "system/model/common_terms.hpp"
#include "system/predictions/row_copy.hpp"

namespace moot {
namespace {

void check_rows(const ModelOnRows& given, const Dataset& truth) {
  if (given.model == nullptr) fail<WrongCall>("{}: has no model", given.name);
  if (given.rows.count != truth.rows()) {
    fail<WrongCall>("{}: is given {} rows, for {} labels", given.name, given.rows.count,
                    truth.rows());
  }
  given.model->warn_of_inputs(given.rows, truth.source);
}

std::vector<const Model*> models_of(std::span<const ModelOnRows> given) {
  std::vector<const Model*> models(given.size());
  std::ranges::transform(given, models.begin(), &ModelOnRows::model);
  return models;
}

ClassesOfInterest classes_of_interest(std::span<const ModelOnRows> models, const Dataset& truth) {
  return {truth, models[0].model->classes(), common_positive(truth.positive, models_of(models))};
}

NamedSystems systems_of(std::span<const ModelOnRows> models) {
  NamedSystems named;
  for (const ModelOnRows& given : models) {
    named.systems.push_back(given.model->system());
    named.names.push_back(given.name);
  }
  return named;
}

}  // namespace

std::string evaluate(std::span<const ModelOnRows> models, const Dataset& truth,
                     const Judging& judging) {
  if (models.empty()) fail<WrongCall>("an evaluation needs at least one model");
  for (const ModelOnRows& given : models) check_rows(given, truth);
  const NamedSystems named = systems_of(models);
  check_judging(judging, named.names);
  if (judging.metric == "cost" && judging.loss.empty()) require_common_loss(models_of(models));
  const Protocol protocol{.test = &truth, .judging = judging};
  const RowNumbers rows = first_rows(truth.rows());
  const Split split{WeightedRows::of(truth, {}), &truth, rows, 0};
  SplitScorer scorer(split, truth, models.size(), classes_of_interest(models, truth), judging,
                     {.is_only_split = true,
                      .importance_rows = SplitScorer::importance_rows,
                      .contrast_rows = SplitScorer::contrast_rows,
                      .trust_map = true,
                      .knows_training = false});
  for (std::size_t m = 0; m < models.size(); ++m)
    scorer.add({m, *models[m].model, 0, models[m].rows, {}, nullptr});
  Json record = experiment_record(truth, protocol, {});
  if (!truth.columns.empty()) record["hash"] = hash_of(truth);
  record["features"] = models[0].model->schema().inputs.size();
  return dump_json(
      comparison_json("evaluate", named, {{record, {std::move(scorer).finish()}}}, judging));
}

std::string permutation_importance(const ModelOnRows& given, const Dataset& truth,
                                   const ImportanceOptions& options) {
  check_rows(given, truth);
  if (options.repeats == 0 || options.rows < 2)
    fail<WrongCall>("importances need at least one repeat and two rows");
  const MetricInfo metric = options.metric.empty() && options.loss.empty()
                                ? info_of(Metric::log_loss)
                                : chosen_metric({options.metric, options.loss});
  const Model& model = *given.model;
  const RowNumbers drawn = some_rows(truth.rows(), options.rows, options.seed);
  const std::string positive = classes_of_interest({&given, 1}, truth).positive;
  const Scorer scorer(model, truth, drawn, positive, options.loss);
  const Importances found =
      permute_columns(model, RowCopy(model.schema(), given.rows, drawn).rows(), scorer,
                      metric.metric, options.repeats, options.seed, true);
  if (std::isnan(found.score)) {
    fail("{}: has no {}, for want of some class among {} rows{}", truth.source, metric.name,
         drawn.size(), drawn.size() < truth.rows() ? "; raise " + option("rows") : "");
  }
  Json json = run_record("importance", options.seed, systems_of({&given, 1}));
  json.update({{"data", truth.source},
               {"rows", drawn.size()},
               {"repeats", options.repeats},
               {"metric", metric.key},
               {"positive", positive.empty() ? Json() : Json(positive)},
               {"score", found.score},
               {"importances", importances_json(found.columns)}});
  return dump_json(json);
}

}  // namespace moot
