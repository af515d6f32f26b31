#include "data/text/column_builder.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "data/text/census.hpp"

namespace moot {
namespace {

/// What follows the number in "5.1 cm"; empty for a cell of any other form.
std::string_view unit_of(std::string_view cell) {
  const std::size_t end = cell.find_first_not_of("0123456789+-., ");
  if (end == cell.npos || !looks_like_number(trimmed(cell.substr(0, end)))) return {};
  // More digits make it a date or a code.
  return std::ranges::any_of(cell.substr(end), is_digit) ? "" : cell.substr(end);
}

/// Whether the levels are too many to be categories like "36 months", and share one unit.
bool measured_in_units(const std::vector<std::string>& levels) {
  if (levels.size() <= 10) return false;
  const std::string_view unit = unit_of(levels[0]);
  return !unit.empty() && !unit.starts_with('@') &&
         std::ranges::all_of(levels, [&](auto& level) { return unit_of(level) == unit; });
}

}  // namespace

ColumnBuilder::ColumnBuilder(Parsing mode, std::size_t zeros) : mode_(mode) {
  column_.values.resize(zeros);
}

void ColumnBuilder::reserve(std::size_t rows) {
  if (mode_ != Parsing::skipped) column_.values.reserve(rows);
}

double ColumnBuilder::level_of(const std::string& text, std::size_t line) {
  const auto [entry, fresh] = indices_.try_emplace(text, levels());
  if (fresh) {
    column_.levels.push_back(text);
    lines_.push_back(line);
    counts_.push_back(0);
  }
  ++counts_[entry->second];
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

void ColumnBuilder::settle_type(const Table& table, std::size_t index) {
  const Field& field = table.fields()[index];
  if (levels() == 0 && has_words_) return;
  Census census;
  for (std::size_t i = 0; i < levels(); ++i) {
    census.add(column_.levels[i], field.decimal, counts_[i]);
  }
  if (census.holds_numbers() || levels() == 0) {
    std::vector<double> numbers(levels());
    for (std::size_t i = 0; i < levels(); ++i) {
      numbers[i] = table.number(column_.levels[i], index, lines_[i]);
    }
    for (double& value : column_.values) {
      if (!std::isnan(value)) value = numbers[static_cast<std::size_t>(value)];
    }
    column_.levels.clear();
    column_.type = ColumnType::number;
  } else if (measured_in_units(column_.levels)) {
    fail(
        "{}: column {} holds numbers with a unit, such as {}; remove the unit, or pass {} "
        "to read categories or {} to leave it out",
        table.records().place(lines_[0]), shown(field.name), shown(column_.levels[0]),
        option("text", field.name), option("ignore", field.name));
  } else if (4 * census.numbers() >= census.words()) {
    column_.reason =
        fmt::format("it mixes {} numbers with {} words", census.numbers(), census.words());
    warn(fmt::format("{}: column {} is read as text: {}; {} reads the words as missing instead",
                     table.records().source(), shown(field.name), column_.reason,
                     option("numbers", field.name)));
  }
}

Column ColumnBuilder::finish(const Table& table, std::size_t index) {
  const Field& field = table.fields()[index];
  column_.name = field.name;
  column_.used = field.used;
  column_.reason = field.reason;
  column_.type = mode_ == Parsing::texts ? ColumnType::text : ColumnType::number;
  if (mode_ == Parsing::texts && field.kind == Field::Kind::open) settle_type(table, index);
  if (column_.reason.empty() && column_.type == ColumnType::number &&
      field.decimal == Decimal::comma) {
    column_.reason = "its cells are numbers, with decimal commas";
  }
  return release();
}

}  // namespace moot
