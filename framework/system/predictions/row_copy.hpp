// Rows whose cells can be changed, to see what a model makes of that.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "moot/host/dataset.hpp"

namespace moot {

/// It borrows the texts.
class RowCopy {
 public:
  struct Cell {
    double value;
    const char* text;
  };

  explicit RowCopy(const Schema& schema) : width_(schema.inputs.size()) {}

  RowCopy(const Schema& schema, const Rows& rows, std::span<const std::uint32_t> chosen)
      : RowCopy(schema) {
    for (const std::uint32_t row : chosen) add(rows, row, 0, cell_of(rows, row, 0));
  }

  [[nodiscard]] Cell cell_of(const Rows& rows, std::size_t row, std::size_t column) const {
    const std::size_t place = row * width_ + column;
    return {rows.values != nullptr ? rows.values[place] : std::nan(""),
            rows.texts != nullptr ? rows.texts[place] : nullptr};
  }

  /// Appends a row of `rows` with one of its cells replaced.
  void add(const Rows& rows, std::size_t row, std::size_t column, Cell cell) {
    const std::size_t start = values_.size();
    values_.resize(start + width_, std::nan(""));
    texts_.resize(start + width_);
    if (rows.values != nullptr) std::copy_n(rows.values + row * width_, width_, &values_[start]);
    if (rows.texts != nullptr) std::copy_n(rows.texts + row * width_, width_, &texts_[start]);
    values_[start + column] = cell.value;
    texts_[start + column] = cell.text;
  }

  [[nodiscard]] Rows rows() const {
    return {values_.size() / width_, values_.data(), texts_.data()};
  }

 private:
  std::size_t width_;
  std::vector<double> values_;
  std::vector<const char*> texts_;
};

}  // namespace moot
