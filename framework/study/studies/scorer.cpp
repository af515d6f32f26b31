#include "study/studies/scorer.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/labels.hpp"
#include "data/positive.hpp"
#include "data/row_weights.hpp"

namespace moot {

std::vector<double> test_weights(const Dataset& data, const RowNumbers& rows) {
  if (data.weights.empty()) return {};
  if (data.weights.size() != data.rows())
    fail<WrongCall>("{}: has {} weights, for {} rows", data.source, data.weights.size(),
                    data.rows());
  std::vector<double> all = data.weights;
  check_row_weights(all, data.source);
  scale_row_weights(all, data.source);
  std::vector<double> weights = picked(all, rows);
  if (std::ranges::max(weights) == 0)
    fail("{}: all rows of a fold have the weight 0; lower {}", data.source, option("folds"));
  return weights;
}

std::vector<ScoredRow> scored_rows(const Model& model, const HeldOutAnswers& answers) {
  DecisionRule rule = model.decision();
  rule.reject_below = 0;
  double mean_weight = 0;
  for (std::size_t r = 0; r < answers.rows(); ++r)
    mean_weight += answers.weight(r) / answers.rows();
  std::vector<ScoredRow> rows(answers.rows());
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const auto label = static_cast<std::size_t>(answers.labels[r]);
    const std::optional<std::size_t> answer = rule.decide(answers.row(r));
    rows[r] = {answers.row(r), label, answer, rule.cost(label, answer),
               answers.weights.empty() ? 1 : answers.weights[r] / mean_weight};
  }
  return rows;
}

Scorer::Scorer(const Model& model, const Dataset& test, const RowNumbers& rows,
               const std::string& positive, const std::string& loss)
    : classes_(model.classes()), rule_(model.decision()), costs_(rule_) {
  if (rows.empty()) fail("{}: has no labelled rows", test.source);
  weights_ = test_weights(test, rows);
  if (!loss.empty()) costs_.loss = read_loss_matrix(loss, classes_);
  if (rule_.loss.empty()) rule_.loss = costs_.loss;
  std::vector<std::int32_t> place;
  for (const std::string& label : spelled_as(model.classes(), test.classes)) {
    const auto found = std::ranges::find(classes_, label);
    place.push_back(static_cast<std::int32_t>(found - classes_.begin()));
    if (found != classes_.end()) continue;
    if (!costs_.loss.empty())
      fail("{}: the loss matrix has no losses for its class {}", test.source, shown(label));
    classes_.push_back(label);
  }
  for (const std::uint32_t row : rows) labels_.push_back(place.at(test.labels[row]));
  if (!positive.empty()) positive_ = positive_class(classes_, positive, {}, test.source);
}

ScoredRow Scorer::judge(std::span<const double> probabilities, std::size_t row) const {
  const auto label = static_cast<std::size_t>(labels_[row]);
  const std::optional<std::size_t> answer = rule_.decide(probabilities);
  return {probabilities, label, answer, costs_.cost(label, answer),
          weights_.empty() ? 1 : weights_[row]};
}

std::vector<ScoredRow> Scorer::judge(std::span<const double> probabilities) const {
  const std::size_t width = probabilities.size() / labels_.size();
  std::vector<ScoredRow> rows;
  rows.reserve(labels_.size());
  for (std::size_t r = 0; r < labels_.size(); ++r)
    rows.push_back(judge(probabilities.subspan(r * width, width), r));
  return rows;
}

ClassesOfInterest::ClassesOfInterest(const Dataset& data, const std::vector<std::string>& classes,
                                     const std::string& named) {
  constexpr double rare_part_of_equal_share = 0.4;
  std::vector<double> rows = rows_by_class(data, classes);
  const Positive found = positive_class(classes, named, rows, data.source);
  if (found) positive = classes[*found];
  const double present = rows.size() - std::ranges::count(rows, 0.0);
  std::ranges::replace(rows, 0.0, HUGE_VAL);
  const std::size_t k = found.value_or(std::ranges::min_element(rows) - rows.begin());
  if (rows[k] < rare_part_of_equal_share * data.rows() / present) rare = classes[k];
}

}  // namespace moot
