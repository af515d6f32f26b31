// What a model answers all over the plane of its two features.
#pragma once

#include <array>
#include <functional>

#include "moot/host/model.hpp"

namespace moot {

/// Each layer covers side x side cells, by rows from the lowest, as pairs of a value and the length
/// of its run.
struct Boundaries {
  static constexpr std::size_t most_members = 8;

  /// 0 if the model does not read exactly two numbers.
  std::size_t side = 0;
  std::array<std::string, 2> features;
  std::array<double, 2> low{};
  std::array<double, 2> high{};
  /// The predicted class.
  std::vector<std::int32_t> system;
  /// 1 where the members' votes differ.
  std::vector<std::int32_t> disputed;
  /// The votes of the first members.
  std::vector<std::vector<std::int32_t>> members;
  /// The best class, where that is known.
  std::vector<std::int32_t> bayes;
  /// A sample of the rows: both features and the class.
  std::vector<std::array<double, 3>> points;
};

using BestClass = std::function<std::int32_t(std::span<const double> row)>;

/// Maps the decision boundaries over the area that the rows cover.
Boundaries map_boundaries(const Model& model, const Rows& rows,
                          std::span<const std::int32_t> labels, const BestClass& best = {});

}  // namespace moot
