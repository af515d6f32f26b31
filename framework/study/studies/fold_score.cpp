#include "study/studies/fold_score.hpp"

#include "core/statistics/jackknife.hpp"
#include "data/labels.hpp"
#include "live/stream/stream_score.hpp"
#include "moot/sdk/matrix.hpp"
#include "system/model/common_terms.hpp"
#include "system/predictions/prediction_table.hpp"
#include "system/predictions/row_copy.hpp"

namespace moot {
namespace {

const std::string& commonest_class(const WeightedRows& rows) {
  const Dataset& data = *rows.data;
  std::vector<double> counts(data.classes.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    counts[data.labels[rows.numbers[i]]] += rows.weights.empty() ? 1 : rows.weights[i];
  return data.classes[argmax(counts)];
}

void count_set(FoldScore& score, const DecisionRule& rule, const ScoredRow& row) {
  for (std::size_t k = 0; k < row.probabilities.size(); ++k) {
    if (!rule.in_set(k, row.probabilities[k])) continue;
    score.set_sizes += row.weight;
    score.covered += k == row.label ? row.weight : 0;
  }
}

std::map<std::string, double> defined_metrics(Scorecard& card, Positive positive) {
  std::map<std::string, double> metrics;
  for (const MetricInfo& info : all_metrics()) {
    const double value = card.score(info.metric, positive);
    if (!std::isnan(value)) metrics[info.key] = value;
  }
  return metrics;
}

FoldAnswers answers_of(const Scorer& scorer, std::vector<double> probabilities) {
  FoldAnswers kept{scorer.labels()};
  for (const ScoredRow& row : scorer.judge(probabilities)) {
    kept.answers.push_back(row.answer ? static_cast<std::int32_t>(*row.answer) : -1);
    if (scorer.rule().gives_sets())
      kept.sets.push_back(set_text(scorer.rule(), row.probabilities, scorer.classes()));
  }
  kept.probabilities = std::move(probabilities);
  return kept;
}

}  // namespace

const MetricInfo& chosen_metric(const Judging& judging) {
  if (!judging.metric.empty()) return metric_named(judging.metric);
  return info_of(judging.loss.empty() ? Metric::error : Metric::cost);
}

SplitScorer::SplitScorer(const Split& split, const Dataset& tested, std::size_t systems,
                         ClassesOfInterest of_interest, const Judging& judging, Extras extras)
    : split_(split),
      judging_(judging),
      extras_(extras),
      scores_{split.training.size(), std::vector<FoldScore>(systems), std::move(of_interest)},
      hits_(systems) {
  for (const std::string& column : judging.by)
    segments_.emplace_back(column, judging, tested, *split.test_data, split.test);
  if (wants_contrast(judging, systems) && extras.contrast_rows > 0)
    contrasted_ = some_rows(split.test.size(), extras.contrast_rows, split.seed);
}

void SplitScorer::add(const FittedSystem& fitted) {
  const Model& model = fitted.model;
  const Scorer scorer(model, *split_.test_data, split_.test, scores_.of_interest.positive,
                      judging_.loss);
  FoldScore& score = scores_.systems[fitted.index];
  score.fit_seconds = fitted.fit_seconds;
  score.classes = scorer.classes();
  score.tuned = model.system().spec().tune;
  if (scorer.rule().thresholded) score.threshold = scorer.rule().threshold;
  const Json named = members_record(model);
  named["members"].get_to(score.member_names);
  score.member_labels = named.value("labels", score.member_labels);

  // The error has tests of its own for one split.
  const Metric metric = chosen_metric(judging_).metric;
  const bool jackknifes = extras_.is_only_split && metric != Metric::error;
  std::vector<double> probabilities;
  tally(fitted, scorer,
        jackknifes || judging_.predictions || !segments_.empty() ? &probabilities : nullptr);
  if (!segments_.empty()) add_segments(score, scorer, probabilities);
  if (!contrasted_.empty() && extras_.knows_training && fitted.index == 0)
    scores_.traits = traits_of(fitted, split_, contrasted_);
  if (judging_.explains && extras_.trust_map) score.trust = map_trust(fitted, split_.seed);
  if (jackknifes) {
    const Jackknife jackknife(scorer.judge(probabilities), metric, scorer.positive());
    if (!std::isnan(jackknife_reach(jackknife.replicates())))
      score.jackknife_replicates = jackknife.replicates();
  }
  if (judging_.predictions) score.answers = answers_of(scorer, std::move(probabilities));
  if (extras_.boundaries)
    score.boundaries = map_boundaries(model, fitted.test_rows, scorer.labels());
  if (judging_.importances && extras_.importance_rows > 0) add_importances(fitted);
}

void SplitScorer::tally(const FittedSystem& fitted, const Scorer& scorer,
                        std::vector<double>* all_probabilities) {
  constexpr std::size_t batch = 16384;
  constexpr std::size_t charted_steps = 1000;
  FoldScore& score = scores_.systems[fitted.index];
  const std::size_t rows = fitted.test_rows.count;
  const std::size_t classes = fitted.model.classes().size();
  const std::size_t members = fitted.model.members();
  const std::int32_t commonest = find_class(scorer.classes(), commonest_class(split_.training));
  if (scorer.rule().gives_sets()) score.covered = score.set_sizes = 0;
  Scorecard card;
  std::vector<double> probabilities(std::min(batch, rows) * classes);
  std::vector<std::int32_t> votes(std::min(batch, rows) * members);
  for (std::size_t first = 0; first < rows; first += batch) {
    const std::size_t count = std::min(batch, rows - first);
    score.predict_seconds += fitted.predict(
        first, count, {.probabilities = probabilities.data(), .votes = votes.data()});
    for (std::size_t r = 0; r < count; ++r) {
      const ScoredRow row = scorer.judge({&probabilities[r * classes], classes}, first + r);
      const std::int32_t label = scorer.labels()[first + r];
      card.add(row);
      if (row.weight > 0) hits_[fitted.index].push_back(row.answer == row.label);
      score.team.add({&votes[r * members], members}, classes, label, row.answer == row.label,
                     row.weight);
      if (std::ranges::binary_search(contrasted_, first + r))
        score.outcomes.add({&votes[r * members], members}, row.answer == row.label);
      score.majority_errors += label != commonest ? row.weight : 0;
      score.majority_cost += row.weight * scorer.cost(row.label, commonest);
      if (scorer.rule().gives_sets()) count_set(score, scorer.rule(), row);
    }
    if (all_probabilities != nullptr)
      std::copy_n(probabilities.begin(), count * classes, std::back_inserter(*all_probabilities));
  }
  score.predictions = card.tally;
  score.metrics = defined_metrics(card, scorer.positive());
  if (const std::int32_t k = find_class(scorer.classes(), scores_.of_interest.charted()); k >= 0) {
    Ranking thinned = card.rankings.of(k);
    thinned.consolidate(charted_steps);
    score.ranking = thinned.steps();
  }
}

void SplitScorer::add_segments(FoldScore& score, const Scorer& scorer,
                               std::span<const double> probabilities) const {
  const std::vector<ScoredRow> rows = scorer.judge(probabilities);
  for (const Segments& segments : segments_) {
    std::vector<Scorecard> cards(segments.values.size());
    for (std::size_t r = 0; r < rows.size(); ++r) cards[segments.of_row[r]].add(rows[r]);
    for (std::size_t v = 0; v < cards.size(); ++v) {
      score.segments.push_back({segments.column, segments.values[v], cards[v].tally});
      if (cards[v].tally.weight > 0)
        score.segments.back().metrics = defined_metrics(cards[v], scorer.positive());
    }
  }
}

/// By log loss, which a few hundred rows already tell, whatever the metric.
void SplitScorer::add_importances(const FittedSystem& fitted) {
  constexpr std::size_t most_columns = 200;
  const Model& model = fitted.model;
  if (model.schema().inputs.size() > most_columns || split_.test.size() < 2) return;
  const RowNumbers drawn =
      some_rows(split_.test.size(), std::max<std::size_t>(extras_.importance_rows, 2), split_.seed);
  const Scorer scorer(model, *split_.test_data, picked(split_.test, drawn), "", "");
  std::vector<ColumnImportance> columns =
      permute_columns(model, RowCopy(model.schema(), fitted.test_rows, drawn).rows(), scorer,
                      Metric::log_loss, 1, split_.seed, false)
          .columns;
  std::erase_if(columns, [](const ColumnImportance& column) { return std::isnan(column.reach); });
  scores_.systems[fitted.index].importances = std::move(columns);
}

SplitScore SplitScorer::finish() && {
  for (std::size_t s = 0; s < hits_.size(); ++s) {
    for (const std::vector<bool>& other : hits_) {
      std::size_t& lost = scores_.systems[s].lost_to.emplace_back();
      for (std::size_t r = 0; r < other.size(); ++r) lost += other[r] && !hits_[s][r] ? 1 : 0;
    }
  }
  if (judging_.predictions) {
    scores_.name = split_.name;
    for (const std::uint32_t row : split_.test)
      scores_.rows.push_back(number_in_file(*split_.test_data, row));
  }
  return std::move(scores_);
}

ClassesOfInterest classes_of_interest(std::span<const System> systems,
                                      const Experiment& experiment) {
  const Judging& judging = experiment.protocol.judging;
  if (judging.metric == "cost" && judging.loss.empty()) require_common_loss(systems);
  std::vector<std::string> named;
  for (const System& system : systems) named.push_back(system.spec().decision.positive);
  const Dataset& data = *experiment.data;
  const Dataset& tested = tested_table(data, experiment.protocol);
  for (const std::string& column : judging.by) (void)Segments(column, judging, tested, tested, {});
  return {data, data.classes, common_positive(data.positive, named)};
}

SplitScore score_fold(std::span<const System> systems, const Experiment& experiment,
                      std::size_t number, const Split& split) {
  const Dataset& data = *experiment.data;
  const Protocol& protocol = experiment.protocol;
  const std::size_t folds = folds_of(data, protocol);
  const bool is_only_split = folds == 1 && (protocol.holdout == 0 || protocol.repeats == 1);
  SplitScorer scorer(split, tested_table(data, protocol), systems.size(),
                     classes_of_interest(systems, experiment), protocol.judging,
                     {is_only_split && number == 0, number == 0,
                      number < folds ? 1 + SplitScorer::importance_rows / folds : 0,
                      number < folds ? 1 + SplitScorer::contrast_rows / folds : 0, number == 0});
  fit_systems(
      systems, data, split, [&](const FittedSystem& fitted) { scorer.add(fitted); },
      protocol.judging.loss);
  return std::move(scorer).finish();
}

}  // namespace moot
