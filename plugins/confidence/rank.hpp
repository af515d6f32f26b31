// Classifier rank (Sabourin, Mitiche, Thomas and Nagy, 1993): the run of hits from the nearest
// neighbour up to the first miss, as a share of N(x).
#pragma once

#include "confidence/local_measure.hpp"

namespace moot {

struct Rank : LocalMeasure<7> {
  static constexpr const char* name = "rank";
  static constexpr const char* help = "right votes from the nearest neighbour up to the first miss";
  using LocalMeasure::LocalMeasure;

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    for (std::size_t r = 0; r < block.rows(); ++r) {
      for (std::size_t m = 0; m < block.members(); ++m) {
        unsigned unbroken = 1;
        double run = 0;
        double answers = 0;
        for (const std::uint32_t j : near.rows(r)) {
          if (!near.answered(j, m) || near.row_weight(j) == 0) continue;
          unbroken &= near.hits(j)[m];
          run += unbroken * near.row_weight(j);
          answers += near.row_weight(j);
        }
        confidences(r, m) = ratio(run, answers);
      }
    }
  }
};

}  // namespace moot
