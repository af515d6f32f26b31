// The default preparation of categories: a 0/1 indicator for each of a column's commonest ones.
#pragma once

#include <algorithm>
#include <numeric>

#include "common/graph_parts.hpp"
#include "transforms/categories.hpp"

namespace moot {

class OneHot {
 public:
  static constexpr const char* name = "one_hot";
  static constexpr const char* help = "a 0/1 feature for each of a column's commonest categories";
  static constexpr InputType takes[] = {InputType::category};
  static Parameters parameters() {
    return {
        Parameter::integer("most", 100, "categories of one column that get a feature").at_least(1),
        Parameter::integer("keep_above", 0, "a column with more categories also goes on as it is")
            .at_least(0)
            .optional()};
  }

  explicit OneHot(const Setup& setup)
      : most_(setup.integer("most")),
        keep_above_(setup.has("keep_above") ? setup.integer("keep_above") : SIZE_MAX),
        inputs_(setup.input_columns()),
        chosen_(inputs_.size()) {}

  void fit(const Training& training) {
    const Input rows = training.features();
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      std::vector<double> counts(category_count(inputs_[c]));
      for (std::size_t r = 0; r < rows.rows(); ++r) {
        if (const auto category = category_of(rows(r, c)))
          counts[*category] += training.weights()[r];
      }
      std::vector<std::uint32_t>& common = chosen_[c];
      for (std::uint32_t i = 0; i < counts.size(); ++i) {
        if (counts[i] > 0) common.push_back(i);
      }
      std::ranges::stable_sort(common, std::greater(), [&](std::uint32_t i) { return counts[i]; });
      common.resize(std::min(common.size(), most_));
      std::ranges::sort(common);
    }
    number_outputs();
  }

  [[nodiscard]] bool keeps_input(std::size_t c) const {
    return inputs_[c].levels.size() > keep_above_;
  }
  [[nodiscard]] std::vector<InputColumn> outputs() const {
    std::vector<InputColumn> columns;
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      for (const std::uint32_t category : chosen_[c]) {
        const std::string level = category == 0 ? "" : inputs_[c].levels[category - 1];
        columns.push_back({inputs_[c].name + '=' + level, c});
      }
    }
    return columns;
  }

  void apply(const Input& rows, Matrix<double> cells) const {
    for (std::size_t r = 0; r < rows.rows(); ++r) {
      for (std::size_t c = 0; c < inputs_.size(); ++c) {
        const auto category = category_of(rows(r, c));
        if (category && output_of_[c][*category] >= 0) cells(r, output_of_[c][*category]) = 1;
      }
    }
  }

  [[nodiscard]] graph::Tensor to_onnx(const graph::Source& source) const {
    graph::Indicators indicators;
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      for (const std::uint32_t category : chosen_[c])
        indicators.add(c, category == 0 ? std::nan("") : category - 1);
    }
    return indicators.of(source.values());
  }

  /// The host writes this layout when it opens a model of format 1.
  void state(Archive& archive) {
    archive(chosen_);
    if (!archive.loading()) return;
    archive.require(chosen_.size() == inputs_.size());
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      archive.require(chosen_[c].empty() ||
                      std::ranges::max(chosen_[c]) < category_count(inputs_[c]));
    }
    number_outputs();
  }

 private:
  void number_outputs() {
    std::int32_t next = 0;
    for (std::size_t c = 0; c < inputs_.size(); ++c) {
      output_of_.emplace_back(category_count(inputs_[c]), -1);
      for (const std::uint32_t category : chosen_[c]) output_of_[c][category] = next++;
    }
  }

  std::size_t most_;
  std::size_t keep_above_;
  std::vector<InputColumn> inputs_;
  /// For each column, the categories that have an indicator, in order.
  std::vector<std::vector<std::uint32_t>> chosen_;
  /// For each column and category, its indicator among the outputs; -1 if it has none.
  std::vector<std::vector<std::int32_t>> output_of_;
};

}  // namespace moot
