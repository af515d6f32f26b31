// Cells in memory, and views of some of their rows and columns in the form that plugins read.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "moot/abi/data.h"
#include "moot/sdk/matrix.hpp"

namespace moot {

/// Borrowed rows of typed cells, row-major, as in moot_rows.
struct Frame {
  const double* values = nullptr;
  /// Null unless the columns are as they were read, and some hold text.
  const char* const* texts = nullptr;
  std::size_t width = 0;
};

/// Some rows of a frame: a run of them, or with `numbers` a run of that list.
struct RowRange {
  std::size_t first = 0;
  std::size_t count = 0;
  const std::uint32_t* numbers = nullptr;

  static RowRange of(std::span<const std::uint32_t> rows) { return {0, rows.size(), rows.data()}; }
  std::size_t operator[](std::size_t i) const { return numbers ? numbers[first + i] : first + i; }
  [[nodiscard]] RowRange part(std::size_t from, std::size_t rows) const {
    return {first + from, rows, numbers};
  }
};

/// Some columns of a frame, in any order.
class ColumnSelection {
 public:
  ColumnSelection() = default;
  /// `blanked` are places among `columns` whose values read as NaN, and `unspelled` those whose
  /// texts read as null.
  ColumnSelection(std::vector<std::uint32_t> columns, std::size_t frame_width,
                  std::vector<std::uint32_t> blanked = {},
                  std::vector<std::uint32_t> unspelled = {});

  [[nodiscard]] const std::vector<std::uint32_t>& columns() const { return columns_; }
  /// True if it is the whole frame, as it stands.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  /// True if its cells of these rows follow each other in the frame, so that in_place() will do.
  /// The frame may have gained columns since.
  [[nodiscard]] bool lies_together(const Frame& frame, const RowRange& rows) const {
    return is_run_ &&
           (rows.count == 1 || (columns_.size() == frame.width && rows.numbers == nullptr));
  }
  [[nodiscard]] moot_rows in_place(const Frame& frame, const RowRange& rows,
                                   std::size_t classes) const {
    const std::size_t start = rows[0] * frame.width + columns_[0];
    return {sizeof(moot_rows),    rows.count,
            columns_.size(),      classes,
            frame.values + start, frame.texts != nullptr ? frame.texts + start : nullptr};
  }

 private:
  friend class RowsView;

  std::vector<std::uint32_t> columns_;
  std::vector<std::uint32_t> blanked_;
  std::vector<std::uint32_t> unspelled_;
  /// True if the columns are consecutive, and none is blanked or unspelled.
  bool is_run_ = false;
  bool is_whole_ = false;
};

/// Points into the frame where the cells already lie together, and otherwise at a copy in scratch
/// memory. Keep it in a local variable.
class RowsView {
 public:
  RowsView(const Frame& frame, const ColumnSelection& selection, const RowRange& rows,
           std::size_t classes)
      : abi(selection.lies_together(frame, rows)
                ? selection.in_place(frame, rows, classes)
                : moot_rows{sizeof abi, rows.count, selection.columns_.size(), classes}) {
    if (!selection.lies_together(frame, rows)) gather(frame, selection, rows);
  }

  moot_rows abi;

 private:
  void gather(const Frame& frame, const ColumnSelection& selection, const RowRange& rows);

  std::optional<Scratch<double>> values_;
  std::optional<Scratch<const char*>> texts_;
};

/// True if no value is infinite or NaN. It works on the bits, so that the loop is vectorised:
/// adding 1 to an exponent of all ones carries into the sign.
inline bool are_finite(std::span<const double> values) {
  constexpr std::uint64_t exponent = std::uint64_t{0x7FF} << 52;
  std::uint64_t carries = 0;
  for (const double value : values) {
    carries |= (std::bit_cast<std::uint64_t>(value) & exponent) + (std::uint64_t{1} << 52);
  }
  return carries >> 63 == 0;
}

}  // namespace moot
