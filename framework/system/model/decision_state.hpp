// The decision that a model saves: what its description asks for, fitted to its classes and to
// answers on rows that it has not seen.
#pragma once

#include "system/decisions/conformal.hpp"
#include "system/model/held_out.hpp"

namespace moot {

struct DecisionState {
  DecisionRule rule;
  SetCalibration calibration;
  /// The class that the user named as the positive one; empty if none was.
  std::string positive;
  /// The one of two classes that had fewer training rows; empty if that is not known.
  std::string rarer{};

  void state(Archive& archive, std::size_t classes);
};

/// A model that is only scored need not be ready for sets at some later coverage.
enum class DecisionUse : std::uint8_t { kept, scored };

/// The file `loss` serves a system that has no loss matrix of its own.
DecisionState fit_decision(const Model& model, const Dataset& data, HeldOut& held_out,
                           DecisionUse use, const std::string& loss = "");

}  // namespace moot
