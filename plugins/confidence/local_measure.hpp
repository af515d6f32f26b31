// What the measures over N(x) that keep no state of their own have in common.
#pragma once

#include "common/probability.hpp"
#include "moot/confidence.hpp"

namespace moot {

template <std::int64_t DefaultK>
class LocalMeasure {
 public:
  static Parameters parameters() { return Neighbourhood::windowed_parameters(DefaultK); }
  explicit LocalMeasure(const Setup& setup) : neighbourhood_(setup) {}

 protected:
  Neighbourhood neighbourhood_;
};

/// For each row and member, the mean of value(j, member) over the neighbours j that the member
/// answered, each weighing weight(row, member, j, distance).
template <class Weight, class Value>
void local_mean(const Neighbours& near, Matrix<double> means, const Weight& weight,
                const Value& value) {
  const Scratch<double> totals(means.columns());
  for (std::size_t r = 0; r < means.rows(); ++r) {
    std::ranges::fill(totals, 0.0);
    for (std::size_t i = 0; i < near.count(); ++i) {
      const std::uint32_t j = near.rows(r)[i];
      for (std::size_t m = 0; m < means.columns(); ++m) {
        const double w = near.answered(j, m) ? weight(r, m, j, near.distances(r)[i]) : 0;
        means(r, m) += w * value(j, m);
        totals[m] += w;
      }
    }
    for (std::size_t m = 0; m < means.columns(); ++m) means(r, m) = ratio(means(r, m), totals[m]);
  }
}

/// The same, of the member's hits.
template <class Weight>
void local_accuracy(const Neighbours& near, Matrix<double> means, const Weight& weight) {
  local_mean(near, means, weight, [&](std::size_t j, std::size_t m) { return near.hits(j)[m]; });
}

inline double closeness(double distance) { return 1 / std::max(distance, 1e-10); }

}  // namespace moot
