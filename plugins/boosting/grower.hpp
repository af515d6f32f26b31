// Growing one tree, best leaf first, from histograms of gradients (Ke and others, 2017).
//
// After a split, only the smaller side's rows are counted. The other side's histograms are the
// parent's less those.
#pragma once

#include "boosting/histograms.hpp"
#include "boosting/split_search.hpp"

namespace moot::gbdt {

struct TreeShape {
  std::size_t leaves;
  std::size_t depth;
  std::size_t min_leaf;
  double rate;
  double l2;
  double column_share;
  std::size_t most_columns;
  bool random_thresholds;
  /// Empty, or for each input the sign that a tree's value never moves against, or 0.
  std::vector<int> monotone{};
};

class Grower {
 public:
  /// The data must outlive it.
  Grower(Host host, const BinnedRows& data, const TreeShape& shape);

  /// The rows that the next trees are fitted to: 255 for each of those, and 0 for the others.
  std::span<std::uint8_t> is_drawn() { return {rows_.is_drawn.data(), data_.training}; }
  /// Appends a tree that is fitted to the `sums` of the drawn rows, which are `count` in all, and
  /// adds its values to the `scores` of all rows.
  void grow(std::size_t count, const Sums* sums, float gradient_unit, float hessian_unit,
            Random random, TreeList& trees, double* scores);
  /// For each input, the gain of all the splits on it so far.
  [[nodiscard]] const std::vector<double>& gains() const { return gains_; }

 private:
  struct Leaf {
    /// Of its drawn rows.
    std::size_t count = 0;
    std::size_t depth = 0;
    Sums total = 0;
    Sums* histogram = nullptr;
    Candidate best;
    /// Its step stays within these. With no penalty, a leaf of nearly sure rows could otherwise
    /// take a step without bound.
    double lowest = -20;
    double highest = 20;
  };

  void choose_columns(Random& random);
  [[nodiscard]] bool may_split(const Leaf& leaf) const;
  /// Among `count` of the chosen columns, from the place `first` on.
  [[nodiscard]] Candidate best_split(const Leaf& leaf, std::size_t first, std::size_t count,
                                     Random* random) const;
  void find_split(Leaf& leaf, Random& random) const;
  void keep_best_columns();
  /// Moves rows to the new leaf, and returns how many of the drawn ones those are.
  std::size_t move_rows(const Candidate& best, std::uint8_t leaf, std::uint8_t new_leaf);
  void split(std::size_t leaf, Random& random);
  [[nodiscard]] double step_of(const Leaf& leaf) const;
  [[nodiscard]] int sign_of(std::size_t input) const {
    return shape_.monotone.empty() ? 0 : shape_.monotone[input];
  }

  Host host_;
  const BinnedRows& data_;
  TreeShape shape_;

  std::vector<double> gains_;
  const Sums* sums_ = nullptr;
  SplitRule rule_{};
  /// The places of the columns that this tree may use, in order.
  std::vector<std::uint32_t> chosen_;
  std::vector<Leaf> leaves_;
  RowLeaves rows_;
  HistogramCounter counter_;
  std::vector<Sums> histograms_;
};

}  // namespace moot::gbdt
