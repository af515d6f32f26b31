// Euclidean local accuracy (Štefka and Holeňa, 2008): the share of N(x) that a member gets right.
#pragma once

#include "confidence/local_measure.hpp"

namespace moot {

struct LocalAccuracy : LocalMeasure<20> {
  static constexpr const char* name = "ela";
  static constexpr const char* help = "local accuracy: the member's share of right votes nearby";
  using LocalMeasure::LocalMeasure;

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    const std::size_t members = block.members();
    const Scratch<std::int32_t> counts(2 * members);
    std::int32_t* __restrict hits = counts.data();
    std::int32_t* __restrict answers = hits + members;
    for (std::size_t r = 0; r < block.rows(); ++r) {
      std::fill_n(hits, members, 0);
      std::fill_n(answers, members, near.count());
      for (const std::uint32_t j : near.rows(r)) {
        const std::uint8_t* hit = near.hits(j).data();
        for (std::size_t m = 0; m < members; ++m) hits[m] += hit[m];
        if (near.complete()) continue;
        const std::int32_t* vote = near.votes(j).data();
        for (std::size_t m = 0; m < members; ++m) answers[m] -= vote[m] == no_vote ? 1 : 0;
      }
      for (std::size_t m = 0; m < members; ++m) {
        confidences(r, m) = static_cast<double>(hits[m]) / std::max(answers[m], 1);
      }
    }
  }
};

}  // namespace moot
