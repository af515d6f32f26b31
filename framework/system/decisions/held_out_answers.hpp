// What a decision is learnt from: the system's answers on rows that no part of it was fitted on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace moot {

struct HeldOutAnswers {
  std::size_t classes = 0;
  /// rows x classes.
  std::vector<double> probabilities;
  std::vector<std::int32_t> labels;
  /// Empty if every row counts once.
  std::vector<double> weights;
  /// The rows' numbers in their table; empty if those are not known.
  std::vector<std::uint32_t> numbers{};

  [[nodiscard]] std::size_t rows() const { return labels.size(); }
  [[nodiscard]] std::span<const double> row(std::size_t r) const {
    return {&probabilities[r * classes], classes};
  }
  [[nodiscard]] double weight(std::size_t r) const { return weights.empty() ? 1 : weights[r]; }
};

/// Each class's share of the rows' weight.
inline std::vector<double> class_shares(const HeldOutAnswers& answers) {
  std::vector<double> shares(answers.classes);
  double total = 0;
  for (std::size_t r = 0; r < answers.rows(); ++r) {
    shares[answers.labels[r]] += answers.weight(r);
    total += answers.weight(r);
  }
  for (double& share : shares) share /= total;
  return shares;
}

}  // namespace moot
