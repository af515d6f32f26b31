// Multiple classifier behaviour (Giacinto and Roli, 2001): accuracy on the part of N(x) where the
// team votes much as it does at x, or on all of N(x) if there is none.
#pragma once

#include "confidence/local_measure.hpp"

namespace moot {

class BehaviourAccuracy : LocalMeasure<7> {
 public:
  static constexpr const char* name = "mcb";
  static constexpr const char* help = "local accuracy on neighbours where the team votes alike";
  using LocalMeasure::takes_weights;
  static Parameters parameters() {
    return LocalMeasure::parameters() +
           Parameters{Parameter::number("similarity", 0.7, "more than this share must vote alike")
                          .between(0, 1)};
  }
  explicit BehaviourAccuracy(const Setup& setup)
      : LocalMeasure(setup), similarity_(setup.number("similarity")) {}

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    const Scratch<double> memory(block.rows() * near.count());
    const Matrix<double> counted(memory.data(), block.rows(), near.count());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t i = 0; i < near.count(); ++i) {
        counted(r, i) = alike(block.votes().row(r), near.votes(near.rows(r)[i]));
      }
      if (sum(counted.row(r)) == 0) std::ranges::fill(counted.row(r), 1.0);
    }
    local_accuracy(near, confidences,
                   [&](const Pair& pair) { return counted(pair.row, pair.place); });
  }

 private:
  [[nodiscard]] bool alike(std::span<const std::int32_t> here,
                           std::span<const std::int32_t> there) const {
    unsigned same = 0;
    unsigned both = 0;
    for (std::size_t m = 0; m < here.size(); ++m) {
      both += here[m] != no_vote && there[m] != no_vote;
      same += here[m] != no_vote && here[m] == there[m];
    }
    return ratio(same, both) > similarity_ + tie;
  }

  double similarity_;
};

}  // namespace moot
