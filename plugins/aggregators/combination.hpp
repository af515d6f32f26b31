// The two ways to add up weighted members: their probabilities, or their votes.
#pragma once

#include "common/probability.hpp"
#include "moot/aggregator.hpp"
#include "moot/graph.hpp"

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

// The same two in an ONNX graph, from rows x members x classes degrees.

inline graph::Tensor added_probabilities(graph::Tensor degrees,
                                         const std::vector<double>& weights) {
  return (degrees * graph::Array(weights).shaped({weights.size(), 1}))
      .reduced("ReduceSum", 1, false);
}

inline graph::Tensor added_votes(graph::Tensor degrees, const std::vector<double>& weights) {
  const graph::Tensor is_top =
      ((degrees >= degrees.reduced("ReduceMax", 2, true)) & (degrees > 0.0)).as();
  // The lowest class wins a member's own tie.
  const graph::Tensor is_first = is_top.with("CumSum", graph::Array::integer(2)) < 1.5;
  const graph::Tensor totals = added_probabilities(where(is_first, is_top, 0.0), weights);
  const graph::Tensor top = totals.reduced("ReduceMax", 1, true);
  return where(totals >= top * (1 - tie), top, totals);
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
