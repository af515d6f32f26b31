// Reading one cell of a column of numbers or dates, for files and for texts in memory alike.
#pragma once

#include <string>

#include "data/numbers.hpp"
#include "moot/host/dataset.hpp"

namespace moot {

/// How the cells of such a column are written.
struct CellForm {
  Decimal decimal = Decimal::point;
  bool is_date = false;
  DateOrder date_order = DateOrder::unknown;
  /// Empty unless the file declares one.
  std::string date_pattern;
  /// A cell that is no number, or no date, is then a missing one and no error.
  bool words_are_missing = false;

  /// Returns the form that the column had in a model's training data.
  static CellForm of(const Schema::Input& input);
};

/// What a word in a column of numbers can still stand for: TRUE is 1 and FALSE is 0, and a capped
/// value lies one step of its last digit beyond the cap, so that >20 is 21 and <0.5 is 0.4.
bool read_word_as_number(std::string_view cell, Decimal decimal, double& value);

Reading read_other_cell(std::string_view cell, const CellForm& form, double& value);

/// A date that fits no order but the wrong one is Reading::ambiguous.
inline Reading read_cell(std::string_view cell, const CellForm& form, double& value) {
  const Reading reading = form.is_date ? Reading::word : read_number(cell, form.decimal, value);
  return reading == Reading::word ? read_other_cell(cell, form, value) : reading;
}

/// The options that could settle a date such as 03/04/21, for a message.
std::string date_orders_for(std::string_view cell);

/// Where the cells come from, which decides what advice can be followed.
enum class CellSource : std::uint8_t { training_file, file_for_model, memory };

/// The cause, for a cell that read_cell() did not read as a number.
std::string why_unread(std::string_view cell, const std::string& column, const CellForm& form,
                       Reading reading, CellSource source);

}  // namespace moot
