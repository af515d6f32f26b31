// Euclidean local match (Štefka and Holeňa, 2008): the share of N(x) whose class is the one that a
// member votes for at x.
#pragma once

#include "confidence/local_measure.hpp"

namespace moot {

struct LocalMatch : LocalMeasure<20> {
  static constexpr const char* name = "elm";
  static constexpr const char* help =
      "local match: the share of neighbours in the class it votes for";
  using LocalMeasure::LocalMeasure;

  void score(const Block& block, Matrix<double> confidences) const {
    const Neighbours near = neighbourhood_.of(block);
    const Scratch<double> shares(block.classes());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      std::ranges::fill(shares, 0.0);
      for (const std::uint32_t j : near.rows(r)) shares[near.label(j)] += near.row_weight(j);
      normalise(shares);
      for (std::size_t m = 0; m < block.members(); ++m) {
        if (block.answered(r, m)) confidences(r, m) = shares[block.vote(r, m)];
      }
    }
  }
};

}  // namespace moot
