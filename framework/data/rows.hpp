// Lists of row numbers, and parts of rows.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "data/derived_columns.hpp"
#include "moot/host/binding.hpp"

namespace moot {

using RowNumbers = std::vector<std::uint32_t>;

/// 0 to count - 1.
inline RowNumbers first_rows(std::size_t count) {
  RowNumbers rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

/// At most `most` of the numbers 0 to count - 1, evenly spaced.
inline RowNumbers spread_rows(std::size_t count, std::size_t most) {
  RowNumbers rows = first_rows(std::min(count, most));
  for (std::uint32_t& row : rows) row = row * count / rows.size();
  return rows;
}

/// The values at `rows`; none if there are no values, as for data without groups.
template <class Values>
auto picked(const Values& values, std::span<const std::uint32_t> rows) {
  std::vector<typename Values::value_type> chosen;
  if (values.empty()) return chosen;
  chosen.reserve(rows.size());
  for (const std::uint32_t row : rows) chosen.push_back(values[row]);
  return chosen;
}

/// Picks rows of `width` values each.
template <class Values>
auto picked_rows(const Values& values, std::size_t width, std::span<const std::uint32_t> rows) {
  std::vector<typename Values::value_type> chosen;
  if (values.empty()) return chosen;
  chosen.reserve(rows.size() * width);
  for (const std::uint32_t row : rows)
    chosen.insert(chosen.end(), values.begin() + row * width, values.begin() + (row + 1) * width);
  return chosen;
}

/// The reverse: copies consecutive rows of `width` cells to their `places` in `all`.
inline void put_rows(const double* cells, std::size_t width, std::span<const std::uint32_t> places,
                     std::vector<double>& all) {
  for (std::size_t r = 0; r < places.size(); ++r)
    std::copy_n(cells + r * width, width, all.data() + places[r] * width);
}

/// Some consecutive rows of `width` cells each.
inline Rows slice(const Rows& rows, std::size_t width, std::size_t first, std::size_t count) {
  return {count, rows.values != nullptr ? rows.values + first * width : nullptr,
          rows.texts != nullptr ? rows.texts + first * width : nullptr};
}

/// A row's number in its file, from 1, where the rows without a label count too.
inline std::size_t number_in_file(const Dataset& data, std::uint32_t row) {
  const std::vector<std::uint32_t>& skipped = data.unlabelled_after;
  return 1 + row + (std::ranges::upper_bound(skipped, row) - skipped.begin());
}

/// The names of all columns in the order of the file, the target among them.
inline std::vector<std::string> header_of(const Dataset& data) {
  std::vector<std::string> names;
  names.reserve(data.columns.size() + 1);
  for (const Column& column : data.columns) {
    if (!is_derived(column)) names.push_back(column.name);
  }
  names.insert(names.begin() + std::min(data.target_position, names.size()), data.target);
  return names;
}

}  // namespace moot
