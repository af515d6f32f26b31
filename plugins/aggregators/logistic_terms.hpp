// The terms eta of the logistic model p(k | x) = softmax_k(b . eta_k(x)) (Tomas, 2008, equations
// 2.4, 2.10 and 2.11), which the constant and the dynamic aggregator share.
#pragma once

#include <vector>

#include "common/probability.hpp"
#include "moot/aggregator.hpp"

namespace moot {

/// The weights are, in order: each link's members, each link's confidence term, and an intercept
/// for every class but the first. A new class therefore only appends.
class LogisticTerms {
 public:
  static Parameters parameters(double prior_variance) {
    return {
        Parameter::choice("link", {"log_ratio", "difference", "both"},
                          "how a member's probabilities for a class and the first class compare"),
        Parameter::number("smoothing", 0.01, "added to probabilities in a log ratio").between(0, 1),
        Parameter::boolean("intercept", true, "a bias per class"),
        Parameter::choice("prior.mean", {"equal", "zero", "accuracy"},
                          "of the members' weights: 1 / members, 0, shares of accuracy, or a list")
            .or_types(MOOT_NUMBER_LIST)
            .between(-1e6, 1e6),
        Parameter::number("prior.variance", prior_variance, "of every weight").between(0, 1e6),
        Parameter::choice("constraint", {"none", "nonnegative"}, "on the members' weights"),
        Parameter::boolean("use_confidence", false, "a weight on the confidence-weighted terms")};
  }

  explicit LogisticTerms(const Setup& setup)
      : members_(setup.members()),
        labels_(setup.labels()),
        log_ratio_(!setup.is("link", "difference")),
        links_(setup.is("link", "both") ? 2 : 1),
        smoothing_(std::max(setup.number("smoothing"), 1e-300)),
        intercept_(setup.boolean("intercept")),
        confident_(setup.boolean("use_confidence")),
        nonnegative_(setup.is("constraint", "nonnegative")),
        by_accuracy_(setup.is("prior.mean", "accuracy")),
        prior_mean_(setup.numbers("prior.mean")),
        prior_variance_(setup.number("prior.variance")) {
    if (!setup.text("prior.mean").empty()) {
      prior_mean_.assign(members_, setup.is("prior.mean", "zero") ? 0 : 1.0 / members_);
    }
    if (prior_mean_.size() != members_)
      throw std::runtime_error("'prior.mean' needs one number per member");
    if (confident_ && !setup.has_confidence()) {
      throw std::runtime_error("'use_confidence' needs the system to have a 'confidence'");
    }
    if (size() > 4000)
      throw std::runtime_error("it would have more than the limit of 4000 weights");
  }

  [[nodiscard]] std::size_t size() const {
    return first_intercept() + (intercept_ ? classes() - 1 : 0);
  }
  [[nodiscard]] std::size_t classes() const { return labels_.size(); }
  [[nodiscard]] bool has_intercept() const { return intercept_; }
  /// How many leading weights must stay >= 0.
  [[nodiscard]] std::size_t nonnegative() const { return nonnegative_ ? links_ * members_ : 0; }
  [[nodiscard]] double prior_variance() const { return prior_variance_; }
  void add_class(const std::string& label) { labels_.push_back(label); }

  [[nodiscard]] std::vector<double> prior_mean(const Block& validation) const {
    std::vector<double> mean = prior_mean_;
    if (by_accuracy_) {
      std::vector<double> accuracy(members_);
      for (std::size_t m = 0; m < members_; ++m) {
        double answers = 0;
        for (std::size_t r = 0; r < validation.rows(); ++r) {
          accuracy[m] += validation.row_weight(r) * validation.hit(r, m);
          answers += validation.row_weight(r) * validation.answered(r, m);
        }
        accuracy[m] = ratio(accuracy[m], answers);
      }
      normalise(accuracy);
      if (sum(accuracy) > 0) mean = accuracy;
    }
    mean.resize(size());
    return mean;
  }

  /// What fill() needs; ask outside parallel_for.
  [[nodiscard]] Matrix<const double> confidences(const Block& block) const {
    return confident_ ? block.confidences() : Matrix<const double>();
  }

  /// Fills classes x size() terms. A member that abstains has equal degrees, so its terms are 0.
  void fill(const Block& block, std::size_t row, Matrix<const double> confidences,
            Matrix<double> eta) const {
    const std::size_t members = members_;
    const double smoothing = smoothing_;
    // Looked up once: through Block::degrees, a stream of few members runs measurably slower.
    const double* const* degrees = block.abi()->degrees + row * members;
    std::fill_n(eta.data(), eta.rows() * eta.columns(), 0.0);
    for (std::size_t k = 1; k < eta.rows(); ++k) {
      double* terms = eta.row(k).data();
      if (log_ratio_) {
        for (std::size_t m = 0; m < members; ++m) {
          terms[m] = (degrees[m][k] + smoothing) / (degrees[m][0] + smoothing);
        }
        simd::log({terms, members});
        terms += members;
      }
      if (!log_ratio_ || links_ == 2) {
        for (std::size_t m = 0; m < members; ++m) terms[m] = degrees[m][k] - degrees[m][0];
      }
      if (intercept_) eta(k, first_intercept() + k - 1) = 1;
    }
    if (confident_) add_confidence_terms(block, row, confidences.row(row), eta);
  }

  /// Shows the first link's weights as the members'.
  void explain(const Block& block, std::span<const double> weights, Matrix<double> shown) const {
    for (std::size_t r = 0; r < shown.rows(); ++r) {
      for (std::size_t m = 0; m < members_; ++m)
        shown(r, m) = block.answered(r, m) ? weights[m] : 0;
    }
  }

  [[nodiscard]] std::string name(std::size_t weight) const {
    if (weight >= first_intercept()) return "intercept_" + labels_[weight - first_intercept() + 1];
    if (weight >= links_ * members_)
      return weight == links_ * members_ ? "confidence" : "confidence_difference";
    return "member_" + std::to_string(weight % members_ + 1) +
           (weight < members_ ? "" : "_difference");
  }

 private:
  [[nodiscard]] std::size_t first_intercept() const {
    return links_ * (members_ + (confident_ ? 1 : 0));
  }

  /// The sum over members of eta_ki (c_i - mean c).
  void add_confidence_terms(const Block& block, std::size_t row,
                            std::span<const double> confidences, Matrix<double> eta) const {
    double total = 0;
    double answers = 0;
    for (std::size_t m = 0; m < members_; ++m) {
      total += block.answered(row, m) ? confidences[m] : 0;
      answers += block.answered(row, m);
    }
    const double mean = ratio(total, answers);
    for (std::size_t link = 0; link < links_; ++link) {
      for (std::size_t k = 1; k < eta.rows(); ++k) {
        double term = 0;
        for (std::size_t m = 0; m < members_; ++m)
          term += eta(k, link * members_ + m) * (confidences[m] - mean);
        eta(k, links_ * members_ + link) = term;
      }
    }
  }

  std::size_t members_;
  std::vector<std::string> labels_;
  bool log_ratio_;
  std::size_t links_;
  double smoothing_;
  bool intercept_;
  bool confident_;
  bool nonnegative_;
  bool by_accuracy_;
  std::vector<double> prior_mean_;
  double prior_variance_;
};

}  // namespace moot
