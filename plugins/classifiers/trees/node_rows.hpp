// What the search for a split sees of a node.
#pragma once

#include <cstdint>
#include <span>

namespace moot {

/// A node's rows. Its classes are numbered among themselves, so deep nodes have few.
struct NodeRows {
  std::size_t count;
  const std::uint32_t* labels;
  const double* weights;
  std::span<const double> class_weights;
  double weight;
  /// The sum of the squared class weights.
  double squares;
  std::size_t min_leaf;
};

}  // namespace moot
