// Diversity as in DES-KNN (Soares, Santana, Canuto and de Souto, 2006): 1 less the share of N(x) on
// which the member and another are both wrong, averaged over the others.
#pragma once

#include "confidence/local_measure.hpp"

namespace moot {

/// For one row: the share of the others that a wrong member is wrong together with.
inline double shared_fault(std::span<const std::int32_t> votes, std::int32_t label) {
  const double answers = votes.size() - std::ranges::count(votes, no_vote);
  return std::max(0.0, ratio(answers - std::ranges::count(votes, label) - 1, answers - 1));
}

struct DoubleFault : LocalMeasure<7> {
  static constexpr const char* name = "double_fault";
  static constexpr const char* help = "how rarely the member is wrong together with others, nearby";
  using LocalMeasure::LocalMeasure;

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    const Scratch<double> memory(block.rows() * near.count());
    const Matrix<double> faults(memory.data(), block.rows(), near.count());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t i = 0; i < near.count(); ++i) {
        faults(r, i) = shared_fault(near.votes(near.rows(r)[i]), near.label(near.rows(r)[i]));
      }
    }
    local_mean(
        near, confidences, [](const Pair& /*pair*/) { return 1.0; },
        [&](const Pair& pair) { return pair.hit ? 1 : 1 - faults(pair.row, pair.place); });
  }
};

}  // namespace moot
