#include "data/row_weights.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/labels.hpp"
#include "data/numbers.hpp"

namespace moot {

void check_row_weights(std::span<const double> weights, const std::string& source) {
  for (std::size_t r = 0; r < weights.size(); ++r) {
    if (weights[r] >= 0 && std::isfinite(weights[r])) continue;
    fail("{}: row {} has the weight {}; it must be finite and not negative", source, r + 1,
         weights[r]);
  }
}

void check_row_weight(double weight) {
  if (!(weight >= 0) || std::isinf(weight))
    fail("a row cannot have the weight {}; it must be finite and not negative", weight);
}

double scale_row_weights(std::span<double> weights, const std::string& source) {
  if (weights.empty()) return 1;
  constexpr double largest_mean_count = 10;
  const double used = std::ranges::count_if(weights, [](double weight) { return weight > 0; });
  if (used == 0)
    fail("{}: all weights are zero, among the {} rows to train or test on", source, weights.size());
  // Relative to the largest, so that the sum cannot overflow.
  const double largest = std::ranges::max(weights);
  double mean = 0;
  for (const double weight : weights) mean += weight / largest;
  mean /= used;
  const auto is_whole = [](double weight) { return weight == std::floor(weight); };
  if (mean * largest <= largest_mean_count && std::ranges::all_of(weights, is_whole)) return 1;
  for (double& weight : weights) weight = weight / largest / mean;
  return 1 / largest / mean;
}

std::vector<double> multiplied(std::vector<double> weights, std::span<const double> factors) {
  if (weights.empty()) weights.resize(factors.size(), 1);
  for (std::size_t i = 0; i < factors.size(); ++i) weights[i] *= factors[i];
  return weights;
}

ClassWeights::ClassWeights(const std::vector<std::string>& given,
                           const std::vector<std::string>& classes, std::span<const double> totals,
                           bool more_may_come) {
  if (given == std::vector<std::string>{"balanced"}) {
    const double all = std::accumulate(totals.begin(), totals.end(), 0.0);
    const double present = std::ranges::count_if(totals, [](double total) { return total > 0; });
    if (present == 0)
      fail<WrongCall>("{} needs some rows to count", option("class-weight", "balanced"));
    labels_ = classes;
    for (const double total : totals) weights_.push_back(total > 0 ? all / present / total : 1);
    return;
  }
  labels_ = classes;
  weights_.assign(classes.size(), 1);
  for (const std::string& item : given) {
    const std::size_t sign = item.rfind('=');
    const auto weight = sign != item.npos ? plain_number(item.substr(sign + 1)) : std::nullopt;
    if (!weight || *weight < 0) {
      fail<WrongCall>("{} takes 'balanced' alone, or labels with weights of 0 or more; not {}",
                      option("class-weight"), shown(item));
    }
    const std::string label = item.substr(0, sign);
    if (const std::int32_t k = find_class(labels_, label); k >= 0) {
      weights_[k] = *weight;
      continue;
    }
    if (!more_may_come) {
      fail("{} names the class {}, but the classes are {}", option("class-weight"), shown(label),
           printable(listed(classes)));
    }
    labels_.push_back(label);
    weights_.push_back(*weight);
  }
}

double ClassWeights::of(std::string_view label) const {
  const std::int32_t k = labels_.empty() ? -1 : find_class(labels_, label);
  return k >= 0 ? weights_[k] : 1;
}

std::vector<double> class_totals(const Dataset& data) {
  std::vector<double> totals(data.classes.size());
  for (std::size_t r = 0; r < data.rows(); ++r)
    totals.at(data.labels[r]) += data.weights.empty() ? 1 : data.weights.at(r);
  return totals;
}

void apply_class_weights(Dataset& data, const ClassWeights& weights) {
  data.class_weights.clear();
  for (const std::string& label : data.classes) data.class_weights.push_back(weights.of(label));
}

void weigh_classes(Dataset& data, const std::vector<std::string>& weights,
                   const Dataset* training) {
  if (weights.empty()) return;
  apply_class_weights(data,
                      ClassWeights(weights, data.classes, class_totals(data), training != nullptr));
}

}  // namespace moot
