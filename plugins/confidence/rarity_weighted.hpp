// The measure of DES-MI (García, Zhang, Altalhi, Alshomrani and Herrera, 2018): local accuracy,
// with a neighbour weighing 1 / (1 + exp(alpha x its class's share)). Shares stand in for the
// paper's counts, which underflow.
#pragma once

#include "confidence/local_measure.hpp"

namespace moot {

class RarityWeightedAccuracy : LocalMeasure<7> {
 public:
  static constexpr const char* name = "rarity_weighted";
  static constexpr const char* help = "local accuracy, with rows of rarer classes weighing more";
  using LocalMeasure::takes_weights;
  static Parameters parameters() {
    return Neighbourhood::parameters(7) +
           Parameters{Parameter::number("alpha", 0.9, "how much rarity counts").between(0, 500)};
  }
  explicit RarityWeightedAccuracy(const Setup& setup)
      : LocalMeasure(setup), alpha_(setup.number("alpha")), weights_(setup.classes()) {}

  void fit(const Block& validation) {
    for (std::size_t r = 0; r < validation.rows(); ++r)
      weights_[validation.label(r)] += validation.row_weight(r);
    normalise(weights_);
    for (double& weight : weights_) weight = sigmoid(-alpha_ * weight);
  }

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    local_accuracy(near, confidences, [&](const Pair& pair) { return weights_[pair.label]; });
  }

  void add_class(const std::string& /*label*/) { weights_.push_back(sigmoid(0)); }
  void state(Archive& archive) { archive.fixed(weights_); }

 private:
  double alpha_;
  std::vector<double> weights_;
};

}  // namespace moot
