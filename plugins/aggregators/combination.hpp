// The two ways to add up weighted members: their probabilities, or their votes.
#pragma once

#include "common/probability.hpp"
#include "moot/aggregator.hpp"

namespace moot {

inline void add_probabilities(const Block& block, std::size_t row, std::span<const double> weights,
                              std::span<double> totals) {
  double* __restrict out = totals.data();
  for (std::size_t m = 0; m < weights.size(); ++m) {
    const double weight = weights[m];
    if (weight == 0) continue;
    const double* degrees = block.degrees(row, m).data();
    for (std::size_t k = 0; k < totals.size(); ++k) out[k] += weight * degrees[k];
  }
}

/// Totals that differ only by rounding are made equal, so that the lowest class wins their tie.
inline void add_votes(const Block& block, std::size_t row, std::span<const double> weights,
                      std::span<double> totals) {
  const std::int32_t* votes = block.votes().row(row).data();
  for (std::size_t m = 0; m < weights.size(); ++m) {
    if (votes[m] != no_vote) totals[votes[m]] += weights[m];
  }
  const double top = std::ranges::max(totals);
  for (double& total : totals) total = total >= top * (1 - tie) ? top : total;
}

/// Each member's own weight, or 1 each if those are all 0; and 0 for those that did not answer.
inline void own_weights(const Block& block, std::size_t row, std::span<double> weights) {
  double total = 0;
  for (std::size_t m = 0; m < weights.size(); ++m) {
    total += weights[m] = block.answered(row, m) ? block.member_weight(m) : 0;
  }
  for (std::size_t m = 0; m < weights.size() && total == 0; ++m)
    weights[m] = block.answered(row, m);
}

/// Writes the weights as shares, if they are asked for.
inline void explain(std::span<const double> weights, Matrix<double> shown, std::size_t row) {
  if (shown.empty()) return;
  std::ranges::copy(weights, shown.row(row).begin());
  normalise(shown.row(row));
}

}  // namespace moot
