// What the measures over N(x) have in common.
#pragma once

#include "common/probability.hpp"
#include "moot/confidence.hpp"

namespace moot {

template <std::int64_t DefaultK>
class LocalMeasure {
 public:
  static constexpr bool takes_weights = true;
  static Parameters parameters() { return Neighbourhood::windowed_parameters(DefaultK); }
  explicit LocalMeasure(const Setup& setup) : neighbourhood_(setup) {}

 protected:
  Neighbourhood neighbourhood_;
};

/// A member at a row of the block, and one neighbour of that row on which the member answered.
struct Pair {
  std::size_t row;
  std::size_t member;
  /// The neighbour's place in N(x), from 0, and its number among the validation rows.
  std::size_t place;
  std::size_t number;
  double distance;
  std::int32_t label;
  bool hit;
};

/// For each row and member, the mean of value(pair) with the weights weight(pair), times the
/// neighbours' own row weights.
template <class Weight, class Value>
void local_mean(const Neighbours& near, Matrix<double> means, const Weight& weight,
                const Value& value) {
  const Scratch<double> totals(means.columns());
  for (std::size_t r = 0; r < means.rows(); ++r) {
    std::ranges::fill(totals, 0.0);
    for (std::size_t i = 0; i < near.count(); ++i) {
      const std::uint32_t j = near.rows(r)[i];
      for (std::size_t m = 0; m < means.columns(); ++m) {
        if (!near.answered(j, m)) continue;
        const Pair pair{r, m, i, j, near.distances(r)[i], near.label(j), near.hits(j)[m] != 0};
        const double w = weight(pair) * near.row_weight(j);
        means(r, m) += w * value(pair);
        totals[m] += w;
      }
    }
    for (std::size_t m = 0; m < means.columns(); ++m) means(r, m) = ratio(means(r, m), totals[m]);
  }
}

/// The same, of the member's hits.
template <class Weight>
void local_accuracy(const Neighbours& near, Matrix<double> means, const Weight& weight) {
  local_mean(near, means, weight, [](const Pair& pair) { return static_cast<double>(pair.hit); });
}

inline double closeness(double distance) { return 1 / std::max(distance, 1e-10); }

}  // namespace moot
