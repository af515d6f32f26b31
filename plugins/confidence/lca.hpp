// Accuracy on N_i, the part of N(x) whose class is the one that the member votes for at x.
#pragma once

#include "confidence/local_measure.hpp"

namespace moot {

/// Woods, Kegelmeyer and Bowyer (1997).
struct LocalClassAccuracy : LocalMeasure<7> {
  static constexpr const char* name = "lca";
  static constexpr const char* help = "local accuracy on neighbours of the class it votes for";
  using LocalMeasure::LocalMeasure;

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    local_accuracy(near, confidences, [&](const Pair& pair) {
      return pair.label == block.vote(pair.row, pair.member) ? 1.0 : 0.0;
    });
  }
};

/// Smits (2002).
struct ModifiedLocalAccuracy : LocalMeasure<7> {
  static constexpr const char* name = "mla";
  static constexpr const char* help = "as lca, with nearer neighbours weighing more";
  using LocalMeasure::LocalMeasure;

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    local_accuracy(near, confidences, [&](const Pair& pair) {
      return pair.label == block.vote(pair.row, pair.member) ? closeness(pair.distance) : 0;
    });
  }
};

}  // namespace moot
