// What the cells of an open file mean. table.cpp finds its columns and their roles.
#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "data/dates.hpp"
#include "data/text/table_reader.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {

bool TableReader::split(const Record& record, Cells& cells) const {
  try {
    return format_->split(record.text, cells);
  } catch (const Error& error) {
    throw RowError(fmt::format("{}: {}", records_.place(record.line), error.what()));
  }
}

bool TableReader::missing(std::string_view cell, std::size_t column) const {
  if (cell.empty() || std::ranges::find(markers_, cell) != markers_.end()) return true;
  if (double value = 0;
      !marker_values_.empty() && column != target_ &&
      fields()[column].kind != Field::Kind::category && !is_padded_code(cell) &&
      read_number(cell, fields()[column].form.decimal, value) == Reading::number &&
      std::ranges::count(marker_values_, value) > 0) {
    return true;
  }
  return fields()[column].markers && marks_missing(cell) &&
         !(column == target_ && is_value_among(cell, declared_classes_));
}

bool TableReader::is_value_among(std::string_view cell,
                                 const std::vector<std::string>& values) const {
  return !cell.empty() && std::ranges::count(values, cell) > 0 &&
         std::ranges::count(markers_, cell) == 0;
}

double TableReader::number(std::string_view cell, std::size_t column, const CellForm& form,
                           std::size_t line) const {
  double value = NAN;
  const Reading reading = read_cell(cell, form, value);
  if (reading == Reading::number && markers_.empty()) return value;
  if (missing(cell, column)) return NAN;
  if (reading == Reading::number) return value;
  if (reading == Reading::word && form.words_are_missing) return NAN;
  const CellSource source = for_model_ ? CellSource::file_for_model : CellSource::training_file;
  throw RowError(fmt::format("{}: {}", records_.place(line),
                             why_unread(cell, fields()[column].name, form, reading, source)));
}

CellForm TableReader::form_for(std::size_t column, const Schema::Input& input) const {
  CellForm form = fields()[column].form;
  form.is_date = form.is_date || input.is_date;
  form.words_are_missing = form.words_are_missing || input.form.words_are_missing;
  if (form.date_order == DateOrder::unknown) form.date_order = input.form.date_order;
  if (!form.is_date || form.date_order != DateOrder::unknown) return form;
  // Training had no need of an order, so the rows that have been read ahead must tell it.
  DateOrderVote vote;
  Cells cells;
  for (const Record& record : records_.lines_ahead()) {
    try {
      if (split(record, cells)) vote.add(DateReadings(cells.views[column]));
    } catch (const RowError&) {  // NOLINT(bugprone-empty-catch): reported in its turn
    }
  }
  form.date_order = vote.outcome(DateOrder::unknown).value_or(DateOrder::unknown);
  return form;
}

std::string_view TableReader::label(const Cells& cells, std::string& store) const {
  if (!target_ || missing(cells.views[*target_], *target_)) return {};
  const std::string_view cell = cells.views[*target_];
  if (fields()[*target_].form.decimal == Decimal::comma && cell.find(',') != cell.npos) {
    store = cell;
    std::ranges::replace(store, ',', '.');
    if (plain_number(store)) return store;
  }
  return cell;
}

double TableReader::row_weight(const Cells& cells, std::size_t line) const {
  const auto weight_in = [&](std::string_view cell, Decimal decimal) {
    double weight = 0;
    if (read_number(cell, decimal, weight) == Reading::number && weight >= 0) return weight;
    throw RowError(fmt::format("{}: the row's weight is {}; it must be a number, 0 or more",
                               records_.place(line), cell.empty() ? "missing" : shown(cell)));
  };
  // The column takes the place of a weight that the format gives.
  if (weight_column_)
    return weight_in(cells.views[*weight_column_], fields()[*weight_column_].form.decimal);
  return cells.weight.empty() ? 1 : weight_in(cells.weight, Decimal::point);
}

}  // namespace moot
