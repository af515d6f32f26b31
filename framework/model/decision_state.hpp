// The decision that a model saves: what its description asks for, fitted to its classes and to
// answers on rows that it has not seen.
#pragma once

#include "combine/combiner.hpp"
#include "decisions/conformal.hpp"

namespace moot {

struct DecisionState {
  DecisionRule rule;
  SetCalibration calibration;
  /// The class that the user named as the positive one; empty if none was.
  std::string positive;

  void state(Archive& archive, std::size_t classes);
};

/// A system's answers on rows that it was not fitted on, made on first use.
class HeldOut {
 public:
  /// All three must outlive it.
  HeldOut(const Model& model, const TeamJob& job, const Validation& validation)
      : model_(model), job_(job), validation_(validation) {}

  /// True if they are the validation rows, which then cost only a few fits of the aggregator.
  /// Otherwise the whole system is cross-validated.
  [[nodiscard]] bool is_validation() const;
  const HeldOutAnswers& answers();

 private:
  [[nodiscard]] HeldOutAnswers cross_validate() const;

  const Model& model_;
  const TeamJob& job_;
  const Validation& validation_;
  std::optional<HeldOutAnswers> answers_;
};

/// A model that is only scored need not be ready for sets at some later coverage.
enum class DecisionUse : std::uint8_t { kept, scored };

/// The file `loss` serves a system that has no loss matrix of its own.
DecisionState fit_decision(const Model& model, const Dataset& data, HeldOut& held_out,
                           DecisionUse use, const std::string& loss = "");

}  // namespace moot
