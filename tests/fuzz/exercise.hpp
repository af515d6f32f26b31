// Uses a model as the commands would, so that a state which only looks sound shows itself.
#pragma once

#include <cmath>
#include <vector>

#include "moot/host/model.hpp"
#include "moot/host/runtime.hpp"
#include "require.hpp"

namespace moot::fuzz {

inline const Registry& quiet_registry() {
  static const Registry registry = [] {
    set_threads(1);
    set_warning_handler([](const std::string&) {});
    return Registry();
  }();
  return registry;
}

inline void exercise(Model& model) {
  constexpr std::size_t count = 3;
  const std::size_t inputs = model.schema().inputs.size();
  std::vector<double> values(count * inputs);
  std::vector<const char*> texts(count * inputs);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = i % 7 == 6 ? NAN : 0.125 * static_cast<double>(i % 7);
    texts[i] = i % 3 == 2 ? nullptr : i % 3 == 1 ? "unseen" : "red";
  }
  std::vector<double> probabilities(count * model.classes().size());
  std::vector<std::int32_t> votes(count * model.members());
  std::vector<double> confidences(votes.size());
  std::vector<double> weights(votes.size());
  model.predict({count, values.data(), texts.data()},
                {probabilities.data(), votes.data(), confidences.data(), weights.data()});
  for (const double p : probabilities)
    require(p >= 0 && p <= 1 + 1e-9, "a probability is in [0, 1]");
  for (const std::int32_t vote : votes)
    require(vote < std::ssize(model.classes()), "a vote is a class");
  static_cast<void>(model.figures());

  // The saved model may have left tickets open.
  model.learn(model.steps(), model.classes().at(0));
  for (const std::string& label : {model.classes().at(1), std::string("a new class")}) {
    model.learn(model.observe({1, values.data(), texts.data()}).ticket, label);
    static_cast<void>(model.bytes());
  }
}

}  // namespace moot::fuzz
