// Exact Euclidean search among profiles that are mostly zeros, as those of trees on many classes
// are. Each cell of the profile lists the rows where it is not zero, so a query visits only the
// rows that share a cell with it: |a - b|^2 = |a|^2 + |b|^2 - 2 a.b.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "common/probability.hpp"
#include "moot/sdk/archive.hpp"
#include "moot/sdk/block.hpp"

namespace moot {

class SparseProfiles {
 public:
  /// Whether at most an eighth of the cells are not zero.
  static bool suits(const Block& validation) {
    std::size_t filled = 0;
    for (std::size_t r = 0; r < validation.rows(); ++r)
      each_cell(validation, r, [&](std::size_t /*cell*/, double /*degree*/) { ++filled; });
    return filled > 0 &&
           8 * filled <= validation.rows() * validation.members() * validation.classes();
  }

  void build(const Block& validation) {
    starts_.assign(validation.members() * validation.classes() + 1, 0);
    squares_.assign(validation.rows(), 0.0);
    for (std::size_t r = 0; r < validation.rows(); ++r)
      each_cell(validation, r, [&](std::size_t cell, double /*degree*/) { ++starts_[cell + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    rows_.resize(starts_.back());
    degrees_.resize(starts_.back());
    std::vector<std::uint64_t> next = starts_;
    for (std::uint32_t r = 0; r < validation.rows(); ++r) {
      each_cell(validation, r, [&](std::size_t cell, double degree) {
        rows_[next[cell]] = r;
        degrees_[next[cell]++] = degree;
        squares_[r] += degree * degree;
      });
    }
  }

  /// 0 until it is built.
  [[nodiscard]] std::size_t size() const { return squares_.size(); }

  /// Fills rows x k, nearest first; of rows that tie, the earlier comes first.
  void search(const Block& block, std::size_t k, std::uint32_t* found) const {
    const Scratch<double> products(size());
    const Scratch<std::pair<double, std::uint32_t>> ranked(size());
    for (std::size_t r = 0; r < block.rows(); ++r) {
      std::ranges::fill(products, 0.0);
      each_cell(block, r, [&](std::size_t cell, double degree) {
        for (std::size_t i = starts_[cell]; i < starts_[cell + 1]; ++i)
          products[rows_[i]] += degree * degrees_[i];
      });
      for (std::uint32_t j = 0; j < size(); ++j) {
        const bool is_itself = block.numbers() != nullptr && block.numbers()[r] == j;
        ranked[j] = {is_itself ? HUGE_VAL : squares_[j] - 2 * products[j], j};
      }
      std::partial_sort(ranked.begin(), ranked.begin() + k, ranked.end());
      for (std::size_t i = 0; i < k; ++i) *found++ = ranked[i].second;
    }
  }

  void state(Archive& archive, std::size_t width) {
    archive(starts_, rows_, degrees_, squares_);
    archive.require(size() > 0 && starts_.size() == width + 1 && std::ranges::is_sorted(starts_) &&
                    starts_.back() == rows_.size() && rows_.size() == degrees_.size() &&
                    all_finite(degrees_) && all_finite(squares_));
    for (const std::uint32_t row : rows_) archive.require(row < size());
  }

 private:
  /// The cells of a row's profile that are not zero. As in `Profiles`, a member that did not answer
  /// has equal degrees.
  template <class Visit>
  static void each_cell(const Block& block, std::size_t r, const Visit& visit) {
    const std::size_t classes = block.classes();
    for (std::size_t m = 0; m < block.members(); ++m) {
      const bool answered = block.answered(r, m);
      const std::span<const double> degrees = block.degrees(r, m);
      for (std::size_t k = 0; k < classes; ++k) {
        if (!answered || degrees[k] != 0)
          visit(m * classes + k, answered ? degrees[k] : 1.0 / classes);
      }
    }
  }

  /// Where each cell's entries start in `rows_` and `degrees_`.
  std::vector<std::uint64_t> starts_;
  std::vector<std::uint32_t> rows_;
  std::vector<double> degrees_;
  /// Each profile's squared length.
  std::vector<double> squares_;
};

}  // namespace moot
