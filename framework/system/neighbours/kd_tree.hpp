// Candidates for the nearest neighbours in few dimensions.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "system/neighbours/z_order.hpp"

namespace moot {

class KdTree {
 public:
  explicit KdTree(Matrix<const double> points);
  ~KdTree();

  /// Queries with close places visit much the same points.
  [[nodiscard]] std::uint64_t place_of(std::span<const double> query) const {
    return order_.place_of(query);
  }

  /// Appends at least the k nearest points and all that tie with them; or nothing, if the
  /// distances overflow.
  void candidates(std::span<const double> query, std::size_t k,
                  std::vector<std::uint32_t>& found) const;

  struct Tree;

 private:
  ZOrder order_;
  /// The slot of each point, in the order that the tree stores them.
  std::vector<std::uint32_t> slots_;
  std::unique_ptr<Tree> tree_;
};

}  // namespace moot
