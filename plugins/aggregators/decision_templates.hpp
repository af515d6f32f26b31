// Decision templates (Kuncheva, Bezdek and Duin, 2001): the class whose mean profile is nearest.
#pragma once

#include <vector>

#include "aggregators/combination.hpp"

namespace moot {

class DecisionTemplates {
 public:
  static constexpr const char* name = "decision_templates";
  static constexpr const char* help = "the class whose mean profile is nearest";
  static constexpr bool takes_weights = true;

  explicit DecisionTemplates(const Setup& setup)
      : members_(setup.members()),
        classes_(setup.classes()),
        templates_(classes_ * members_ * classes_) {}

  void fit(const Block& validation) {
    for (std::size_t r = 0; r < validation.rows(); ++r) {
      for (std::size_t m = 0; m < members_; ++m) {
        for (std::size_t k = 0; k < classes_; ++k) {
          templates_[start(validation.label(r), m) + k] +=
              validation.row_weight(r) * validation.degrees(r, m)[k];
        }
      }
    }
    for (std::size_t i = 0; i < templates_.size(); i += classes_)
      normalise({&templates_[i], classes_});
  }

  /// A class's degree is 1 less the mean squared difference from its template, over the members
  /// that answer here and have answered on that class.
  void combine(const Block& block, Matrix<double> probabilities, Matrix<double> shown) const {
    const Scratch<double> weights(members_);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < members_; ++m) weights[m] = block.answered(r, m);
      explain(weights, shown, r);
      for (std::size_t c = 0; c < classes_; ++c) {
        double squares = 0;
        double cells = 0;
        for (std::size_t m = 0; m < members_; ++m) {
          const std::span<const double> usual(&templates_[start(c, m)], classes_);
          if (!block.answered(r, m) || sum(usual) == 0) continue;
          const std::span<const double> degrees = block.degrees(r, m);
          for (std::size_t k = 0; k < classes_; ++k) squares += std::pow(degrees[k] - usual[k], 2);
          cells += classes_;
        }
        probabilities(r, c) = std::max(0.0, ratio(cells - squares, cells));
      }
    }
  }

  void state(Archive& archive) { archive.fixed(templates_); }

 private:
  [[nodiscard]] std::size_t start(std::size_t label, std::size_t member) const {
    return (label * members_ + member) * classes_;
  }

  std::size_t members_;
  std::size_t classes_;
  std::vector<double> templates_;
};

}  // namespace moot
