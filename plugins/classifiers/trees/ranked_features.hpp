// Each feature's values replaced by their ranks: sorted once, for all the trees of a team.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "moot/sdk/matrix.hpp"

namespace moot {

struct RankedFeature {
  /// Distinct and ascending.
  std::vector<double> values;
  /// One index into `values` per row, in whichever is not empty. Bytes keep more in the cache.
  std::vector<std::uint8_t> small_ranks;
  std::vector<std::uint32_t> ranks;
};

class RankedFeatures {
 public:
  static constexpr const char* key = "moot.trees.ranks.1";

  explicit RankedFeatures(Matrix<const double> rows)
      : rows_(rows), once_(rows.columns()), features_(rows.columns()) {}

  /// Ranks on first use, which spreads the work over the threads that grow trees.
  const RankedFeature& operator[](std::size_t feature) const {
    std::call_once(once_[feature], [&] {
      if (!rank_few(feature)) rank_many(feature);
    });
    return features_[feature];
  }

  /// The ranks of all features, row by row. Made on first use.
  Matrix<const std::uint32_t> by_row() const {
    // Threads that get here together share the ranking.
    for (std::size_t j = unclaimed_++; j < rows_.columns(); j = unclaimed_++) (*this)[j];
    std::call_once(by_row_once_, [&] {
      by_row_.resize(rows_.rows() * rows_.columns());
      for (std::size_t j = 0; j < rows_.columns(); ++j) {
        const RankedFeature& ranked = (*this)[j];
        for (std::size_t r = 0; r < rows_.rows(); ++r) {
          by_row_[r * rows_.columns() + j] =
              ranked.ranks.empty() ? ranked.small_ranks[r] : ranked.ranks[r];
        }
      }
    });
    return {by_row_.data(), rows_.rows(), rows_.columns()};
  }

 private:
  /// For at most 256 distinct values, which a hash table finds with no sort of the rows.
  bool rank_few(std::size_t feature) const {
    constexpr std::size_t most = 256;
    std::unordered_map<double, std::uint8_t> order_seen;
    std::vector<std::uint8_t> ranks(rows_.rows());
    for (std::size_t r = 0; r < ranks.size(); ++r) {
      ranks[r] = order_seen.try_emplace(rows_(r, feature), order_seen.size()).first->second;
      if (order_seen.size() > most) return false;
    }
    RankedFeature& ranked = features_[feature];
    for (const auto& [value, order] : order_seen) ranked.values.push_back(value);
    std::ranges::sort(ranked.values);
    std::uint8_t rank_of[most];
    for (std::size_t i = 0; i < ranked.values.size(); ++i)
      rank_of[order_seen[ranked.values[i]]] = i;
    for (std::uint8_t& rank : ranks) rank = rank_of[rank];
    ranked.small_ranks = std::move(ranks);
    return true;
  }

  void rank_many(std::size_t feature) const {
    std::vector<std::pair<double, std::uint32_t>> sorted(rows_.rows());
    for (std::uint32_t r = 0; r < sorted.size(); ++r) sorted[r] = {rows_(r, feature), r};
    std::ranges::sort(sorted, {}, &std::pair<double, std::uint32_t>::first);
    RankedFeature& ranked = features_[feature];
    ranked.ranks.resize(sorted.size());
    for (const auto& [value, row] : sorted) {
      if (ranked.values.empty() || value != ranked.values.back()) ranked.values.push_back(value);
      ranked.ranks[row] = ranked.values.size() - 1;
    }
  }

  Matrix<const double> rows_;
  mutable std::vector<std::once_flag> once_;
  mutable std::vector<RankedFeature> features_;
  mutable std::atomic<std::size_t> unclaimed_ = 0;
  mutable std::once_flag by_row_once_;
  mutable std::vector<std::uint32_t> by_row_;
};

}  // namespace moot
