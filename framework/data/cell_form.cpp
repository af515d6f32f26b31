#include "data/cell_form.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "data/cells.hpp"
#include "data/dates.hpp"
#include "data/spellings.hpp"

namespace moot {
namespace {

std::string why_no_date(std::string_view cell, const std::string& subject, const CellForm& form,
                        const std::string& remedy) {
  if (!form.date_pattern.empty())
    return fmt::format("{} is not a date like {}; {}", subject, form.date_pattern, remedy);
  if (plain_number(cell)) {
    return subject +
           " is not a date; a date in digits is like 20210325, or counts seconds or milliseconds "
           "since 1970";
  }
  if (!DateReadings(cell).any()) return fmt::format("{} is not a date; {}", subject, remedy);
  return form.date_order == DateOrder::unknown
             ? subject + " may have its day or its month first"
             : fmt::format("{} does not fit the order {}", subject, name_of(form.date_order));
}

}  // namespace

CellForm CellForm::of(const Schema::Input& input) {
  return {input.form.decimal_comma ? Decimal::comma : Decimal::point, input.is_date,
          input.form.date_order, "", input.form.words_are_missing};
}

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

Reading read_other_cell(std::string_view cell, const CellForm& form, double& value) {
  if (!form.is_date) {
    const bool is_read = !form.words_are_missing && read_word_as_number(cell, form.decimal, value);
    return is_read ? Reading::number : Reading::word;
  }
  std::optional<double> seconds;
  if (form.date_pattern.empty()) {
    const DateReadings readings(cell);
    seconds = readings.any() ? readings.in(form.date_order) : date_in_digits(cell);
    if (readings.any() && !seconds) return Reading::ambiguous;
  } else {
    // A sparse row of ARFF that leaves its date out has the value 0.
    seconds = cell == "0" ? 0 : read_java_date(cell, form.date_pattern);
  }
  value = seconds.value_or(value);
  return seconds ? Reading::number : Reading::word;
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

std::string why_unread(std::string_view cell, const std::string& column, const CellForm& form,
                       Reading reading, CellSource source) {
  const bool is_file = source != CellSource::memory;
  const std::string subject = fmt::format("{} in column {}", shown(cell), shown(column));
  const std::string remedy =
      is_file ? fmt::format("correct it, or pass {} to read it as missing", option("missing", cell))
              : "correct it, or make it a missing cell";
  if (cell == column && is_file) return "the header is repeated here; remove the line";
  if (form.is_date) {
    std::string cause = why_no_date(cell, subject, form, remedy);
    if (reading != Reading::ambiguous) return cause;
    return is_file ? fmt::format("{}; pass {}", cause, date_orders_for(cell))
                   : cause + "; write the dates with their year first";
  }
  if (reading == Reading::ambiguous) {
    return fmt::format("{} may have a decimal mark or group thousands; pass {} or {}", subject,
                       option("decimal", "point"), option("decimal", "comma"));
  }
  if (reading == Reading::infinite) return subject + " is infinite; " + remedy;
  if (looks_like_number(cell))
    return fmt::format("{} has another decimal mark than the rest; {}", subject, remedy);
  // Advice to read such words as missing would empty the whole column.
  if (source != CellSource::training_file && DateReadings(cell).any()) {
    return fmt::format("{} is a date, but the model was fitted on numbers there{}", subject,
                       is_file
                           ? fmt::format("; if those were dates in digits, fit it again with {}",
                                         option("dates", column))
                           : "");
  }
  if (!is_file)
    return fmt::format("column {} must hold numbers, not {}", shown(column), shown(cell));
  return fmt::format("{} is not a number; {}, or {} for every such word{}", subject, remedy,
                     option("numbers", column),
                     source == CellSource::training_file
                         ? fmt::format("; {} reads categories", option("text", column))
                         : "");
}

}  // namespace moot
