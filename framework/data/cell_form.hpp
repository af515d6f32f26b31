// Reading one cell of a column of numbers or dates, whatever source it comes from.
#pragma once

#include <string>

#include "data/cells.hpp"
#include "data/dates.hpp"
#include "data/numbers.hpp"

namespace moot {

/// How the cells of such a column are written.
struct CellForm {
  /// What becomes of 45 in a column of percentages, and of 45% in any other.
  enum class Percent : std::uint8_t {
    /// 45 is 45, and 45% is 0.45.
    as_written,
    /// Each is what the other would be.
    swapped,
    ambiguous
  };

  Decimal decimal = Decimal::point;
  bool is_date = false;
  DateOrder date_order = DateOrder::unknown;
  /// Empty unless the file declares one.
  std::string date_pattern;
  /// A cell that is no number, or no date, is then a missing one and no error.
  bool words_are_missing = false;
  Notation notation = Notation::plain;
  DateDigits date_digits = DateDigits::unknown;
  Percent percent = Percent::as_written;
  /// What a bare number counts in a column of durations, in seconds.
  double duration_unit = 1;
  /// The earliest year that two digits stand for.
  int first_year = usual_first_year;
  /// As in ColumnForm. It changes nothing in how a cell is read.
  bool has_words = false;

  /// Returns the form that the column had in a model's training data.
  static CellForm of(const Schema::Input& input);
  /// Returns what a model remembers of it.
  [[nodiscard]] ColumnForm remembered() const;
};

inline bool is_percentage(const Cell& cell) {
  return cell.type == Cell::Type::percentage || cell.text.ends_with('%') ||
         cell.text.ends_with("%)");
}

/// The part of read_cell() for all but plain numbers.
Reading read_other_cell(const Cell& cell, const CellForm& form, double& value);

/// The value may be infinite, and is NaN for a placeholder such as "-". A date that fits no order
/// but the wrong one is Reading::ambiguous.
inline Reading read_cell(const Cell& cell, const CellForm& form, double& value) {
  if (!form.is_date && form.notation == Notation::plain) {
    value = cell.value;
    if (cell.type == Cell::Type::number) return Reading::number;
    if (!cell.has_value() && read_number(cell.text, form.decimal, value) == Reading::number &&
        (form.percent == CellForm::Percent::as_written || !is_percentage(cell)))
      return Reading::number;
  }
  return read_other_cell(cell, form, value);
}

/// Returns the cell's text. A value that has none is spelled in `store`, with that decimal mark.
std::string_view spelled(const Cell& cell, std::string& store, Decimal decimal = Decimal::point);

/// The cell that one of a column's `values` stands for.
Cell cell_of(const Column& column, double value);

/// The options that could settle a date such as 03/04/21, for a message.
std::string date_orders_for(std::string_view cell);

/// Where the cells come from, which decides what advice can be followed.
enum class CellSource : std::uint8_t { training_file, file_for_model, memory };

/// The cause, for a cell that read_cell() did not read as a number.
std::string why_unread(const Cell& cell, const std::string& column, const CellForm& form,
                       Reading reading, CellSource source);

}  // namespace moot
