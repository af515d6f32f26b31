// From probabilities to an answer.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace moot {

struct DecisionRule {
  /// There is no answer if the top probability is lower.
  double reject_below = 0;
  /// True classes x answers. Empty if every mistake costs the same.
  std::vector<double> loss;

  /// The class of least expected loss; the first of equals. Nothing means "don't know".
  [[nodiscard]] std::optional<std::size_t> decide(std::span<const double> probabilities) const;
};

/// A table with a row for each true class, named in its first cell, and a column for each answer,
/// both in any order.
std::vector<double> read_loss_matrix(const std::string& path,
                                     const std::vector<std::string>& classes);

}  // namespace moot
