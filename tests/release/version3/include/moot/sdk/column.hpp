// A typed column: what a component reads, or what a transform gives.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "moot/abi/data.h"

namespace moot {

enum class InputType : std::uint32_t {
  number = MOOT_NUMBER_COLUMN,
  /// A cell is an index into the levels, or `unseen_code`.
  category = MOOT_CATEGORY_COLUMN,
  /// A cell is the seconds since 1970 began in UTC.
  date = MOOT_DATE_COLUMN,
  /// A cell is in Input::text().
  text = MOOT_TEXT_COLUMN,
  /// A cell holds many features, most of them 0; see sdk/sparse.hpp.
  sparse = MOOT_SPARSE_COLUMN
};

struct InputColumn {
  std::string name{};
  /// Of a transform's output: the input that it is made from, unless it is made from several.
  std::optional<std::size_t> source{};
  InputType type = InputType::number;
  /// Whether a number or a date may be NaN, for a missing cell. A category always may.
  bool has_gaps = false;
  std::vector<std::string> levels{};
  /// Of a sparse column: every index is below it.
  std::size_t width = 0;
  /// For a resampler: inputs that share a number other than 0 are made from one column of
  /// categories, as its indicators are.
  std::size_t category = 0;
  /// 1 if the degree of the second class must never fall as this input rises, and -1 if it must
  /// never rise. Only a classifier with `keeps_monotone` meets such an input.
  int monotone = 0;
};

namespace detail {

inline std::vector<InputColumn> columns_of(const moot_column_info* const* given,
                                           std::size_t count) {
  std::vector<InputColumn> columns;
  columns.reserve(count);
  for (std::size_t c = 0; c < count; ++c) {
    const moot_column_info& info = *given[c];
    columns.push_back({info.name, c, InputType{info.type}, info.has_gaps != 0,
                       std::vector<std::string>(info.levels, info.levels + info.level_count),
                       MOOT_HAS(moot_column_info, &info, width) ? info.width : 0,
                       MOOT_HAS(moot_column_info, &info, category) ? info.category : 0,
                       MOOT_HAS(moot_column_info, &info, monotone) ? info.monotone : 0});
  }
  return columns;
}

}  // namespace detail
}  // namespace moot
