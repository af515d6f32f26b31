#include "data/cell_form.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "data/durations.hpp"
#include "data/spellings.hpp"
#include "data/units.hpp"

namespace moot {
namespace {

/// What a word in a column of numbers can still stand for: TRUE is 1 and FALSE is 0, and a capped
/// value lies one step of its last digit beyond the cap, so that >20 is 21 and <0.5 is 0.4.
bool read_word_as_number(std::string_view cell, Decimal decimal, double& value) {
  if (const auto truth = truth_word(cell)) {
    value = *truth ? 1 : 0;
    return true;
  }
  static constexpr std::pair<std::string_view, int> signs[] = {{"<=", 0}, {">=", 0}, {"≤", 0},
                                                               {"≥", 0},  {"<", -1}, {">", 1}};
  const auto* sign =
      std::ranges::find_if(signs, [&](auto& known) { return cell.starts_with(known.first); });
  if (sign == std::end(signs)) {
    return cell.ends_with('+') &&
           read_number(cell.substr(0, cell.size() - 1), decimal, value) == Reading::number;
  }
  cell = trimmed(cell.substr(sign->first.size()));
  if (read_number(cell, decimal, value) != Reading::number) return false;
  const std::size_t mark = cell.rfind(decimal == Decimal::comma ? ',' : '.');
  const auto decimals = std::ranges::count_if(cell.substr(std::min(mark, cell.size())), is_digit);
  // In a number with an exponent, the last digit says nothing of the step.
  if (cell.find_first_of("eE") == cell.npos)
    value += sign->second * std::pow(10.0, -decimals - (cell.ends_with('%') ? 2 : 0));
  return true;
}

Reading reading_of(std::optional<double> read, double& value) {
  value = read.value_or(value);
  return read ? Reading::number : Reading::word;
}

Reading read_date_cell(const Cell& cell, const CellForm& form, double& value) {
  // A stored moment no longer tells what the clock showed.
  if (cell.has_value() && form.notation == Notation::local_time) return Reading::word;
  if (cell.type == Cell::Type::date) return reading_of(cell.value, value);
  if (cell.has_value()) return reading_of(date_in_digits(cell.value, form.date_digits), value);
  if (!form.date_pattern.empty()) {
    // A sparse row of ARFF that leaves its date out has the value 0.
    return reading_of(cell.text == "0" ? 0 : read_java_date(cell.text, form.date_pattern), value);
  }
  if (const auto number = plain_number(cell.text))
    return reading_of(date_in_digits(*number, form.date_digits), value);
  const DateReadings readings(cell.text, form.first_year);
  const std::optional<double> seconds = readings.in(form.date_order);
  if (!seconds) return readings.any() ? Reading::ambiguous : Reading::word;
  value = *seconds + (form.notation == Notation::local_time ? readings.offset() : 0);
  return Reading::number;
}

/// Where the units differ from cell to cell, no written number but 0 can do without one.
Reading read_quantity_cell(std::string_view cell, const CellForm& form, double& value) {
  const std::optional<Quantity> quantity = quantity_in(cell);
  if (!quantity || quantity->held_in != form.notation)
    return plain_number(cell) == 0 ? reading_of(0, value) : Reading::word;
  const Reading reading = read_number(quantity->count, form.decimal, value);
  // Going through the digits makes 1100 g the same double as 1.1 kg.
  return reading != Reading::number
             ? reading
             : reading_of(plain_number(fmt::format("{:.15g}", value * quantity->factor)), value);
}

Reading read_number_cell(const Cell& cell, const CellForm& form, double& value) {
  if (!cell.has_value() && !unit_of(form.notation).empty())
    return read_quantity_cell(cell.text, form, value);
  const bool is_duration = form.notation == Notation::duration;
  if (form.notation == Notation::first_of_pair || form.notation == Notation::second_of_pair) {
    const auto pair = read_pair(cell.text);
    if (pair) value = (*pair)[form.notation == Notation::first_of_pair ? 0 : 1];
    return pair ? Reading::number : Reading::word;
  }
  if (cell.has_value()) {
    value = cell.value * (cell.type == Cell::Type::number ? form.duration_unit : 1);
    // A spreadsheet stores a duration of under a day as a time of day.
    const bool is_read = cell.type != Cell::Type::date || (is_duration && value < 86'400);
    return is_read ? Reading::number : Reading::word;
  }
  if (const Reading reading = read_number(cell.text, form.decimal, value);
      reading != Reading::word) {
    value *= form.duration_unit;
    return reading == Reading::infinite ? Reading::number : reading;
  }
  if (const auto duration = is_duration ? read_duration(cell.text) : std::nullopt)
    return reading_of(duration->seconds, value);
  const bool is_read =
      !form.words_are_missing && read_word_as_number(cell.text, form.decimal, value);
  return is_read ? Reading::number : Reading::word;
}

std::string why_no_date(std::string_view cell, const std::string& subject, const CellForm& form,
                        const std::string& remedy) {
  if (!form.date_pattern.empty())
    return fmt::format("{} is not a date like {}; {}", subject, form.date_pattern, remedy);
  if (plain_number(cell)) {
    return subject +
           " is not a date like the others; a date in digits is like 20210325, or counts a "
           "spreadsheet's days, or seconds or milliseconds since 1970";
  }
  if (!DateReadings(cell).any()) return fmt::format("{} is not a date; {}", subject, remedy);
  return form.date_order == DateOrder::unknown
             ? subject + " may have its day or its month first"
             : fmt::format("{} does not fit the order {}", subject, name_of(form.date_order));
}

std::string why_ambiguous(const Cell& cell, const std::string& subject, const CellForm& form) {
  double value = 0;
  if (!cell.has_value() && read_number(cell.text, form.decimal, value) == Reading::ambiguous) {
    return fmt::format("{} may have a decimal mark or group thousands; pass {} or {}", subject,
                       option("decimal", "point"), option("decimal", "comma"));
  }
  return fmt::format(
      "{} may count percent or be a share of 1, since training had {}; write it as in training",
      subject, form.notation == Notation::percentage ? "percent signs" : "no percent signs");
}

}  // namespace

CellForm CellForm::of(const Schema::Input& input) {
  const ColumnForm& form = input.form;
  return {.decimal = form.decimal_comma ? Decimal::comma : Decimal::point,
          .is_date = input.is_date,
          .date_order = form.date_order,
          .words_are_missing = form.words_are_missing,
          .notation = form.notation,
          .date_digits = form.date_digits};
}

ColumnForm CellForm::remembered() const {
  return {date_order, decimal == Decimal::comma,      words_are_missing, notation, date_digits, {},
          0,          has_words && !words_are_missing};
}

Reading read_other_cell(const Cell& cell, const CellForm& form, double& value) {
  const Reading reading =
      form.is_date ? read_date_cell(cell, form, value) : read_number_cell(cell, form, value);
  if (reading == Reading::word && !cell.has_value() &&
      (marks_missing(cell.text) || is_placeholder(cell.text)))
    return reading_of(NAN, value);
  if (reading != Reading::number || form.percent == CellForm::Percent::as_written || value == 0 ||
      std::isinf(value) || is_percentage(cell) == (form.notation == Notation::percentage))
    return reading;
  if (form.percent == CellForm::Percent::ambiguous) return Reading::ambiguous;
  // Going through the digits gives the double that the other spelling would have.
  const double swapped = is_percentage(cell) ? value * 100 : value / 100;
  return reading_of(plain_number(fmt::format("{:.15g}", swapped)), value);
}

std::string_view spelled(const Cell& cell, std::string& store, Decimal decimal) {
  if (!cell.has_value() || (!cell.text.empty() && decimal != Decimal::comma)) return cell.text;
  if (cell.type == Cell::Type::date) return store = spell_date(cell.value);
  store = cell.text.empty() ? spell_number(cell.value) : cell.text;
  if (decimal == Decimal::comma) std::ranges::replace(store, '.', ',');
  return store;
}

Cell cell_of(const Column& column, double value) {
  using enum Cell::Type;
  if (std::isnan(value)) return {};
  if (column.type == ColumnType::text)
    return {string, std::string_view(column.levels.at(static_cast<std::size_t>(value)))};
  const Notation notation = column.form.notation;
  return {column.is_date                     ? date
          : notation == Notation::percentage ? percentage
          : notation == Notation::duration   ? duration
                                             : number,
          value};
}

std::string date_orders_for(std::string_view cell) {
  const DateReadings readings(cell);
  std::string orders;
  for (const DateOrder order : {DateOrder::dmy, DateOrder::mdy, DateOrder::ymd}) {
    if (order == DateOrder::ymd && !readings.in(order)) continue;
    orders += (orders.empty() ? "" : " or ") + option("date-order", name_of(order));
  }
  return orders;
}

std::string why_unread(const Cell& cell, const std::string& column, const CellForm& form,
                       Reading reading, CellSource source) {
  std::string store;
  const std::string_view text = spelled(cell, store);
  const bool is_file = source != CellSource::memory;
  const std::string subject = fmt::format("{} in column {}", shown(text), shown(column));
  const std::string remedy =
      is_file ? fmt::format("correct it, or pass {} to read it as missing", option("missing", text))
              : "correct it, or make it a missing cell";
  if (text == column && is_file) return "another header starts here, unlike the first; remove it";
  if (cell.has_value() && form.notation == Notation::local_time) {
    return subject +
           " is stored without its local time, which the model uses; give it as text with its "
           "offset, such as 2021-03-25T14:05+01:00";
  }
  if (form.is_date) {
    std::string cause = why_no_date(text, subject, form, remedy);
    if (reading != Reading::ambiguous) return cause;
    return is_file ? fmt::format("{}; pass {}", cause, date_orders_for(text))
                   : cause + "; write the dates with their year first";
  }
  if (const std::string_view unit = unit_of(form.notation); !unit.empty()) {
    return reading == Reading::ambiguous
               ? why_ambiguous(quantity_in(text).value_or(Quantity{text}).count, subject, form)
               : fmt::format("{} must be one number with a unit such as {}, as in training; {}",
                             subject, unit, remedy);
  }
  if (reading == Reading::ambiguous) return why_ambiguous(cell, subject, form);
  if (form.notation == Notation::first_of_pair || form.notation == Notation::second_of_pair)
    return fmt::format("{} is not two numbers, as in training; {}", subject, remedy);
  if (looks_like_number(text))
    return fmt::format("{} has another decimal mark than the rest; {}", subject, remedy);
  // Advice to read such words as missing would empty the whole column.
  if (source != CellSource::training_file && DateReadings(text).any()) {
    return fmt::format("{} is a date, but the model was fitted on numbers there{}", subject,
                       is_file
                           ? fmt::format("; if those were dates in digits, fit it again with {}",
                                         option("dates", column))
                           : "");
  }
  if (!is_file)
    return fmt::format("column {} must hold numbers, not {}", shown(column), shown(text));
  return fmt::format("{} is not a number; {}, or {} for every such word{}", subject, remedy,
                     option("numbers", column),
                     source == CellSource::training_file
                         ? fmt::format("; {} reads categories", option("text", column))
                         : "");
}

}  // namespace moot
