#include "system/model/decision_state.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/positive.hpp"
#include "system/decisions/loss_matrix.hpp"
#include "system/decisions/threshold.hpp"
#include "system/model/model_state.hpp"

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
  const bool prepares = asked.calibrates && use == DecisionUse::kept && held_out.can_answer();
  if (asked.coverage > 0 || prepares) made.calibration = SetCalibration(held_out.answers());
  if (asked.coverage > 0)
    made.rule.set_thresholds = made.calibration.thresholds(asked.coverage, asked.by_class, classes);
  return made;
}

const DecisionRule& Model::decision() const { return state_->decision.rule; }

DecisionRule Model::decision(const DecisionOptions& options) const {
  const auto& [saved, calibration, positive, rarer] = state_->decision;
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
  if (calibration.empty() && spec.decision.calibrates)
    fail("{}: cannot give sets, since it had too few rows, groups or times to fold", spec.source);
  if (calibration.empty()) {
    fail("{}: was fitted without decision.coverage, so it cannot give sets; fit it again with {}",
         spec.source, option("set", fmt::format("decision.coverage={}", coverage)));
  }
  rule.set_thresholds =
      calibration.thresholds(coverage, options.by_class || spec.decision.by_class, classes());
  return rule;
}

}  // namespace moot
