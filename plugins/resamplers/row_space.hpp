// Training rows as points, for the resamplers that look at neighbours. The rows may have gaps,
// dates and categories, as codes or as indicators.
//
// A number is standardised, and a gap lies at the mean. Two rows that differ in a column of
// categories are a fixed step further apart, as in SMOTE-NC (Chawla and others, 2002). Free text
// and sparse columns have no part in it.
#pragma once

#include <bit>
#include <cmath>
#include <map>

#include "moot/sdk/index.hpp"
#include "resamplers/class_rows.hpp"

namespace moot {

class RowSpace {
 public:
  /// The inputs that one column of categories has become, and a code for each row's category.
  struct Category {
    std::vector<std::size_t> inputs;
    std::vector<std::uint32_t> codes;
    /// The codes count from the commonest.
    std::size_t distinct = 0;
  };

  RowSpace(const std::vector<InputColumn>& columns, const Input& rows) : rows_(rows) {
    std::map<std::size_t, Category> found;
    for (std::size_t c = 0; c < columns.size(); ++c) {
      if (columns[c].category != 0) {
        found[columns[c].category].inputs.push_back(c);
      } else if (columns[c].type == InputType::number || columns[c].type == InputType::date) {
        numbers_.push_back(c);
      }
    }
    for (auto& [id, category] : found) categories_.push_back(coded(std::move(category)));
    RowSet all(rows.rows());
    for (std::uint32_t r = 0; r < all.size(); ++r) all[r] = r;
    for (const std::size_t c : numbers_) scales_.push_back(spread_of(c, all));
  }

  [[nodiscard]] const std::vector<std::size_t>& numbers() const { return numbers_; }
  [[nodiscard]] const std::vector<Category>& categories() const { return categories_; }

  /// Returns chosen rows x k: for each, the k nearest of the other chosen rows.
  [[nodiscard]] RowSet neighbours(const RowSet& chosen, std::size_t k, const Host& host) const {
    constexpr std::size_t rows_per_task = 384;
    std::size_t width = 1 + numbers_.size();
    for (const Category& category : categories_) width += std::min(category.distinct, most_codes);
    std::vector<double> cells(chosen.size() * width);
    const Matrix<double> points(cells.data(), chosen.size(), width);
    const double indicator = category_step(chosen) / std::sqrt(2.0);
    for (std::size_t i = 0; i < chosen.size(); ++i) place(chosen[i], indicator, points.row(i));
    Index index(host);
    index.build(points);
    RowSet own(chosen.size());
    for (std::uint32_t i = 0; i < own.size(); ++i) own[i] = i;
    RowSet found(chosen.size() * k);
    std::vector<double> distances(found.size());
    host.parallel_for(
        k == 0 ? 0 : (chosen.size() + rows_per_task - 1) / rows_per_task, [&](std::size_t task) {
          const std::size_t first = task * rows_per_task;
          index.search(points.slice(first, std::min(rows_per_task, chosen.size() - first)), k,
                       &found[first * k], &distances[first * k], &own[first]);
        });
    for (std::uint32_t& slot : found) slot = chosen[slot];
    return found;
  }

 private:
  /// Rarer categories all lie at the origin.
  static constexpr std::size_t most_codes = 32;

  struct Spread {
    double mean = 0;
    double deviation = 0;
  };

  [[nodiscard]] Spread spread_of(std::size_t column, const RowSet& rows) const {
    double count = 0;
    double mean = 0;
    double squares = 0;
    for (const std::uint32_t r : rows) {
      const double value = std::clamp(rows_(r, column), -1e150, 1e150);
      if (std::isnan(value)) continue;
      const double gap = value - mean;
      mean += gap / ++count;
      squares += gap * (value - mean);
    }
    return {mean, count > 0 ? std::sqrt(squares / count) : 0};
  }

  /// The median standard deviation of the numbers, among these rows.
  [[nodiscard]] double category_step(const RowSet& rows) const {
    std::vector<double> deviations;
    for (std::size_t i = 0; i < numbers_.size() && !categories_.empty(); ++i) {
      const double own = spread_of(numbers_[i], rows).deviation;
      if (own > 0) deviations.push_back(own / scales_[i].deviation);
    }
    std::ranges::sort(deviations);
    const std::size_t count = deviations.size();
    return count == 0 ? 1 : (deviations[(count - 1) / 2] + deviations[count / 2]) / 2;
  }

  void place(std::size_t row, double indicator, std::span<double> point) const {
    std::size_t at = 0;
    for (; at < numbers_.size(); ++at) {
      const double scaled = (rows_(row, numbers_[at]) - scales_[at].mean) / scales_[at].deviation;
      point[at] = std::isfinite(scaled) ? scaled : 0;
    }
    for (const Category& category : categories_) {
      if (category.codes[row] < most_codes) point[at + category.codes[row]] = indicator;
      at += std::min(category.distinct, most_codes);
    }
  }

  /// Rows have one category if they agree in all of its inputs.
  [[nodiscard]] Category coded(Category category) const {
    std::map<std::vector<std::uint64_t>, RowSet> rows_of;
    std::vector<std::uint64_t> cells(category.inputs.size());
    for (std::uint32_t r = 0; r < rows_.rows(); ++r) {
      for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i] = std::bit_cast<std::uint64_t>(rows_(r, category.inputs[i]));
      rows_of[cells].push_back(r);
    }
    std::vector<RowSet> sets;
    sets.reserve(rows_of.size());
    for (auto& [pattern, rows] : rows_of) sets.push_back(std::move(rows));
    std::ranges::stable_sort(sets, std::greater(), &RowSet::size);
    category.codes.resize(rows_.rows());
    for (const RowSet& rows : sets) {
      for (const std::uint32_t r : rows) category.codes[r] = category.distinct;
      ++category.distinct;
    }
    return category;
  }

  Input rows_;
  std::vector<std::size_t> numbers_;
  std::vector<Spread> scales_;
  std::vector<Category> categories_;
};

}  // namespace moot
