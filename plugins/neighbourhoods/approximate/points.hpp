// The rows to search among, and their exact distances from a query.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "moot/sdk/index.hpp"

namespace moot::approximate {

class Points {
 public:
  Points(std::size_t columns, std::uint32_t metric) : columns_(columns), metric_(metric) {
    if (columns == 0) throw std::runtime_error("neighbour search needs at least one feature");
  }

  [[nodiscard]] std::size_t size() const { return values_.size() / columns_; }
  [[nodiscard]] Matrix<const double> all() const { return {values_.data(), size(), columns_}; }
  [[nodiscard]] bool is_manhattan() const { return metric_ == MOOT_MANHATTAN; }

  /// Makes a point of a row's features. The cosine distance of two rows is half the squared
  /// distance of their unit vectors, so under that metric a point has length 1.
  void place(std::span<const double> row, std::span<double> point) const {
    std::ranges::copy(row, point.begin());
    if (metric_ != MOOT_COSINE) return;
    // Dividing by the largest value first keeps the squares from overflowing.
    double largest = 0;
    for (const double value : row) largest = std::max(largest, std::abs(value));
    if (largest == 0) return;
    double squares = 0;
    for (double& value : point) {
      value /= largest;
      squares += value * value;
    }
    for (double& value : point) value /= std::sqrt(squares);
  }

  void assign(Matrix<const double> rows) {
    values_.assign(rows.rows() * columns_, 0);
    for (std::size_t r = 0; r < rows.rows(); ++r) put(rows.row(r), r);
  }

  void put(std::span<const double> row, std::size_t slot) {
    values_.resize(std::max(values_.size(), (slot + 1) * columns_));
    place(row, {&values_[slot * columns_], columns_});
  }

  /// Fills `slots` and `distances` with the nearest of the candidates. The lower slot wins a tie.
  void rank(std::span<const double> query, std::span<const std::uint32_t> candidates,
            std::span<std::uint32_t> slots, std::span<double> distances) const {
    const Scratch<std::pair<double, std::uint32_t>> ranked(candidates.size());
    for (std::size_t i = 0; i < candidates.size(); ++i)
      ranked[i] = {sum_of_gaps(query, candidates[i]), candidates[i]};
    std::partial_sort(ranked.begin(), ranked.begin() + slots.size(), ranked.end());
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const auto [sum, slot] = ranked[i];
      slots[i] = slot;
      distances[i] = is_manhattan() ? sum : metric_ == MOOT_COSINE ? sum / 2 : std::sqrt(sum);
    }
  }

  void state(Archive& archive) {
    archive(values_);
    archive.require(values_.size() % columns_ == 0 &&
                    std::ranges::all_of(values_, [](double x) { return std::isfinite(x); }));
  }

 private:
  /// A sum that overflows counts as the largest number, because the host wants finite distances.
  [[nodiscard]] double sum_of_gaps(std::span<const double> query, std::size_t slot) const {
    double sum = 0;
    for (std::size_t j = 0; j < columns_; ++j) {
      const double gap = query[j] - values_[slot * columns_ + j];
      sum += is_manhattan() ? std::abs(gap) : gap * gap;
    }
    return std::fmin(sum, std::numeric_limits<double>::max());
  }

  std::size_t columns_;
  std::uint32_t metric_;
  std::vector<double> values_;
};

}  // namespace moot::approximate
