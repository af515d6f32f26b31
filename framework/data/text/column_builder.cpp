#include "data/text/column_builder.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/base/fail.hpp"
#include "data/column_typing.hpp"
#include "data/frame.hpp"
#include "data/spellings.hpp"

namespace moot {
namespace {

bool is_code_in_capitals(std::string_view level) {
  const std::string_view cell = trimmed(level);
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  return cell.size() >= 2 && cell.size() <= 5 && std::ranges::all_of(cell, is_capital) &&
         !truth_word(cell);
}

}  // namespace

ColumnBuilder::ColumnBuilder(Parsing mode, std::size_t earlier_rows, double unlisted_cell)
    : mode_(mode) {
  column_.values.resize(earlier_rows, unlisted_cell);
  column_.missing = std::isnan(unlisted_cell) ? earlier_rows : 0;
}

void ColumnBuilder::reserve(std::size_t rows) {
  if (mode_ == Parsing::skipped) return;
  column_.values.reserve(rows);
  // To get a long column's memory from the system in small pages takes longer than to fill it.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = column_.values.data();
  if (std::size_t bytes = rows * sizeof(double); std::align(huge_page, huge_page, start, bytes))
    madvise(start, bytes, MADV_HUGEPAGE);
}

double ColumnBuilder::level_of(const std::string& text, std::size_t line) {
  const std::size_t hash = std::hash<std::string>()(text);
  for (auto [entry, end] = indices_.equal_range(hash); entry != end; ++entry) {
    if (column_.levels[entry->second] == text) return static_cast<double>(entry->second);
  }
  indices_.emplace(hash, levels());
  column_.levels.push_back(text);
  lines_.push_back(line);
  return static_cast<double>(levels() - 1);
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

double ColumnBuilder::value_of(const TableReader& table, const Cell& cell, std::size_t index,
                               std::size_t line) {
  if (mode_ == Parsing::numbers) return table.number(cell, index, line);
  if (table.surely_missing(cell, index)) {
    if (index == table.group()) refuse_missing_group(table, line);
    return NAN;
  }
  if (mode_ == Parsing::skipped) return 0;
  std::string store;
  return level_of(std::string(index == table.target() ? table.label_in(cell, store)
                                                      : level_of_cell(table, cell, index, store)),
                  line);
}

void ColumnBuilder::append(const TableReader& table, const TypedBatch& batch, std::size_t index,
                           std::span<const std::uint32_t> rows) {
  const Column& given = batch.columns[index];
  const std::size_t before = column_.values.size();
  const bool is_as_stored = mode_ == Parsing::numbers && given.type == ColumnType::number &&
                            given.is_date == table.fields()[index].form.is_date &&
                            table.markers().empty();
  if (is_as_stored && rows.size() == batch.rows) {
    column_.values.insert(column_.values.end(), given.values.begin(), given.values.end());
  } else {
    // The codes of texts, and most labels, are small whole numbers. Each is looked at just once.
    constexpr double unknown = -HUGE_VAL;
    std::vector<double> known(std::max<std::size_t>(given.levels.size(), 1024), unknown);
    for (const std::uint32_t r : rows) {
      const double value = given.values[r];
      const bool is_small = value >= 0 && value < known.size() && value == std::floor(value);
      double read = is_small ? known[static_cast<std::size_t>(value)] : unknown;
      if (read == unknown) read = value_of(table, batch.cell(r, index), index, batch.line(r));
      if (is_small) known[static_cast<std::size_t>(value)] = read;
      column_.values.push_back(read);
    }
  }
  if (const auto added = std::span(column_.values).subspan(before); !are_finite(added))
    column_.missing += std::ranges::count_if(added, [](double value) { return std::isnan(value); });
  if (mode_ == Parsing::skipped) column_.values.resize(before);
}

Column ColumnBuilder::release() {
  indices_ = {};
  return std::move(column_);
}

void ColumnBuilder::settle_na(const std::string& source, bool is_declared_text) {
  const auto is_na = [](const std::string& level) { return trimmed(level) == "NA"; };
  if (std::ranges::none_of(column_.levels, is_na)) return;
  const std::vector<std::size_t> counts = level_counts(column_);
  std::size_t codes = 0;
  std::size_t others = 0;
  for (std::size_t i = 0; i < levels(); ++i) {
    if (!is_na(column_.levels[i]))
      (is_code_in_capitals(column_.levels[i]) ? codes : others) += counts[i];
  }
  if (codes > others) {
    if (column_.missing > 0 || is_declared_text) return;
    warn(fmt::format(
        "{}: column {} has NA among its codes, which is read as missing; {} keeps it as a code, "
        "and {} confirms the gap",
        source, shown(column_.name), option("text", column_.name), option("missing", "NA")));
  }
  std::vector<double> places;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < levels(); ++i) {
    lines_[kept] = lines_[i];
    places.push_back(is_na(column_.levels[i]) ? NAN : static_cast<double>(kept++));
    if (std::isnan(places.back())) column_.missing += counts[i];
  }
  std::erase_if(column_.levels, is_na);
  replace_levels(column_, places);
}

Column ColumnBuilder::finish(const TableReader& table, std::size_t index,
                             std::vector<Column>& derived) {
  const Field& field = table.fields()[index];
  column_.name = field.name;
  column_.used = field.used;
  if (field.markers) settle_na(table.records().source(), field.kind == Field::Kind::category);
  const bool is_empty = levels() == 0 && !has_words_ && field.kind == Field::Kind::open;
  if (mode_ != Parsing::texts || is_empty) {
    column_.is_date = field.form.is_date;
    column_.form = field.form.remembered();
    if (column_.is_date && field.reason.empty()) column_.reason = "its cells are dates";
  } else if (column_.type = ColumnType::text; field.kind != Field::Kind::category) {
    const Records& records = table.records();
    auto made =
        type_column(column_, {records.source(), field.form, field.kind == Field::Kind::open,
                              table.format().keeps_padded_codes, table.options().spellings,
                              [&](std::size_t level) { return records.place(lines_[level]); }});
    if (made && !field.ignored) derived.push_back(std::move(*made));
  } else {
    column_.form.order = field.order;
  }
  if (!field.reason.empty()) column_.reason = field.reason;
  if (column_.reason.empty() && column_.form.decimal_comma)
    column_.reason = "its cells are numbers, with decimal commas";
  return release();
}

}  // namespace moot
