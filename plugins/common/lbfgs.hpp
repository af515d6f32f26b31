// Limited-memory BFGS (Liu and Nocedal, 1989) with backtracking, for smooth convex losses.
#pragma once

#include <deque>
#include <vector>

#include "common/probability.hpp"

namespace moot {

/// `loss(x, gradient)` returns the value and fills the gradient. Stops when no slope exceeds
/// `tolerance`.
template <class Loss>
void minimise(std::vector<double>& x, const Loss& loss, std::size_t iterations, double tolerance) {
  constexpr std::size_t remembered = 12;
  struct Change {
    std::vector<double> step;
    std::vector<double> slope;
    double curvature;
    double share = 0;
  };
  const auto add_scaled = [](std::vector<double>& to, double factor,
                             const std::vector<double>& from) {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
  };
  std::deque<Change> history;
  std::vector<double> gradient(x.size());
  double value = loss(x, gradient);
  for (std::size_t round = 0; round < iterations; ++round) {
    if (std::ranges::all_of(gradient, [&](double g) { return std::abs(g) < tolerance; })) return;
    std::vector<double> direction = gradient;
    for (Change& change : history) {
      change.share = dot(change.step, direction) / change.curvature;
      add_scaled(direction, -change.share, change.slope);
    }
    if (!history.empty()) {
      const double scale = history[0].curvature / dot(history[0].slope, history[0].slope);
      for (double& component : direction) component *= scale;
    }
    for (auto change = history.rbegin(); change != history.rend(); ++change) {
      add_scaled(direction, change->share - dot(change->slope, direction) / change->curvature,
                 change->step);
    }

    const double descent = dot(gradient, direction);
    Change change{x, gradient, 0};
    for (int halvings = 0;; ++halvings) {
      if (halvings == 40) return;
      const double length = std::ldexp(1.0, -halvings);
      change.step = x;
      add_scaled(change.step, -length, direction);
      const double trial = loss(change.step, change.slope);
      if (trial <= value - 1e-4 * length * descent) {
        value = trial;
        break;
      }
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double moved = change.step[i];
      const double sloped = change.slope[i];
      change.step[i] = moved - std::exchange(x[i], moved);
      change.slope[i] = sloped - std::exchange(gradient[i], sloped);
    }
    change.curvature = dot(change.step, change.slope);
    if (change.curvature > 1e-300) history.push_front(std::move(change));
    if (history.size() > remembered) history.pop_back();
  }
}

}  // namespace moot
