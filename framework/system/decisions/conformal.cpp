#include "system/decisions/conformal.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/rows.hpp"

namespace moot {

SetCalibration::SetCalibration(const HeldOutAnswers& answers) {
  const auto given = [&](std::uint32_t r) { return answers.row(r)[answers.labels[r]]; };
  RowNumbers order = first_rows(answers.rows());
  std::erase_if(order, [&](std::uint32_t r) { return answers.weight(r) == 0; });
  std::ranges::stable_sort(order, {}, given);
  for (const std::uint32_t r : order) probabilities_.push_back(given(r));
  labels_ = picked(answers.labels, order);
  weights_ = picked(answers.weights, order);
}

/// Among n rows of equal weight this is the k-th lowest, for k = floor((1 - coverage)(n + 1)).
double SetCalibration::threshold(double coverage, std::int32_t label) const {
  const auto weight_of = [&](std::size_t r) {
    return label >= 0 && labels_[r] != label ? 0 : weights_.empty() ? 1 : weights_[r];
  };
  double total = 0;
  double squares = 0;
  for (std::size_t r = 0; r < labels_.size(); ++r) {
    total += weight_of(r);
    squares += weight_of(r) * weight_of(r);
  }
  const double new_row = squares / total;
  double may_miss = (1 - coverage) * (total + new_row) * (1 + 1e-12);
  double highest = 0;
  for (std::size_t r = 0; r < labels_.size() && weight_of(r) <= may_miss; ++r) {
    may_miss -= weight_of(r);
    if (weight_of(r) > 0) highest = probabilities_[r];
  }
  return highest;
}

std::vector<double> SetCalibration::thresholds(double coverage, bool by_class,
                                               const std::vector<std::string>& classes) const {
  std::vector<double> found(classes.size(), threshold(coverage, -1));
  std::vector<std::string> in_every_set;
  for (std::size_t k = 0; k < classes.size(); ++k) {
    if (by_class) found[k] = threshold(coverage, static_cast<std::int32_t>(k));
    if (found[k] == 0) in_every_set.push_back(shown(classes[k]));
  }
  if (!in_every_set.empty()) {
    warn(fmt::format(
        "at a coverage of {} every set holds {}: the training rows were too few, or too often "
        "given no chance, to rule out a class so surely",
        coverage, listed(in_every_set)));
  }
  return found;
}

void SetCalibration::state(Archive& archive) {
  archive(probabilities_, labels_, weights_);
  archive.require(probabilities_.size() == labels_.size() &&
                  (weights_.empty() || weights_.size() == labels_.size()));
}

}  // namespace moot
