#include "model/decision_state.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "data/labels.hpp"
#include "data/positive.hpp"
#include "data/row_weights.hpp"
#include "data/sampling.hpp"
#include "decisions/loss_matrix.hpp"
#include "decisions/threshold.hpp"
#include "model/model_state.hpp"

namespace moot {
namespace {

void tune_threshold(DecisionRule& rule, const Model& model, std::size_t positive,
                    const HeldOutAnswers& answers) {
  const SystemSpec& system = model.system().spec();
  std::array<double, 2> weights{};
  for (std::size_t r = 0; r < answers.rows(); ++r)
    weights[static_cast<std::size_t>(answers.labels[r]) == positive ? 1 : 0] += answers.weight(r);
  if (std::ranges::min(weights) == 0) {
    return warn(fmt::format(
        "{}: decision.maximise: sets no threshold, since {} training rows are of the class {}",
        system.source, weights[1] == 0 ? "no" : "all", shown(model.classes()[positive])));
  }
  rule.thresholded = positive;
  rule.threshold = best_threshold(answers, rule, system.decision.maximise.value_or(Metric::error));
}

}  // namespace

void DecisionState::state(Archive& archive, std::size_t classes) {
  std::uint64_t thresholded = rule.thresholded.value_or(classes);
  archive(rule.reject_below, rule.loss, thresholded, rule.threshold, rule.set_thresholds,
          calibration, positive);
  archive.require(rule.loss.empty() || rule.loss.size() == classes * classes);
  if (archive.loading() && thresholded < classes) rule.thresholded = thresholded;
}

bool HeldOut::is_validation() const {
  return std::ranges::adjacent_find(validation_.folds, std::not_equal_to()) !=
         validation_.folds.end();
}

const HeldOutAnswers& HeldOut::answers() {
  if (answers_) return *answers_;
  if (!is_validation()) return answers_.emplace(cross_validate());
  return answers_.emplace(HeldOutAnswers{model_.classes().size(),
                                         model_.state().combiner.cross_fitted_answers(validation_),
                                         validation_.labels, validation_.row_weights});
}

HeldOutAnswers HeldOut::cross_validate() const {
  constexpr std::size_t folds = 5;
  const Dataset& data = job_.data;
  const std::vector<std::string>& classes = model_.classes();
  HeldOutAnswers held{classes.size(), std::vector<double>(job_.rows.size() * classes.size()),
                      picked(data.labels, job_.rows), picked(data.weights, job_.rows)};
  for (std::int32_t& label : held.labels) label = model_.find_class(data.classes[label]);
  const std::vector<std::uint32_t> fold_of_row =
      held.labels.empty() ? std::vector<std::uint32_t>()
                          : assign_folds(held.labels, picked(data.groups, job_.rows), folds,
                                         Random(job_.seed, Draw::split));
  if (std::ranges::adjacent_find(fold_of_row, std::not_equal_to()) == fold_of_row.end()) {
    fail("{}: decision: is learnt by cross-validation, for which {} has too few rows or groups",
         model_.system().spec().source, data.source);
  }
  // Whatever these fits have to warn of, that of the model has said.
  const CallScope quiet({.on_warning = [](const std::string& /*message*/) {}});
  parallel_for(folds, [&](std::size_t fold) {
    const RowNumbers own = rows_in(fold_of_row, fold);
    if (own.empty()) return;
    const RowNumbers training = picked(job_.rows, rows_outside(fold_of_row, fold));
    const Model copy = fit_model(model_.system(), {data, training, job_.seed, classes, job_.hidden,
                                                   model_.system().spec().needs_validation()});
    const std::vector<double> answers =
        copy.predict(BoundRows(data, copy.schema(), picked(job_.rows, own)).rows());
    for (std::size_t r = 0; r < own.size(); ++r) {
      std::copy_n(&answers[r * classes.size()], classes.size(),
                  &held.probabilities[own[r] * classes.size()]);
    }
  });
  return held;
}

DecisionState fit_decision(const Model& model, const Dataset& data, HeldOut& held_out,
                           DecisionUse use, const std::string& loss) {
  const SystemSpec& system = model.system().spec();
  const DecisionSpec& asked = system.decision;
  const std::vector<std::string>& classes = model.classes();
  DecisionState made{{asked.reject_below, loss_matrix_of(system, classes)}};
  if (made.rule.loss.empty() && !loss.empty()) made.rule.loss = read_loss_matrix(loss, classes);
  const std::string& named = data.positive.empty() ? asked.positive : data.positive;
  if (!named.empty() || asked.maximise) {
    const auto positive = positive_class(classes, named, rows_by_class(data, classes), data.source);
    if (!positive) {
      fail(
          "{}: decision.maximise: sets a threshold for one class, and {} has {}; name it, as in {}",
          system.source, data.source, classes.size(),
          option("set", "decision.positive=" + classes.back()));
    }
    made.positive = classes[*positive];
    if (asked.maximise) tune_threshold(made.rule, model, *positive, held_out.answers());
  }
  // A default system must not fail for the sake of sets that no one may ask for.
  const bool prepares =
      asked.calibrates && use == DecisionUse::kept &&
      (held_out.is_validation() || system.validation.kind != ValidationRule::Kind::folds);
  if (asked.coverage > 0 || prepares) made.calibration = SetCalibration(held_out.answers());
  if (asked.coverage > 0)
    made.rule.set_thresholds = made.calibration.thresholds(asked.coverage, asked.by_class, classes);
  return made;
}

const DecisionRule& Model::decision() const { return state_->decision.rule; }

DecisionRule Model::decision(const DecisionOptions& options) const {
  const auto& [saved, calibration, positive] = state_->decision;
  const SystemSpec& spec = system().spec();
  DecisionRule rule = saved;
  rule.reject_below = options.reject_below.value_or(saved.reject_below);
  if (!options.loss.empty()) {
    rule.loss = options.loss;
    rule.thresholded.reset();
  }
  if (!options.coverage && !options.by_class) return rule;
  const double coverage = options.coverage.value_or(spec.decision.coverage);
  if (!(coverage > 0 && coverage < 1))
    fail<WrongCall>("sets need {} above 0 and below 1", option("coverage"));
  if (calibration.empty()) {
    fail("{}: was fitted without decision.coverage, so it cannot give sets; fit it again with {}",
         spec.source, option("set", fmt::format("decision.coverage={}", coverage)));
  }
  rule.set_thresholds =
      calibration.thresholds(coverage, options.by_class || spec.decision.by_class, classes());
  return rule;
}

}  // namespace moot
