// Pieces of ONNX graphs that several components use. Each works on many columns in one node.
#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "moot/graph.hpp"

namespace moot::graph {

template <class Numbers>
MOOT_COLD Integers integers(const Numbers& numbers) {
  return {numbers.begin(), numbers.end()};
}

/// The first `rows` x `columns` cells of a matrix whose rows lie `stride` apart.
template <class Number>
MOOT_COLD Array matrix(const Number* cells, std::size_t rows, std::size_t columns,
                       std::size_t stride) {
  std::vector<Number> kept;
  for (std::size_t r = 0; r < rows; ++r)
    kept.insert(kept.end(), cells + r * stride, cells + r * stride + columns);
  return Array(std::move(kept)).shaped({rows, columns});
}

/// x W + b. The weights have a row for each input and then one of biases, `stride` apart.
template <class Number>
MOOT_COLD Tensor affine(Tensor x, const Number* weights, std::size_t inputs, std::size_t outputs,
                        std::size_t stride) {
  return x.with("MatMul", x.constant(matrix(weights, inputs, outputs, stride)).as()) +
         x.constant(matrix(weights + inputs * stride, 1, outputs, stride)).as();
}

/// Widens the degrees of some classes to those of all, with zeros for the others.
template <class Classes>
MOOT_COLD Tensor for_all_classes(Tensor degrees, const Classes& present, std::size_t all) {
  if (present.size() == all) return degrees;
  std::vector<double> places(present.size() * all);
  for (std::size_t i = 0; i < present.size(); ++i) places[i * all + present[i]] = 1;
  return degrees.with("MatMul", Array(places).shaped({present.size(), all}));
}

/// The same for one that knows the first classes, and not those that a stream has added.
MOOT_COLD inline Tensor for_first_classes(Tensor degrees, std::size_t known, std::size_t all) {
  std::vector<std::size_t> first(known);
  std::iota(first.begin(), first.end(), 0);
  return for_all_classes(degrees, first, all);
}

/// Columns of 0 and 1, each of which says whether a column holds one value.
class Indicators {
 public:
  /// NaN stands for a missing cell.
  MOOT_COLD void add(std::size_t column, double value) {
    columns_.push_back(static_cast<std::int64_t>(column));
    values_.push_back(std::isnan(value) ? HUGE_VAL : value);
  }
  [[nodiscard]] bool empty() const { return columns_.empty(); }
  [[nodiscard]] MOOT_COLD Tensor of(Tensor cells) const {
    return where(cells.is_nan(), HUGE_VAL, cells).columns(columns_).with("Equal", values_).as();
  }

 private:
  Integers columns_;
  std::vector<double> values_;
};

/// Columns that each are a function of one column of categories.
class CategoryTables {
 public:
  /// value_of(code) is asked for a missing cell, an unseen category, and each level.
  template <class ValueOf>
  MOOT_COLD void add(std::size_t column, std::size_t levels, const ValueOf& value_of) {
    columns_.push_back(static_cast<std::int64_t>(column));
    table_.push_back(value_of(std::nan("")));
    table_.push_back(value_of(double{MOOT_UNSEEN}));
    starts_.push_back(static_cast<double>(table_.size()));
    for (std::size_t level = 0; level < levels; ++level)
      table_.push_back(value_of(static_cast<double>(level)));
  }
  [[nodiscard]] std::size_t size() const { return columns_.size(); }
  [[nodiscard]] MOOT_COLD Tensor of(Tensor cells) const {
    const Tensor codes = cells.columns(columns_);
    return look_up(table_, where(codes.is_nan(), -2.0, codes) + starts_);
  }

 private:
  Integers columns_;
  std::vector<double> table_;
  /// The place of each column's first level in the table.
  std::vector<double> starts_;
};

/// Joins parts whose columns have places of their own in the result. `places` lists those, part
/// after part, and has each place once.
MOOT_COLD inline Tensor arranged(const std::vector<Tensor>& parts,
                                 const std::vector<std::vector<std::size_t>>& places) {
  Integers order;
  for (const auto& own : places) order.resize(order.size() + own.size());
  std::int64_t next = 0;
  for (const auto& own : places) {
    for (const std::size_t place : own) order.at(place) = next++;
  }
  return side_by_side(parts).columns(order);
}

/// A sorted list of numbers for each column of a tensor. None may be empty.
class SortedLists {
 public:
  MOOT_COLD void add(std::span<const double> sorted) {
    starts_.push_back(static_cast<double>(table_.size()));
    lasts_.push_back(static_cast<double>(sorted.size()) - 1);
    table_.insert(table_.end(), sorted.begin(), sorted.end());
  }
  [[nodiscard]] const std::vector<double>& lasts() const { return lasts_; }

  /// The numbers at these places, or at the nearer end of their list.
  [[nodiscard]] MOOT_COLD Tensor at(Tensor places) const {
    return look_up(table_,
                   where(places < 0.0, 0.0, where(places > lasts_, lasts_, places)) + starts_);
  }
  /// How many numbers of its list are "Less" than each cell, or "LessOrEqual", by a binary search.
  [[nodiscard]] MOOT_COLD Tensor count(const char* comparison, Tensor cells) const {
    Tensor found = where(cells.is_nan(), 0.0, 0.0);
    const auto longest = static_cast<std::size_t>(std::ranges::max(lasts_)) + 1;
    for (std::size_t step = std::bit_floor(longest); step > 0; step /= 2) {
      const Tensor place = found + (static_cast<double>(step) - 1);
      found = where((place <= lasts_) & at(place).with(comparison, cells), place + 1.0, found);
    }
    return found;
  }

 private:
  std::vector<double> table_;
  std::vector<double> starts_;
  std::vector<double> lasts_;
};

}  // namespace moot::graph
