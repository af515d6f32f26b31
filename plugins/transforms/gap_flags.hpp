// That a cell is missing often says something: a box was not ticked, or a test was not ordered.
// Filling the gap would hide that, so this adds a flag beside each number that had gaps in
// training.
#pragma once

#include <algorithm>
#include <cmath>

#include "common/graph_parts.hpp"
#include "moot/transform.hpp"

namespace moot {

class GapFlags {
 public:
  static constexpr const char* name = "gap_flags";
  static constexpr const char* help = "adds a 0/1 feature that marks a number's missing cells";
  static constexpr bool takes_gaps = true;

  explicit GapFlags(const Setup& setup) : names_(setup.input_names()) {}

  void fit(const Training& training) {
    const Input rows = training.features();
    std::vector<double> gaps(names_.size());
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      const double* row = rows.row(r).data();
      for (std::size_t c = 0; c < gaps.size(); ++c) gaps[c] += std::isnan(row[c]) ? 1.0 : 0.0;
    }
    for (std::uint32_t c = 0; c < gaps.size(); ++c) {
      if (gaps[c] > 0 && gaps[c] < rows.rows()) flagged_.push_back(c);
    }
  }

  [[nodiscard]] static bool keeps_input(std::size_t /*input*/) { return true; }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    columns.reserve(flagged_.size());
    for (const std::uint32_t c : flagged_) columns.push_back({names_[c] + ":missing", c});
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t i = 0; i < flagged_.size(); ++i)
        cells(r, i) = std::isnan(rows(r, flagged_[i])) ? 1 : 0;
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    return source.values().columns(graph::integers(flagged_)).is_nan().as();
  }

  /// The host writes an empty list for this when it opens a model of format 1.
  void state(Archive& archive) {
    archive(flagged_);
    archive.require(flagged_.empty() || std::ranges::max(flagged_) < names_.size());
  }

 private:
  std::vector<std::string> names_;
  std::vector<std::uint32_t> flagged_;
};

}  // namespace moot
