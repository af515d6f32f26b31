// Candidates for the nearest neighbours in few dimensions.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "moot/sdk/matrix.hpp"

namespace moot {

class KdTree {
 public:
  explicit KdTree(Matrix<const double> points);
  ~KdTree();

  /// Queries with close places visit much the same points.
  [[nodiscard]] std::size_t place_of(std::span<const double> query) const;

  /// Appends at least the k nearest points and all that tie with them; or nothing, if the
  /// distances overflow.
  void candidates(std::span<const double> query, std::size_t k,
                  std::vector<std::uint32_t>& found) const;

  struct Tree;

 private:
  std::unique_ptr<Tree> tree_;
};

}  // namespace moot
