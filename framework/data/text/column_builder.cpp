#include "data/text/column_builder.hpp"

#include <algorithm>
#include <cmath>

#include "data/column_typing.hpp"

namespace moot {

ColumnBuilder::ColumnBuilder(Parsing mode, std::size_t earlier_rows, double unlisted_cell)
    : mode_(mode) {
  column_.values.resize(earlier_rows, unlisted_cell);
  column_.missing = std::isnan(unlisted_cell) ? earlier_rows : 0;
}

void ColumnBuilder::reserve(std::size_t rows) {
  if (mode_ != Parsing::skipped) column_.values.reserve(rows);
}

double ColumnBuilder::level_of(const std::string& text, std::size_t line) {
  const auto [entry, fresh] = indices_.try_emplace(text, levels());
  if (fresh) {
    column_.levels.push_back(text);
    lines_.push_back(line);
  }
  return static_cast<double>(entry->second);
}

void ColumnBuilder::append(const ParsedRun& run, std::size_t index) {
  const std::size_t rows = run.lines.size();
  const auto cell = [&](std::size_t row) { return run.values[row * run.width + index]; };
  if (mode_ == Parsing::skipped) {
    for (std::size_t row = 0; row < rows; ++row) column_.missing += std::isnan(cell(row)) ? 1 : 0;
    return;
  }
  column_.values.resize(column_.values.size() + rows);
  const std::span<double> added = std::span(column_.values).last(rows);
  for (std::size_t row = 0; row < rows; ++row) added[row] = cell(row);
  column_.missing += std::ranges::count_if(added, [](double value) { return std::isnan(value); });
  if (mode_ == Parsing::numbers) return;
  for (std::size_t row = 0; row < rows; ++row) {
    if (std::isnan(added[row])) continue;
    added[row] = level_of(run.texts[static_cast<std::size_t>(added[row])], run.lines[row]);
  }
}

Column ColumnBuilder::release() {
  indices_ = {};
  return std::move(column_);
}

Column ColumnBuilder::finish(const TableReader& table, std::size_t index) {
  const Field& field = table.fields()[index];
  column_.name = field.name;
  column_.used = field.used;
  const bool is_empty = levels() == 0 && !has_words_ && field.kind == Field::Kind::open;
  if (mode_ != Parsing::texts || is_empty) {
    column_.is_date = field.form.is_date;
    column_.form = {field.form.date_order, field.form.decimal == Decimal::comma,
                    field.form.words_are_missing};
  } else if (column_.type = ColumnType::text; field.kind != Field::Kind::category) {
    const Records& records = table.records();
    type_column(column_, {records.source(), field.form, field.kind == Field::Kind::open,
                          table.format().keeps_padded_codes, table.options().spellings,
                          [&](std::size_t level) { return records.place(lines_[level]); }});
  }
  if (!field.reason.empty()) column_.reason = field.reason;
  if (column_.reason.empty() && column_.form.decimal_comma)
    column_.reason = "its cells are numbers, with decimal commas";
  return release();
}

}  // namespace moot
