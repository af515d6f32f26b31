#include "system/model/held_out.hpp"

#include <set>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "core/statistics/losses.hpp"
#include "data/sampling.hpp"
#include "system/combine/cross_fitting.hpp"
#include "system/decisions/threshold.hpp"
#include "system/model/model_fit.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

constexpr std::size_t outer_folds = 5;
constexpr std::size_t most_rows_of_small_table = 1000;

/// degrees_of(r) gives the probabilities of a row, or zeros for no answer.
template <class DegreesOf>
FoldScores::Score score_of(const HeldOutAnswers& rows, const DegreesOf& degrees_of) {
  double total = 0;
  FoldScores::Score sums{0, 0};
  for (std::size_t r = 0; r < rows.rows(); ++r) {
    const double* degrees = degrees_of(r);
    const double* likeliest = std::max_element(degrees, degrees + rows.classes);
    if (*likeliest == 0) continue;
    total += rows.weight(r);
    sums.log_loss += rows.weight(r) * log_loss_of(degrees[rows.labels[r]]);
    sums.error += likeliest - degrees != rows.labels[r] ? rows.weight(r) : 0;
  }
  return total > 0 ? FoldScores::Score{sums.log_loss / total, sums.error / total}
                   : FoldScores::Score();
}

/// The places among `rows` of the validation rows that are, or are not, of known groups.
RowNumbers places_where(const Validation& validation, const RowNumbers& rows, bool is_known) {
  RowNumbers places = first_rows(rows.size());
  std::erase_if(places, [&](std::uint32_t i) {
    return (!validation.is_known.empty() && validation.is_known[rows[i]]) != is_known;
  });
  return places;
}

/// The members' weights on some validation rows, as rows x members.
std::vector<double> weights_on(const Validation& validation, const Combiner& combiner) {
  const RowNumbers rows = spread_rows(validation.rows(), 1000);
  const Validation sample = validation.part(rows);
  std::vector<double> answers(rows.size() * combiner.team().classes.size());
  std::vector<double> weights(sample.votes.size());
  LiveBlock live;
  live.open(combiner, {rows.size(), sample.features.data(), sample.votes.data(),
                       sample.degrees.data(), nullptr, rows.data()});
  combiner.combine(live, answers.data(), weights.data());
  return weights;
}

}  // namespace

FoldScores::Score system_score(const HeldOutAnswers& answers, const Model& model, bool retunes) {
  FoldScores::Score score = score_of(answers, [&](std::size_t r) { return answers.row(r).data(); });
  DecisionRule rule = model.decision();
  rule.reject_below = 0;
  if (!rule.changes_answers() || answers.rows() == 0) return score;
  std::vector<std::uint32_t> parts = first_rows(answers.rows());
  for (std::uint32_t& part : parts) part %= outer_folds;
  double total = 0;
  double errors = 0;
  for (std::uint32_t part = 0; part < outer_folds; ++part) {
    const RowNumbers rest = rows_outside(parts, part);
    if (retunes && rule.thresholded && !rest.empty()) {
      const HeldOutAnswers others{answers.classes,
                                  picked_rows(answers.probabilities, answers.classes, rest),
                                  picked(answers.labels, rest), picked(answers.weights, rest)};
      const Metric metric = model.system().spec().decision.maximise.value_or(Metric::error);
      rule.threshold = best_threshold(others, rule, metric);
    }
    for (const std::uint32_t r : rows_in(parts, part)) {
      total += answers.weight(r);
      if (rule.decide(answers.row(r)) != static_cast<std::size_t>(answers.labels[r]))
        errors += answers.weight(r);
    }
  }
  score.error = errors / total;
  return score;
}

Folds scoring_folds(const WeightedRows& rows, std::uint64_t seed) {
  return Folds::of(rows.rule, strata_for_scoring(rows.labels()), outer_folds,
                   Random(seed, Draw::scoring));
}

bool is_small_table(std::size_t rows) { return rows <= most_rows_of_small_table; }

double effective_rows(const HeldOutAnswers& answers, const SplitRule& rule) {
  double sum = 0;
  double squares = 0;
  for (std::size_t r = 0; r < answers.rows(); ++r) {
    sum += answers.weight(r);
    squares += answers.weight(r) * answers.weight(r);
  }
  const double rows = squares > 0 ? sum * sum / squares : 0;
  const std::set groups(rule.groups.begin(), rule.groups.end());
  return groups.empty() ? rows : std::min<double>(rows, groups.size());
}

std::vector<FoldScores::Score> member_scores(const HeldOutAnswers& rows,
                                             std::span<const double> degrees, std::size_t members) {
  std::vector<FoldScores::Score> scores(members);
  for (std::size_t m = 0; m < members; ++m) {
    scores[m] =
        score_of(rows, [&](std::size_t r) { return &degrees[(r * members + m) * rows.classes]; });
  }
  return scores;
}

std::vector<double> mean_weights(std::span<const double> weights, std::size_t members) {
  if (std::ranges::count(weights, 0.0) == std::ssize(weights)) return {};
  const std::size_t rows = weights.size() / members;
  std::vector<double> means(members);
  for (std::size_t i = 0; i < weights.size(); ++i) means[i % members] += weights[i] / rows;
  return means;
}

