// Stacked generalisation (Wolpert, 1992): a classifier trained on the members' outputs.
#pragma once

#include "common/profiles.hpp"
#include "moot/aggregator.hpp"
#include "moot/sdk/child.hpp"

namespace moot {

class Stacking {
 public:
  static constexpr const char* name = "stacking";
  static constexpr const char* help = "a classifier trained on the members' outputs";
  static constexpr bool takes_weights = true;
  static Parameters parameters() {
    return {Parameter::child("classifier", MOOT_CLASSIFIER, "learns from the validation profiles")
                .defaults_to(R"("logistic")")};
  }

  explicit Stacking(const Setup& setup)
      : classifier_(setup, "classifier", setup.members() * setup.classes()) {}

  void fit(const Block& validation) {
    if (validation.rows() == 0) throw std::runtime_error("needs validation rows");
    std::vector<double> weights(validation.rows());
    for (std::size_t r = 0; r < weights.size(); ++r) weights[r] = validation.row_weight(r);
    classifier_.fit(Profiles(validation).rows(), validation.labels(), validation.classes(),
                    weights);
  }

  /// No member has a weight of its own here, so none is shown.
  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> /*shown*/) const {
    classifier_.predict(Profiles(block).rows(), probabilities);
  }

  void state(Archive& /*archive*/) {}

 private:
  ChildClassifier classifier_;
};

}  // namespace moot
