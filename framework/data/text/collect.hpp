// Collects the rows of an open file into a Dataset.
#pragma once

#include <cstddef>
#include <functional>

#include "data/text/joined_rows.hpp"
#include "data/text/table_reader.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {

inline constexpr std::size_t all_rows = static_cast<std::size_t>(-1);

/// Reads the next `rows` rows, as RowReader::take() describes.
Dataset collect(TableReader& table, std::size_t rows,
                const std::function<void(const RowError&)>& on_bad_row = {},
                const StreamStart& start = {});

}  // namespace moot