double HeldOut::cost_factor(const SystemSpec& system, std::size_t rows) {
  const DecisionSpec& decision = system.decision;
  const bool has_folds =
      system.needs_validation() && system.validation.kind == ValidationRule::Kind::folds;
  const bool refits = has_folds ? is_small_table(rows)
                                : decision.maximise || decision.calibrates || decision.coverage > 0;
  return refits ? 1 + outer_folds : 1;
}

bool HeldOut::can_answer() const {
  return validation_.has_folds() ||
         model_.system().spec().validation.kind != ValidationRule::Kind::folds;
}

bool HeldOut::refits_whole_system() const {
  const bool has_split_groups = validation_.rule.groups.empty() && !rows_.rule.groups.empty();
  return !validation_.has_folds() || searched_ != nullptr || has_split_groups ||
         (is_small_table(rows_.size()) && !in_haste_);
}

const HeldOutAnswers& HeldOut::answers() {
  if (!new_rows_) refits_whole_system() ? cross_validate() : cross_fit();
  return *new_rows_;
}

void HeldOut::cross_fit() {
  const std::size_t classes = model_.classes().size();
  const CrossFittedAnswers all = cross_fitted_answers(combiner_of(model_), validation_);
  // A validation does not say which rows it has, unless it has all of them.
  const RowNumbers none;
  const RowNumbers& numbers = validation_.rows() == rows_.size() ? rows_.numbers : none;
  const auto answers_where = [&](bool is_known) {
    const RowNumbers places = places_where(validation_, all.rows, is_known);
    const RowNumbers rows = picked(all.rows, places);
    return HeldOutAnswers{classes, picked_rows(all.probabilities, classes, places),
                          picked(validation_.labels, rows), picked(validation_.score_weights, rows),
                          picked(numbers, rows)};
  };
  if (!new_rows_) new_rows_ = answers_where(false);
  known_rows_ = answers_where(true);
}

void HeldOut::cross_validate() {
  const Dataset& data = *rows_.data;
  const std::size_t classes = model_.classes().size();
  std::vector<std::int32_t> labels = rows_.labels();
  for (std::int32_t& label : labels) label = model_.find_class(data.classes[label]);
  const Folds folds = scoring_folds(rows_, settings_.seed);
  if (folds.empty()) {
    fail("{}: decision: is learnt by cross-validation, for which {} has too few rows or groups",
         model_.system().spec().source, data.source);
  }
  FitSettings settings = settings_;
  settings.classes = model_.classes();
  settings.classes_are = FitSettings::Classes::complete;
  // A search may give each fold another team.
  const std::size_t degree_cells =
      validation_.has_folds() && searched_ == nullptr ? model_.members() * classes : 0;
  std::vector<double> probabilities(rows_.size() * classes);
  std::vector<double> degrees(rows_.size() * degree_cells);
  const CallScope quiet = without_warnings();
  parallel_for(folds.size(), [&](std::size_t f) {
    const Fold fold = folds.at(f);
    const Model copy = fit_plain_model(searched_ != nullptr ? *searched_ : model_.system(),
                                       rows_.part(fold.training), settings);
    std::vector<double> own(fold.test.size() * classes);
    std::vector<double> own_degrees(fold.test.size() * degree_cells);
    copy.predict(
        BoundRows(data, copy.schema(), picked(rows_.numbers, fold.test)).rows(),
        {.probabilities = own.data(), .degrees = degree_cells > 0 ? own_degrees.data() : nullptr});
    put_rows(own.data(), classes, fold.test, probabilities);
    put_rows(own_degrees.data(), degree_cells, fold.test, degrees);
  });
  const RowNumbers tested = folds.tested_rows();
  new_rows_ = {classes, picked_rows(probabilities, classes, tested), picked(labels, tested),
               picked(rows_.weights, tested), picked(rows_.numbers, tested)};
  member_degrees_ = picked_rows(degrees, degree_cells, tested);
}

FoldScores HeldOut::scores() {
  const HeldOutAnswers& system = answers();
  const std::size_t members = model_.members();
  const std::size_t classes = system.classes;
  FoldScores scores{.system = system_score(system, model_, true),
                    .effective_rows = effective_rows(system, rows_.rule),
                    .weights = mean_weights(weights_on(validation_, combiner_of(model_)), members),
                    .answers = std::make_shared<HeldOutAnswers>(system)};
  const RowNumbers new_rows = places_where(validation_, first_rows(validation_.rows()), false);
  const HeldOutAnswers validated{classes,
                                 {},
                                 picked(validation_.labels, new_rows),
                                 picked(validation_.score_weights, new_rows)};
  if (!member_degrees_.empty()) scores.members = member_scores(system, member_degrees_, members);
  for (std::size_t m = 0; m < members && member_degrees_.empty(); ++m) {
    scores.members.push_back(score_of(
        validated, [&](std::size_t r) { return validation_.degrees[new_rows[r] * members + m]; }));
  }
  if (new_rows.size() < validation_.rows()) {
    if (!known_rows_) cross_fit();
    scores.known_groups = system_score(*known_rows_, model_, false);
  }
  return scores;
}

}  // namespace moot
