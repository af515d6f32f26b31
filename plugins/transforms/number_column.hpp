// The cells of one column of numbers that are not missing, with their row weights.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "moot/transform.hpp"
#include "transforms/median.hpp"

namespace moot {

struct NumberColumn {
  NumberColumn(const Training& training, std::size_t column, bool weighted) {
    const Input rows = training.features();
    values.resize(rows.rows());
    std::size_t count = 0;
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      values[count] = rows(r, column);
      count += std::isnan(rows(r, column)) ? 0 : 1;
    }
    values.resize(count);
    for (std::size_t r = 0; weighted && r < rows.rows(); ++r) {
      if (!std::isnan(rows(r, column))) weights.push_back(training.weights()[r]);
    }
  }

  /// With whole weights, it is the median of the rows repeated that often. There must be a value.
  [[nodiscard]] double median() const {
    if (weights.empty()) return median_of(values);
    std::vector<std::size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
    const double half = std::accumulate(weights.begin(), weights.end(), 0.0) / 2;
    double reached = 0;
    for (std::size_t i = 0; i + 1 < order.size(); ++i) {
      reached += weights[order[i]];
      if (reached == half) return std::midpoint(values[order[i]], values[order[i + 1]]);
      if (reached > half) return values[order[i]];
    }
    return values[order.back()];
  }

  /// `count` of them, evenly spaced from the least value to the greatest, and interpolated.
  [[nodiscard]] std::vector<double> quantiles(std::size_t count) const {
    std::vector<std::pair<double, double>> sorted(values.size());
    for (std::size_t i = 0; i < sorted.size(); ++i)
      sorted[i] = {values[i], weights.empty() ? 1 : weights[i]};
    std::ranges::sort(sorted);
    // Each value stands at the middle of its weight.
    std::vector<double> places(sorted.size());
    for (std::size_t i = 1; i < sorted.size(); ++i)
      places[i] = places[i - 1] + (sorted[i - 1].second + sorted[i].second) / 2;
    std::vector<double> found;
    for (std::size_t q = 0, i = 0; q < count && !sorted.empty(); ++q) {
      const double wanted = places.back() * q / std::max<double>(count - 1, 1);
      while (i + 1 < sorted.size() && places[i + 1] <= wanted) ++i;
      found.push_back(i + 1 == sorted.size()
                          ? sorted[i].first
                          : std::lerp(sorted[i].first, sorted[i + 1].first,
                                      (wanted - places[i]) / (places[i + 1] - places[i])));
    }
    return found;
  }

  std::vector<double> values;
  /// Empty if every row counts once.
  std::vector<double> weights;
};

/// Calls visit(index, NumberColumn) for every column, on the host's threads.
template <class Visit>
void each_number_column(Host host, const Training& training, const Visit& visit) {
  // A task takes several columns of a short table, so that it outweighs the cost of starting it.
  constexpr std::size_t cells_per_task = 20'000;
  const std::size_t columns = training.features().columns();
  const std::size_t run = 1 + cells_per_task / (training.rows() + 1);
  const bool weighted = std::ranges::any_of(training.weights(), [](double w) { return w != 1; });
  host.parallel_for((columns + run - 1) / run, [&](std::size_t task) {
    for (std::size_t c = task * run; c < std::min(columns, (task + 1) * run); ++c) {
      visit(c, NumberColumn(training, c, weighted));
    }
  });
}

}  // namespace moot
