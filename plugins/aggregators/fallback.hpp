// Mixes a pooled answer with the answers of the members alone, by how well each has been
// predicting.
//
// Weights that are learnt can do worse than one member. That happens when nothing drifts and the
// first member was fitted on far more rows, or when late labels come in long runs and each change
// misleads the weights. Bayes' rule over these few experts then hands the answer to that member.
#pragma once

#include <cmath>
#include <vector>

#include "common/probability.hpp"
#include "moot/aggregator.hpp"

namespace moot {

class Fallback {
 public:
  /// The members start with `share` between them. With 0 it does nothing.
  Fallback(double share, std::size_t members) : share_(share), prior_(members + 1) {}

  [[nodiscard]] bool is_used() const { return share_ > 0; }
  [[nodiscard]] double members_share() const { return 1 - shares_.back(); }

  /// The members divide their share as these weights are, or equally if none is above 0.
  void start(std::span<const double> weights) {
    const std::span<double> of_members(prior_.data(), members());
    for (std::size_t m = 0; m < members(); ++m) of_members[m] = std::max(weights[m], 0.0);
    if (sum(of_members) == 0) std::ranges::fill(of_members, 1.0);
    normalise(of_members);
    for (double& share : of_members) share *= share_;
    prior_.back() = 1 - share_;
    shares_ = prior_;
  }

  /// Turns the pooled probabilities of one row into the mixture. The pool stands in for a member
  /// that abstains.
  void mix(const Block& block, std::size_t row, std::span<double> probabilities) const {
    double pool_share = shares_.back();
    for (std::size_t m = 0; m < members(); ++m)
      pool_share += block.answered(row, m) ? 0 : shares_[m];
    for (double& probability : probabilities) probability *= pool_share;
    for (std::size_t m = 0; m < members(); ++m) {
      if (shares_[m] == 0 || !block.answered(row, m)) continue;
      const std::span<const double> degrees = block.degrees(row, m);
      for (std::size_t k = 0; k < degrees.size(); ++k) probabilities[k] += shares_[m] * degrees[k];
    }
  }

  /// `pooled` is what the pool gave for the row. Labels that are D rows late judge overlapping
  /// predictions, so each counts for 1 / (D + 1) of one. A shrinking part of the prior is mixed
  /// back in, so that no expert is lost for good.
  void learn(const Block& row, std::span<const float> pooled, Time time) {
    constexpr double least_likelihood = 1e-12;
    const auto label = static_cast<std::size_t>(row.label(0));
    if (label >= pooled.size()) return;  // Its class is newer than the prediction.
    labels_ += 1;
    mean_age_ += (static_cast<double>(time.now - time.step) - mean_age_) / labels_;
    const double power = row.row_weight(0) / (mean_age_ + 1);
    std::vector<double>& logs = scratch_;
    logs.resize(shares_.size());
    for (std::size_t m = 0; m < logs.size(); ++m) {
      const bool is_own = m < members() && row.answered(0, m);
      logs[m] =
          std::max<double>(is_own ? row.degrees(0, m)[label] : pooled[label], least_likelihood);
    }
    simd::log(logs);
    for (double& log : logs) log = std::max(power * log, -500.0);
    simd::exp(logs);
    for (std::size_t m = 0; m < logs.size(); ++m) shares_[m] *= logs[m];
    normalise(shares_);
    const double blend = 1 / ((mean_age_ + 1) * (labels_ + 1));
    for (std::size_t m = 0; m < logs.size(); ++m) shares_[m] += blend * (prior_[m] - shares_[m]);
  }

  void reset_member(std::size_t member) {
    if (!is_used()) return;
    shares_[member] = prior_[member];
    normalise(shares_);
  }

  void state(Archive& archive) {
    if (!is_used()) return;
    shares_.resize(prior_.size());
    archive.fixed(prior_);
    archive.fixed(shares_);
    archive(labels_, mean_age_);
  }

 private:
  [[nodiscard]] std::size_t members() const { return prior_.size() - 1; }

  double share_;
  /// These two have a share for each member, and last that of the pool.
  std::vector<double> prior_;
  std::vector<double> shares_;
  double labels_ = 0;
  double mean_age_ = 0;
  std::vector<double> scratch_;
};

}  // namespace moot
