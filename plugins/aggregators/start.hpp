// Where an online aggregator starts from.
#pragma once

#include "moot/aggregator.hpp"

namespace moot {

inline Parameter start_parameter() {
  return Parameter::choice("start", {"validation", "prior"},
                           "replay the validation rows in order, or start afresh");
}

inline bool replays_validation(const Setup& setup) { return setup.is("start", "validation"); }

}  // namespace moot
