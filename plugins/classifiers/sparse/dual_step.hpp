// One step of stochastic dual coordinate ascent on the log loss (Shalev-Shwartz and Zhang, 2013).
//
// The weights are a sum over the rows: row i adds x_i (e_y - q_i) weight_i / penalty, where e_y
// marks its class and q_i is a distribution. At the optimum q_i is the model's own answer for the
// row. A step makes that true for one row: it solves q = softmax(s - stiffness (q - q_i)), where s
// are the row's present scores, and its stiffness is weight_i |x_i|^2 / penalty.
#pragma once

#include "common/probability.hpp"

namespace moot::sparse {

/// Replaces `q` by that solution, by Newton's method on its logarithms.
inline void take_dual_step(std::span<const double> scores, double stiffness, std::span<double> q) {
  constexpr std::size_t most_rounds = 10;
  constexpr double longest_move = 2;
  const std::size_t classes = scores.size();
  const Scratch<double> memory(3 * classes);
  const std::span<double> before(memory.data(), classes);
  const std::span<double> logs(memory.data() + classes, classes);
  const std::span<double> moves(memory.data() + 2 * classes, classes);
  std::ranges::copy(q, before.begin());
  std::ranges::copy(scores, q.begin());
  softmax(q);
  // A class rises by about 1 / stiffness at most, and the method is safest coming from above.
  for (std::size_t k = 0; k < classes; ++k)
    q[k] = std::max({before[k], std::min(q[k], 1 / (1 + stiffness)), 1e-30});
  normalise(q);
  std::ranges::copy(q, logs.begin());
  simd::log(logs);

  for (std::size_t round = 0; round < most_rounds; ++round) {
    // The Jacobian is diagonal but for one rank, which only shifts all the residuals alike.
    double shift = 0;
    double mass = 0;
    for (std::size_t k = 0; k < classes; ++k) {
      moves[k] = scores[k] - logs[k] - stiffness * (q[k] - before[k]);
      shift += q[k] / (1 + stiffness * q[k]) * moves[k];
      mass += q[k] / (1 + stiffness * q[k]);
    }
    double moved = 0;
    for (std::size_t k = 0; k < classes; ++k) {
      const double move = (moves[k] - shift / mass) / (1 + stiffness * q[k]);
      logs[k] += std::clamp(move, -longest_move, longest_move);
      moved += q[k] * std::abs(move);
    }
    std::ranges::copy(logs, q.begin());
    softmax(q);
    if (moved * (1 + stiffness) < 0.05) break;
  }
}

}  // namespace moot::sparse
