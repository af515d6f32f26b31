// Growing one tree, best leaf first, from histograms of gradients (Ke and others, 2017).
//
// Each leaf has a histogram: for every column and bin, the Sums of its rows. After a split, only
// the smaller side's rows are counted, and the other's histogram is the parent's less that.
#pragma once

#include "boosting/binned_rows.hpp"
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

  /// Appends a tree that is fitted to the `sums` of some training `rows`, which are in order.
  void grow(std::span<const std::uint32_t> rows, const Sums* sums, float gradient_unit,
            float hessian_unit, Random random, TreeList& trees);
  /// For each input, the gain of all the splits on it so far.
  [[nodiscard]] const std::vector<double>& gains() const { return gains_; }

 private:
  struct Leaf {
    /// Its run of `rows_`.
    std::size_t first = 0;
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
  /// A column that this tree may use, and where its bins start in a histogram.
  struct Chosen {
    std::uint32_t column;
    std::uint32_t start;
  };

  void choose_columns(Random& random);
  void count_rows(std::span<const std::uint32_t> rows, std::span<const Chosen> columns,
                  Sums* histogram) const;
  void fill_histogram(const Leaf& leaf);
  [[nodiscard]] bool may_split(const Leaf& leaf) const;
  [[nodiscard]] Candidate best_split(const Leaf& leaf, std::span<const Chosen> columns,
                                     Random* random) const;
  void find_split(Leaf& leaf, Random& random) const;
  void keep_best_columns();
  /// Returns how many rows stay; they come first.
  std::size_t partition(const Leaf& leaf);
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
  std::vector<std::uint32_t> shuffled_columns_;
  std::vector<Chosen> chosen_;
  std::size_t histogram_size_ = 0;
  std::vector<Leaf> leaves_;
  /// A few spare ones follow, for looking ahead.
  std::vector<std::uint32_t> rows_;
  std::vector<std::uint32_t> staying_;
  std::vector<std::uint32_t> moving_;
  std::vector<Sums> histograms_;
  std::vector<Sums> partial_histograms_;
};

}  // namespace moot::gbdt
