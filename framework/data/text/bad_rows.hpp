// Rows that cannot be read, for the commands that can go on without them.
#pragma once

#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {

/// Warns of the row if such rows are to be skipped, and otherwise throws.
inline void pass_over(const RowError& problem, bool skips_bad_rows) {
  if (!skips_bad_rows)
    throw RowError(fmt::format("{}; {} would go on", problem.what(), option("skip-bad-rows")));
  warn(fmt::format("skipping {}", problem.what()));
}

/// Reads the next row, as RowReader::next() does. Adds the rows that it skips to `skipped`, unless
/// that is null.
inline bool next_row(RowReader& reader, bool skips_bad_rows, std::uint64_t* skipped = nullptr) {
  for (;;) {
    check_interrupt();
    try {
      return reader.next();
    } catch (const RowError& problem) {
      pass_over(problem, skips_bad_rows);
      if (skipped != nullptr) ++*skipped;
    }
  }
}

}  // namespace moot
