// Exponential weights on log loss: Hedge (Freund and Schapire, 1997) and Fixed Share (Herbster and
// Warmuth, 1998), the usual online baselines.
#pragma once

#include "aggregators/combination.hpp"
#include "aggregators/start.hpp"

namespace moot {

class ExponentialWeights {
 public:
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {
        Parameter::number("rate", 1, "the learning rate; 1 is Bayes' rule").above(0).at_most(100),
        start_parameter()};
  }

  void fit(const Block& validation) {
    for (std::size_t r = 0; r < validation.rows() && replays_; ++r) update(validation, r);
  }

  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    const Scratch<double> weights(block.members());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      weigh(block, r, weights);
      add_probabilities(block, r, weights, probabilities.row(r));
      explain(weights, shown, r);
    }
  }

  void observe(const Block& row, std::uint64_t /*step*/, std::span<double> probabilities,
               Archive& /*payload*/) {
    combine(row, {probabilities.data(), 1, probabilities.size()}, {});
  }
  void learn(const Block& row, Time /*time*/, Archive& /*payload*/) { update(row, 0); }

  void report(const Figures& figures) const {
    std::vector<double> weights = log_weights_;
    softmax(weights);
    for (std::size_t m = 0; m < weights.size(); ++m)
      figures.put("member_" + std::to_string(m + 1), weights[m]);
  }
  /// A new member starts with the team's mean weight.
  void reset_member(std::size_t member) {
    const double top = largest(log_weights_);
    double total = 0;
    for (const double weight : log_weights_) total += std::exp(weight - top);
    log_weights_[member] = top + std::log(total / log_weights_.size());
  }
  void add_class(const std::string& /*label*/) {}
  void state(Archive& archive) {
    archive.fixed(log_weights_);
    archive.require(all_finite(log_weights_));
  }

 protected:
  ExponentialWeights(const Setup& setup, double share)
      : rate_(setup.number("rate")),
        share_(share),
        replays_(replays_validation(setup)),
        log_weights_(setup.members()) {}

 private:
  /// The shares of the members that answered.
  void weigh(const Block& block, std::size_t row, std::span<double> weights) const {
    for (std::size_t m = 0; m < weights.size(); ++m) {
      weights[m] = block.answered(row, m) ? log_weights_[m] : impossible;
    }
    softmax(weights);
  }

  /// The members that answered share out their own mass anew; the others keep theirs.
  void update(const Block& block, std::size_t row) {
    const Scratch<double> weights(block.members());
    const Scratch<double> gains(block.members());
    weigh(block, row, weights);
    for (std::size_t m = 0; m < gains.size(); ++m) {
      gains[m] = block.row_weight(row) * rate_ *
                 std::log(std::max(block.degrees(row, m)[block.label(row)], 1e-6));
    }
    const double top = largest(gains);
    double mean = 1e-300;
    for (std::size_t m = 0; m < gains.size(); ++m) mean += weights[m] * std::exp(gains[m] - top);
    for (std::size_t m = 0; m < gains.size(); ++m) {
      if (block.answered(row, m)) log_weights_[m] += gains[m] - top - std::log(mean);
    }
    if (share_ == 0) return;
    softmax(log_weights_);
    for (double& weight : log_weights_)
      weight = std::log((1 - share_) * weight + share_ / gains.size());
  }

  double rate_;
  double share_;
  bool replays_;
  std::vector<double> log_weights_;
};

struct Hedge : ExponentialWeights {
  static constexpr const char* name = "hedge";
  static constexpr const char* help = "online exponential weights on log loss";
  explicit Hedge(const Setup& setup) : ExponentialWeights(setup, 0) {}
};

struct FixedShare : ExponentialWeights {
  static constexpr const char* name = "fixed_share";
  static constexpr const char* help = "hedge that spreads some weight evenly, to follow drift";
  static Parameters parameters() {
    return ExponentialWeights::parameters() +
           Parameters{
               Parameter::number("share", 0.01, "spread evenly after each label").between(0, 1)};
  }
  explicit FixedShare(const Setup& setup) : ExponentialWeights(setup, setup.number("share")) {}
};

}  // namespace moot
