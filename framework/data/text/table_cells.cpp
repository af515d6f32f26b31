// What the cells of an open file mean. table_reader.cpp finds its columns and their roles.
#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "data/text/table_reader.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {

bool TableReader::split(const Record& record, Cells& cells) const {
  try {
    return format_->split(record, cells);
  } catch (const Error& error) {
    throw RowError(fmt::format("{}: {}", records_->place(record.line), error.what()));
  }
}

bool TableReader::missing(const Cell& cell, std::size_t column) const {
  if (cell.empty()) return true;
  const Field& field = fields()[column];
  const bool is_by_value = column != target_ && field.markers;
  std::string store;
  if (!markers_.empty() && (is_by_value ? markers_.match(cell, field.form.decimal)
                                        : markers_.spell(spelled(cell, store))))
    return true;
  return field.markers && !cell.has_value() && marks_missing(cell.text) &&
         !(column == target_ && std::ranges::count(declared_classes_, cell.text) > 0);
}

bool TableReader::surely_missing(const Cell& cell, std::size_t column) const {
  const bool is_feature = fields()[column].used && column != target_ && column != group_;
  return missing(cell, column) && !(cell.text == "NA" && is_feature && !markers_.spell(cell.text));
}

double TableReader::doubtful_number(const Cell& cell, std::size_t column, std::size_t line,
                                    Reading reading, double value) const {
  const Field& field = fields()[column];
  if (missing(cell, column)) return NAN;
  if (reading == Reading::number) return value;
  if (reading == Reading::word && field.form.words_are_missing) return NAN;
  throw RowError(
      fmt::format("{}: {}", records_->place(line),
                  why_unread(cell, field.name, field.form, reading, CellSource::training_file)));
}

InputReader TableReader::reader_for(std::size_t column, const Schema::Input& input,
                                    const FirstRows& sample) const {
  const Field& field = fields()[column];
  const bool is_open = options_.decimal == 0 && for_model_;
  InputReader reader(input, markers_, {field.form, !is_open, field.markers},
                     for_model_ ? CellSource::file_for_model : CellSource::training_file);
  reader.settle(input.type == ColumnType::number ? sample.column(column) : std::vector<Cell>());
  return reader;
}

std::string_view TableReader::label_in(const Cell& cell, std::string& store) const {
  if (missing(cell, *target_)) return {};
  const std::string_view text = spelled(cell, store);
  if (fields()[*target_].form.decimal == Decimal::comma && text.find(',') != text.npos) {
    store = text;
    std::ranges::replace(store, ',', '.');
    if (plain_number(store)) return store;
  }
  return text;
}

double TableReader::weight_in(const Cell& cell, std::size_t line) const {
  const Decimal decimal = weight_column_ ? fields()[*weight_column_].form.decimal : Decimal::point;
  double weight = cell.value;
  const bool is_number = cell.has_value()
                             ? cell.type != Cell::Type::date && std::isfinite(weight)
                             : read_number(cell.text, decimal, weight) == Reading::number;
  if (is_number && weight >= 0) return weight;
  std::string store;
  throw RowError(fmt::format("{}: the row's weight is {}; it must be a number, 0 or more",
                             records_->place(line),
                             cell.empty() ? "missing" : shown(spelled(cell, store))));
}

double TableReader::row_weight(const Cells& cells, std::size_t line) const {
  // The column takes the place of a weight that the format gives.
  if (weight_column_) return weight_in(cells.all[*weight_column_], line);
  return cells.weight.empty() ? 1 : weight_in(cells.weight, line);
}

}  // namespace moot
