// How much each feature counts under the penalty of sparse logistic regression. Multiplying a
// feature by s is the same as dividing its penalty by s^2, so the rows are never copied.
#pragma once

#include "classifiers/sparse/class_table.hpp"

namespace moot::sparse {

struct FeatureScales {
  /// s^2 for each feature so far, and for any that comes later.
  std::vector<float> squares;
  float later_square = 1;

  /// Values beyond 1 are brought within it, and the rows to a mean squared length of 1. With
  /// `by_ratios`, a feature also counts by how much its naive Bayes log ratios differ between the
  /// classes (Wang and Manning, 2012).
  static FeatureScales of(std::span<const Example> examples, std::size_t part, std::size_t classes,
                          bool by_ratios) {
    FeatureScales scales;
    each_value(examples, part, [&](const Example& /*row*/, std::size_t j, float value) {
      if (j >= scales.squares.size()) scales.squares.resize(j + 1, 1);
      scales.squares[j] = std::min(scales.squares[j], 1 / std::max(value * value, 1.0F));
    });
    if (by_ratios) scales.apply_ratios(examples, part, classes);
    double squared_lengths = 0;
    each_value(examples, part, [&](const Example& row, std::size_t j, float value) {
      squared_lengths += row.weight * scales.squares[j] * value * value;
    });
    double total = 0;
    for (const Example& row : examples) total += row.weight;
    if (squared_lengths > 0) scales.later_square = std::min(total / squared_lengths, 1e12);
    for (float& square : scales.squares) square *= scales.later_square;
    return scales;
  }

  /// Makes room for the cell's features, and returns its squared length as it is scaled.
  double admit(SparseCell cell) {
    double length = 0;
    for (std::size_t i = 0; i < cell.size(); ++i) {
      if (cell.indices[i] >= squares.size()) squares.resize(cell.indices[i] + 1, later_square);
      length += 1.0 * squares[cell.indices[i]] * cell.values[i] * cell.values[i];
    }
    return length;
  }

  void state(Archive& archive) {
    archive(squares, later_square);
    const auto is_sound = [](float square) { return square >= 0 && square < 1e15F; };
    archive.require(std::ranges::all_of(squares, is_sound) && is_sound(later_square));
  }

 private:
  template <class Use>
  static void each_value(std::span<const Example> examples, std::size_t part, const Use& use) {
    for (const Example& row : examples) {
      const SparseCell& cell = row.parts[part];
      for (std::size_t i = 0; i < cell.size(); ++i) use(row, cell.indices[i], cell.values[i]);
    }
  }

  void apply_ratios(std::span<const Example> examples, std::size_t part, std::size_t classes) {
    ClassTable counts(classes);
    counts.admit(examples, part);
    std::vector<double> totals(classes, squares.size());
    each_value(examples, part, [&](const Example& row, std::size_t j, float /*value*/) {
      counts[j][row.label] += static_cast<float>(row.weight);
      totals[row.label] += row.weight;
    });
    std::vector<double> logs(classes);
    for (std::size_t j = 0; j < squares.size(); ++j) {
      for (std::size_t k = 0; k < classes; ++k) logs[k] = (1 + counts[j][k]) / totals[k];
      simd::log(logs);
      const double mean = sum(logs) / classes;
      squares[j] *= static_cast<float>(std::max(0.0, dot(logs, logs) / classes - mean * mean));
    }
  }
};

}  // namespace moot::sparse
