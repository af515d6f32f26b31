// The terms eta of the logistic model p(k | x) = softmax_k(b . eta_k(x)) (Tomas, 2008, equations
// 2.4, 2.10 and 2.11), which the constant and the dynamic aggregator share.
#pragma once

#include <cmath>
#include <vector>

#include "aggregators/combination.hpp"
#include "common/probability.hpp"
#include "moot/aggregator.hpp"

namespace moot {

/// The weights are, in order: each link's members, the confidence terms, and an intercept for
/// every class but the first. A new class therefore only appends. In a monotone system no
/// member's weight is negative, and there are no confidence terms.
class LogisticTerms {
 public:
  static Parameters parameters(double prior_variance) {
    return {
        Parameter::choice("link", {"log_ratio", "difference", "both"},
                          "how a member's probabilities for a class and the first class compare"),
        Parameter::number("smoothing", 0.01, "added to probabilities in a log ratio").between(0, 1),
        Parameter::boolean("intercept", true, "a bias per class"),
        Parameter::choice(
            "prior.mean", {"equal", "zero", "accuracy", "fitted"},
            "of the weights: 1 / members, 0, shares of accuracy, as fitted, or a list")
            .or_types(MOOT_NUMBER_LIST)
            .between(-1e6, 1e6),
        Parameter::number("prior.variance", prior_variance, "of every weight").between(0, 1e6),
        Parameter::choice("constraint", {"none", "nonnegative"}, "on the members' weights"),
        Parameter::boolean("use_confidence", false, "a weight on the confidence-weighted terms"),
        Parameter::choice("slopes", {"shared", "each"},
                          "on the confidence: one for the team, or one for each member")};
  }

  explicit LogisticTerms(const Setup& setup)
      : members_(setup.members()),
        labels_(setup.labels()),
        log_ratio_(!setup.is("link", "difference")),
        links_(setup.is("link", "both") ? 2 : 1),
        smoothing_(std::max(setup.number("smoothing"), 1e-300)),
        intercept_(setup.boolean("intercept")),
        confident_(setup.boolean("use_confidence") && !setup.is_monotone()),
        own_slopes_(confident_ && setup.is("slopes", "each")),
        nonnegative_(setup.is("constraint", "nonnegative") || setup.is_monotone()),
        by_accuracy_(setup.is("prior.mean", "accuracy")),
        as_fitted_(setup.is("prior.mean", "fitted")),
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
    for (std::size_t m = 0; m < members_ && own_slopes_; ++m) {
      ranges_.push_back(
          {setup.confidence_low(m), setup.confidence_high(m) - setup.confidence_low(m)});
      if (!std::isfinite(ranges_[m].width) || ranges_[m].width <= 0)
        throw std::runtime_error("'slopes' for each member need a confidence with a finite range");
    }
    if (size() > 4000)
      throw std::runtime_error("it would have more than the limit of 4000 weights");
  }

