// Finds the sets of columns whose values together tell of the class: those within whose groups the
// residuals of a few trees are alike. It tries single columns, pairs and random sets, and then
// changes the best by one column at a time.
#pragma once

#include <map>

#include "features/groups.hpp"
#include "features/screen.hpp"
#include "moot/sdk/random.hpp"

namespace moot::features {

/// Inputs, in order.
using Cross = std::vector<std::uint32_t>;

class CrossSearch {
 public:
  CrossSearch(Host host, const Screen& screen, Random random) : host_(host), screen_(screen) {
    constexpr std::size_t most_columns = 25;
    constexpr std::size_t paired = 10;
    for (const std::uint32_t c : screen.ranked()) {
      if (columns_.size() == most_columns) break;
      for (const double cell : screen.column(c)) cells_[c].push_back(hash_of_cell(cell));
      if (2 * judged({c}).groups > screen.rows()) continue;
      columns_.push_back(c);
      consider({c});
    }
    for (std::size_t i = 0; i < std::min(paired, columns_.size()); ++i) {
      for (std::size_t j = 0; j < i; ++j) consider({columns_[i], columns_[j]});
    }
    try_random_sets(random);
    climb();
  }

  /// The best first. Of sets that make the same groups, only one is given.
  [[nodiscard]] std::vector<Cross> best(std::size_t most, double least_gain) const {
    std::vector<std::pair<Cross, Verdict>> all(tried_.begin(), tried_.end());
    std::ranges::stable_sort(
        all, {}, [](const auto& item) { return std::pair(-item.second.gain, item.first.size()); });
    std::vector<Cross> crosses;
    for (std::size_t i = 0; i < all.size() && crosses.size() < most; ++i) {
      const auto& [cross, verdict] = all[i];
      if (verdict.gain >= least_gain && (i == 0 || verdict.gain != all[i - 1].second.gain))
        crosses.push_back(cross);
    }
    return crosses;
  }

 private:
  struct Verdict {
    double gain;
    std::size_t groups;
  };

  [[nodiscard]] Verdict judged(const Cross& cross) const {
    Groups groups(screen_.rows());
    const std::vector<std::uint32_t> group_of = groups.add_rows(screen_.rows(), cross, cells_);
    return {screen_.gain_of_groups(group_of, groups.size()), groups.size()};
  }

  void consider(Cross cross) {
    std::ranges::sort(cross);
    if (!cross.empty() && !tried_.contains(cross) && !host_.should_stop())
      tried_[cross] = judged(cross);
  }

  void try_random_sets(Random& random) {
    constexpr std::size_t sets = 40;
    constexpr std::size_t drawn_from = 20;
    Cross pool(columns_.begin(), columns_.begin() + std::min(drawn_from, columns_.size()));
    for (std::size_t i = 0; i < sets; ++i) {
      random.shuffle(pool);
      consider(
          {pool.begin(), pool.begin() + std::min<std::size_t>(3 + random.below(6), pool.size())});
    }
  }

  void climb() {
    constexpr std::size_t steps = 4;
    constexpr std::size_t climbers = 2;
    constexpr double promising_gain = 4;
    for (std::size_t step = 0; step < steps; ++step) {
      for (const Cross& cross : best(climbers, promising_gain)) {
        for (const std::uint32_t c : columns_) {
          Cross changed = cross;
          if (std::erase(changed, c) == 0) changed.push_back(c);
          consider(std::move(changed));
        }
      }
    }
  }

  Host host_;
  const Screen& screen_;
  /// The useful inputs whose values repeat, the best first, and the hashes of their cells.
  std::vector<std::uint32_t> columns_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> cells_;
  std::map<Cross, Verdict> tried_;
};

}  // namespace moot::features
