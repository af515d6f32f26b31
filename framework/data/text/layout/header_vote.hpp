// Whether a row of delimited text names the columns or is the first of the data.
#pragma once

#include <cstdint>

#include "data/text/layout/sample.hpp"

namespace moot {

enum class HeaderVote : std::uint8_t {
  header,
  /// The table has only words, and nothing says that its first row is data.
  likely_header,
  data,
  unsure
};

/// Compares each cell of `row` with the column below it.
HeaderVote vote_on_header(const SampleRow& row, SampleRows below, const Schema* trained);

/// True for a row of units or of further names, which lies under the header.
bool is_second_header(const SampleRow& row, SampleRows below);

}  // namespace moot
