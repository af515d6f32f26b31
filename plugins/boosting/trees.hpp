// Boosted trees in a form that takes many rows at once.
//
// A tree is the list of its splits, in the order in which they were made. All rows start in leaf 0,
// and split i moves some rows of one leaf to the new leaf i + 1. A row's leaf and its bins are
// bytes, so a few vector instructions carry out a split for 32 rows, with no branch and no search.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "moot/sdk/archive.hpp"

namespace moot::gbdt {

/// A bit for each bin.
using BinSet = std::array<std::uint8_t, 32>;

struct Split {
  std::uint32_t column = 0;
  /// For a category, 1 + the place of the set of bins that stay; 0 for a number.
  std::uint32_t set = 0;
  std::uint8_t leaf = 0;
  /// For a number, the bins from `low` to `low + span` stay. With `low` 1, missing cells move.
  std::uint8_t low = 0;
  std::uint8_t span = 0;
  std::uint8_t unused = 0;

  [[nodiscard]] bool moves(std::uint8_t bin, const BinSet* sets) const {
    if (set != 0) return (sets[set - 1][bin / 8] >> bin % 8 & 1) == 0;
    return static_cast<std::uint8_t>(bin - low) > span;
  }
};

/// The kernels take rows in whole tiles.
inline constexpr std::size_t tile_rows = 128;
constexpr std::size_t in_tiles(std::size_t rows) {
  return (rows + tile_rows - 1) / tile_rows * tile_rows;
}

/// The bin of column c in row r is cells[c * stride + r].
struct BinColumns {
  const std::uint8_t* cells;
  std::size_t stride;
};

}  // namespace moot::gbdt

template <>
inline constexpr bool moot::stored_as_bytes<moot::gbdt::Split> = true;
template <>
inline constexpr bool moot::stored_as_bytes<moot::gbdt::BinSet> = true;

namespace moot::gbdt {

class TreeList {
 public:
  static constexpr std::size_t most_leaves = 256;

  /// A split as a walk from the root meets it. The first `most_leaves` nodes stand for the leaves
  /// of those numbers, and lead back to themselves.
  struct Node {
    std::uint32_t column = 0;
    /// Its place among `staying_`.
    std::uint32_t set = 0;
    /// The next node of the rows that move, and of those that stay.
    std::array<std::uint32_t, 2> next{};
  };
  /// One tree. Split i is the node `root` + i.
  struct Tree {
    std::span<const Split> splits;
    std::span<const Node> nodes;
    std::span<const float> values;
    const BinSet* sets;
    std::size_t root;
  };

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  /// link() must have been called.
  [[nodiscard]] Tree tree(std::size_t t) const {
    const std::size_t first = starts_[t];
    const std::size_t count = starts_[t + 1] - first;
    const std::size_t root = most_leaves + first;
    return {{splits_.data() + first, count},
            {nodes_.data() + root, count},
            {&values_[first + t], count + 1},
            sets_.data(),
            root};
  }
  /// The splits' sets are places among `sets`. There is one value more than there are splits.
  void add(std::span<const Split> splits, std::span<const BinSet> sets,
           std::span<const float> values);
  /// Keeps the first trees.
  void cut_to(std::size_t count);
  [[nodiscard]] std::vector<bool> columns_read(std::size_t columns) const;

  /// Adds the tree's value to the score of each row, for whole tiles of rows.
  void add_values(std::size_t tree, BinColumns bins, std::size_t rows, double* scores) const;
  /// The same for all trees and one row, by walks from the roots. Tree t adds to the score at
  /// t % count * stride. link() must have been called.
  void add_values(const std::uint8_t* bins, std::size_t count, std::size_t stride,
                  double* scores) const;
  void link();

  void state(Archive& archive, std::size_t columns);

 private:
  /// Of each tree among the splits, and then the end.
  std::vector<std::uint32_t> starts_{0};
  std::vector<Split> splits_;
  std::vector<BinSet> sets_;
  std::vector<float> values_;
  // link() makes these two.
  std::vector<Node> nodes_;
  /// The bins that stay, so that a walk treats numbers and categories alike.
  std::vector<BinSet> staying_;
};

}  // namespace moot::gbdt
