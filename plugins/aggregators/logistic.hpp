// The logistic combiner with constant weights: the posterior mode on the validation rows, under the
// same Gaussian prior as the dynamic one, found by Newton steps.
#pragma once

#include <optional>
#include <tuple>

#include "aggregators/quadratic_model.hpp"

namespace moot {

class ConstantLogistic {
 public:
  static constexpr const char* name = "logistic";
  static constexpr const char* help = "logistic weights, fitted once to the validation rows";
  static constexpr bool takes_weights = true;
  static constexpr bool keeps_monotone = true;
  static Parameters parameters() {
    return LogisticTerms::parameters(0.2) +
           Parameters{Parameter::number(
                          "prune", 0,
                          "no weight for a member that lowers the loss by less than this share")
                          .between(0, 1)};
  }

  explicit ConstantLogistic(const Setup& setup)
      : host_(setup.host()),
        terms_(setup),
        least_gain_(setup.number("prune")),
        weights_(terms_.size()) {
    constexpr std::size_t most_members = 50;
    if (least_gain_ > 0 && terms_.members() > most_members)
      throw std::runtime_error("'prune' takes a team of at most 50 members");
  }

  void fit(const Block& validation) {
    weights_ = terms_.prior_mean(validation);
    for (std::size_t i = 0; i < terms_.nonnegative(); ++i) weights_[i] = std::max(weights_[i], 0.0);
    if (terms_.prior_variance() == 0) return;
    const LogisticLoss loss(host_, terms_, validation);
    Solution best =
        minimised(loss, loss.own_weights(weights_), std::vector<bool>(loss.terms().member_terms()));
    if (least_gain_ > 0 && validation.rows() > 0) {
      prune(loss, best);
      std::ranges::fill(weights_, 0.0);  // for the members that answered no row
    }
    loss.put_weights(best.weights, weights_);
  }

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    const Matrix<const double> confidences = terms_.confidences(block);
    const Scratch<double> memory(block.classes() * terms_.member_terms());
    const Matrix<double> eta(memory.data(), block.classes(), terms_.member_terms());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      terms_.fill(block, r, confidences, eta);
      terms_.scores(eta, weights_, probabilities.row(r));
    }
    exponentiate_rows(probabilities);
    terms_.explain(block, weights_, shown);
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    return terms_.scores(source, weights_).apply("Softmax");
  }

  [[nodiscard]] std::size_t classes() const { return terms_.classes(); }
  void report(const Figures& figures) const {
    for (std::size_t i = 0; i < weights_.size(); ++i) figures.put(terms_.name(i), weights_[i]);
  }
  void add_class(const std::string& label) {
    terms_.add_class(label);
    weights_.resize(terms_.size());
  }
  void state(Archive& archive) { archive.fixed(weights_); }

 private:
  struct Solution {
    std::vector<double> weights;
    /// For each of the members' weights, whether it is fixed at 0.
    std::vector<bool> is_pruned;
    LogisticLoss::Derivatives at;
  };

  static Solution minimised(const LogisticLoss& loss, const std::vector<double>& start,
                            std::vector<bool> is_pruned) {
    Solution here{start, std::move(is_pruned), loss.at(start)};
    for (int round = 0; round < 100; ++round) {
      const QuadraticModel model(loss.terms(), here.weights, here.at);
      std::vector<double> step = model.with_intercepts(model.minimum(point_of(here)));
      for (std::size_t i = 0; i < step.size(); ++i) step[i] = here.weights[i] - step[i];
      if (dot(step, here.at.gradient) < 1e-9 * (1 + here.at.loss)) break;
      bool improved = false;
      for (int halvings = 0; halvings < 30 && !improved; ++halvings) {
        std::vector<double> trial = here.weights;
        for (std::size_t i = 0; i < trial.size(); ++i) trial[i] -= std::ldexp(step[i], -halvings);
        LogisticLoss::Derivatives there = loss.at(trial);
        improved = there.loss < here.at.loss;
        if (improved) std::tie(here.weights, here.at) = std::pair(trial, std::move(there));
      }
      if (!improved) break;
    }
    return here;
  }

  static QuadraticModel::Point point_of(const Solution& solution) {
    return {{solution.weights.begin(), solution.weights.begin() + solution.is_pruned.size()},
            solution.is_pruned};
  }

  /// Backward elimination, the least useful member first, as the quadratic model sees it.
  void prune(const LogisticLoss& loss, Solution& best) const {
    const LogisticTerms& terms = loss.terms();
    const QuadraticModel model(terms, best.weights, best.at);
    const double least = least_gain_ * best.at.loss;
    QuadraticModel::Point point = point_of(best);
    std::size_t pruned = 0;
    for (; pruned + 1 < terms.members(); ++pruned) {
      std::optional<QuadraticModel::Point> next;
      double bound = model.loss(point) + least;
      for (std::size_t m = 0; m < terms.members(); ++m) {
        if (point.is_pruned[m]) continue;
        QuadraticModel::Point without = point;
        for (const std::size_t i : terms.weights_of(m)) {
          without.weights[i] = 0;
          without.is_pruned[i] = true;
        }
        without = model.minimum(std::move(without));
        if (model.loss(without) >= bound) continue;
        bound = model.loss(without);
        next = std::move(without);
      }
      if (!next) break;
      point = std::move(*next);
    }
    if (pruned == 0) return;
    Solution smaller = minimised(loss, model.with_intercepts(point), point.is_pruned);
    // Far from its centre the model can be wrong.
    if (smaller.at.loss <= best.at.loss + 2 * pruned * least) best = std::move(smaller);
  }

  Host host_;
  LogisticTerms terms_;
  double least_gain_;
  std::vector<double> weights_;
};

}  // namespace moot
