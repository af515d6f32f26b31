// Frienemy pruning (Oliveira, Cavalcanti and Sabourin, 2017), as a measure for an aggregator's
// `prune`: 1 if the member is right on two classes within N(x), else 0.
#pragma once

#include "confidence/local_measure.hpp"

namespace moot {

struct Frienemy : LocalMeasure<7> {
  static constexpr const char* name = "frienemy";
  static constexpr const char* help = "1 if the member is right on two classes nearby; for prune";
  using LocalMeasure::LocalMeasure;

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        std::int32_t last = no_vote;
        for (const std::uint32_t j : near.rows(r)) {
          if (near.hits(j)[m] == 0 || near.row_weight(j) == 0) continue;
          if (last != no_vote && last != near.label(j)) confidences(r, m) = 1;
          last = near.label(j);
        }
      }
    }
  }
};

}  // namespace moot
