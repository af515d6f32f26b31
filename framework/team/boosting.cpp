#include "team/boosting.hpp"

#include <algorithm>
#include <cmath>

#include "data/sampling.hpp"

namespace moot {

Boosting::Boosting(RowNumbers rows, const std::vector<std::int32_t>& labels, std::size_t classes)
    : rows_(std::move(rows)),
      labels_(picked(labels, rows_)),
      classes_(classes),
      weights_(rows_.size(), 1.0) {}

void Boosting::weigh(std::vector<double>& counts) const {
  double before = 0;
  double after = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    before += counts[rows_[i]];
    after += counts[rows_[i]] *= weights_[i];
  }
  for (const std::uint32_t row : rows_) counts[row] *= before / after;
}

double Boosting::learn(std::span<const std::int32_t> votes) {
  const auto n = static_cast<double>(rows_.size());
  double wrong = 0;
  for (std::size_t i = 0; i < votes.size(); ++i) wrong += votes[i] != labels_[i] ? weights_[i] : 0;
  // A team's size is fixed, so where SAMME would stop, at a member that is perfect or no better
  // than chance, the row weights start afresh. A perfect member counts as half a row wrong.
  const double error = (wrong > 0 ? wrong : 0.5) / n;
  const double odds = (1 - error) / error * (classes_ - 1.0);
  if (wrong == 0 || !(odds > 1)) {
    std::ranges::fill(weights_, 1.0);
    return odds > 1 ? std::log(odds) : 0;
  }
  const double mean = (n - wrong + wrong * odds) / n;
  for (std::size_t i = 0; i < votes.size(); ++i) {
    weights_[i] = std::max(1e-100, weights_[i] * (votes[i] != labels_[i] ? odds : 1) / mean);
  }
  return std::log(odds);
}

}  // namespace moot