  [[nodiscard]] std::size_t size() const {
    return member_terms() + (intercept_ ? classes() - 1 : 0);
  }
  /// How many weights come before the intercepts.
  [[nodiscard]] std::size_t member_terms() const {
    return first_slope() + (own_slopes_ ? members_ : confident_ ? links_ : 0);
  }
  [[nodiscard]] std::size_t members() const { return members_; }
  /// Those that only this member's answers reach. The first is number `member`.
  [[nodiscard]] std::vector<std::size_t> weights_of(std::size_t member) const {
    std::vector<std::size_t> own;
    for (std::size_t i = member; i < (own_slopes_ ? member_terms() : first_slope()); i += members_)
      own.push_back(i);
    return own;
  }
  [[nodiscard]] std::size_t classes() const { return labels_.size(); }
  [[nodiscard]] bool has_intercept() const { return intercept_; }
  /// How many leading weights must stay >= 0.
  [[nodiscard]] std::size_t nonnegative() const {
    return !nonnegative_ ? 0 : own_slopes_ ? member_terms() : first_slope();
  }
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
    if (as_fitted_) {
      for (std::size_t m = 0; m < members_; ++m) mean[m] = validation.member_weight(m);
      normalise(mean);
    }
    mean.resize(size());
    if (own_slopes_) std::copy_n(mean.begin(), members_, mean.begin() + first_slope());
    return mean;
  }

  /// The prior mean of one of weights_of(), for a member that has no validation record.
  [[nodiscard]] double fresh_mean(std::size_t weight) const {
    return weight < members_ || weight >= first_slope() ? prior_mean_[weight % members_] : 0;
  }

  /// The terms of a team of only these members.
  [[nodiscard]] LogisticTerms of_members(std::span<const std::size_t> members) const {
    LogisticTerms part = *this;
    part.members_ = members.size();
    for (std::size_t m = 0; m < members.size() && own_slopes_; ++m)
      part.ranges_[m] = ranges_[members[m]];
    return part;
  }
  /// For each weight of of_members(), its place among these.
  [[nodiscard]] std::vector<std::size_t> places_of(std::span<const std::size_t> members) const {
    const std::size_t runs = links_ + (own_slopes_ ? 1 : 0);
    std::vector<std::size_t> places;
    for (std::size_t run = 0; run < runs; ++run) {
      for (const std::size_t m : members) places.push_back(run * members_ + m);
    }
    for (std::size_t i = runs * members_; i < size(); ++i) places.push_back(i);
    return places;
  }

  /// What fill() needs; ask outside parallel_for.
  [[nodiscard]] Matrix<const double> confidences(const Block& block) const {
    return confident_ ? block.confidences() : Matrix<const double>();
  }

  /// Fills classes x size() terms, or only classes x member_terms(). A member that abstains has
  /// equal degrees, so its terms are 0.
  void fill(const Block& block, std::size_t row, Matrix<const double> confidences,
            Matrix<double> eta) const {
    // Looked up once: through Block::degrees, a stream of few members runs measurably slower.
    const std::size_t first = row * members_;
    fill(block.abi()->degrees + first, block.abi()->votes + first,
         confident_ ? &confidences(row, 0) : nullptr, eta);
  }

  /// The same from one row's outputs, with an item for each member.
  void fill(const double* const* degrees, const std::int32_t* votes, const double* confidences,
            Matrix<double> eta) const {
    const std::size_t members = members_;
    const double smoothing = smoothing_;
    std::fill_n(eta.data(), eta.rows() * eta.columns(), 0.0);
    // The logarithms of all classes are taken in one call, which few members alone would not fill.
    const Scratch<double> logs(log_ratio_ ? (eta.rows() - 1) * members : 0);
    for (std::size_t i = 0, k = 1; i < logs.size(); ++k) {
      for (std::size_t m = 0; m < members; ++m)
        logs[i++] = (degrees[m][k] + smoothing) / (degrees[m][0] + smoothing);
    }
    simd::log(logs);
    for (std::size_t k = 1; k < eta.rows(); ++k) {
      double* terms = eta.row(k).data();
      if (log_ratio_) terms = std::copy_n(&logs[(k - 1) * members], members, terms);
      if (!log_ratio_ || links_ == 2) {
        for (std::size_t m = 0; m < members; ++m) terms[m] = degrees[m][k] - degrees[m][0];
      }
      if (eta.columns() > member_terms()) eta(k, member_terms() + k - 1) = 1;
    }
    if (!confident_) return;
    own_slopes_ ? add_own_slopes(confidences, eta) : add_shared_slopes(votes, confidences, eta);
  }

  /// Each class's b . eta, from its member_terms() alone.
  void scores(Matrix<const double> eta, std::span<const double> weights,
              std::span<double> out) const {
    for (std::size_t k = 0; k < out.size(); ++k) {
      out[k] = dot(weights.first(eta.columns()), eta.row(k)) +
               (intercept_ && k > 0 ? weights[eta.columns() + k - 1] : 0);
    }
  }

  /// The same scores in an ONNX graph, but for a shift that all classes share. Confidences must be
  /// static, so they only change each member's weight on each link.
  [[nodiscard]] graph::Tensor scores(const graph::Source& source,
                                     std::span<const double> weights) const {
    const Block row = source.any_row();
    const Matrix<const double> scored = confidences(row);
    std::vector<double> intercepts(classes());
    if (intercept_) std::ranges::copy(weights.subspan(member_terms()), intercepts.begin() + 1);
    graph::Tensor total = source.degrees().constant(intercepts);
    for (std::size_t link = 0; link < links_; ++link) {
      std::vector<double> own(&weights[link * members_], &weights[link * members_] + members_);
      for (std::size_t m = 0; m < members_ && confident_; ++m) {
        if (own_slopes_ && link == 0)
          own[m] = std::lerp(own[m], weights[first_slope() + m], ranges_[m].share(scored(0, m)));
        if (!own_slopes_)
          own[m] += weights[first_slope() + link] *
                    (scored(0, m) - mean_confidence(row.abi()->votes, scored.data()));
      }
      const bool is_ratio = link == 0 && log_ratio_;
      total = total +
              added_probabilities(
                  is_ratio ? (source.degrees() + smoothing_).apply("Log") : source.degrees(), own);
    }
    return total;
  }

  /// Shows the first link's weights as the members', each with its own slope if it has one.
  void explain(const Block& block, std::span<const double> weights, Matrix<double> shown) const {
    const Matrix<const double> scored = confidences(block);
    for (std::size_t r = 0; r < shown.rows(); ++r) {
      for (std::size_t m = 0; m < members_; ++m) {
        const double weight = own_slopes_ ? std::lerp(weights[m], weights[first_slope() + m],
                                                      ranges_[m].share(scored(r, m)))
                                          : weights[m];
        shown(r, m) = block.answered(r, m) ? weight : 0;
      }
    }
  }

  [[nodiscard]] std::string name(std::size_t weight) const {
    if (weight >= member_terms()) return "intercept_" + labels_[weight - member_terms() + 1];
    if (weight >= first_slope() && own_slopes_)
      return "member_" + std::to_string(weight - first_slope() + 1) + "_confident";
    if (weight >= first_slope())
      return weight == first_slope() ? "confidence" : "confidence_difference";
    return "member_" + std::to_string(weight % members_ + 1) +
           (weight < members_ ? "" : "_difference");
  }

 private:
  struct Range {
    double low;
    double width;
    [[nodiscard]] double share(double confidence) const { return (confidence - low) / width; }
  };

  [[nodiscard]] std::size_t first_slope() const { return links_ * members_; }

  /// A member's weight on the first link runs from one value at its least confidence to another at
  /// its greatest. Unlike a weight and a slope, two ends that are not negative keep it so
  /// throughout.
  void add_own_slopes(const double* confidences, Matrix<double> eta) const {
    for (std::size_t k = 1; k < eta.rows(); ++k) {
      for (std::size_t m = 0; m < members_; ++m) {
        eta(k, first_slope() + m) = eta(k, m) * ranges_[m].share(confidences[m]);
        eta(k, m) -= eta(k, first_slope() + m);
      }
    }
  }

  /// Over the members that answered.
  [[nodiscard]] double mean_confidence(const std::int32_t* votes, const double* confidences) const {
    double total = 0;
    double answers = 0;
    for (std::size_t m = 0; m < members_; ++m) {
      total += votes[m] != no_vote ? confidences[m] : 0;
      answers += votes[m] != no_vote ? 1 : 0;
    }
    return ratio(total, answers);
  }

  /// The sum over members of eta_ki (c_i - mean c).
  void add_shared_slopes(const std::int32_t* votes, const double* confidences,
                         Matrix<double> eta) const {
    const double mean = mean_confidence(votes, confidences);
    for (std::size_t link = 0; link < links_; ++link) {
      for (std::size_t k = 1; k < eta.rows(); ++k) {
        double term = 0;
        for (std::size_t m = 0; m < members_; ++m)
          term += eta(k, link * members_ + m) * (confidences[m] - mean);
        eta(k, first_slope() + link) = term;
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
  bool own_slopes_;
  bool nonnegative_;
  bool by_accuracy_;
  bool as_fitted_;
  std::vector<double> prior_mean_;
  double prior_variance_;
  /// Of each member's confidence, under `own_slopes_`.
  std::vector<Range> ranges_;
};

}  // namespace moot
