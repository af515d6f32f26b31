#include "study/studies/segments.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/cells.hpp"
#include "data/dates.hpp"
#include "data/numbers.hpp"

namespace moot {
namespace {

/// A column with more distinct numbers than this is cut into ranges with equally many rows.
constexpr std::size_t most_single_numbers = 12;
constexpr std::size_t ranges_of_numbers = 5;
constexpr std::size_t most_categories = 30;

/// Cells that were kept as a file had them become numbers, if all are.
Column with_type(Column column) {
  if (!column.is_untyped) return column;
  std::vector<double> meanings;
  bool are_numbers = true;
  for (const std::string& level : column.levels) {
    const bool is_gap = marks_missing(trimmed(level));
    const std::optional<double> number = plain_number(trimmed(level));
    are_numbers = are_numbers && (is_gap || (number && !is_padded_code(level)));
    meanings.push_back(is_gap ? std::nan("") : number.value_or(0));
  }
  for (double& value : column.values) {
    const double meaning = std::isnan(value) ? value : meanings[static_cast<std::size_t>(value)];
    if (are_numbers || std::isnan(meaning)) value = meaning;
  }
  if (are_numbers) column.type = ColumnType::number;
  return column;
}

Column segment_column(const std::string& name, const Judging& judging, const Dataset& data) {
  const auto further = std::ranges::find(judging.further_columns, name, &Column::name);
  const auto own = std::ranges::find(data.columns, name, &Column::name);
  Column column;
  if (further != judging.further_columns.end()) {
    column = *further;
  } else if (name == data.target) {
    column = {name, ColumnType::text, {data.labels.begin(), data.labels.end()}, data.classes};
  } else if (own != data.columns.end()) {
    column = *own;
    // The cells of the column that names the groups are kept in `groups`, and not in the column.
    if (column.values.empty() && !column.levels.empty())
      column.values.assign(data.groups.begin(), data.groups.end());
  } else {
    fail("{}: has no column {} for {}{}", data.source, shown(name), option("by"),
         suggestion(name, header_of(data)));
  }
  const auto is_past_levels = [&](double code) {
    return column.type == ColumnType::text && code >= column.levels.size();
  };
  if (column.values.size() != data.rows() || std::ranges::any_of(column.values, is_past_levels))
    fail("{}: column {} has no cells to score {}: {}", data.source, shown(name), option("by"),
         column.reason);
  return with_type(std::move(column));
}

/// The commonest categories, in the order of the column's levels.
std::vector<std::string> categories_of(const Column& column) {
  std::vector<std::size_t> counts(column.levels.size());
  for (const double code : column.values) {
    if (!std::isnan(code)) ++counts[static_cast<std::size_t>(code)];
  }
  RowNumbers order = first_rows(counts.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::uint32_t k) { return counts[k]; });
  order.resize(std::min(order.size(), most_categories));
  std::vector<std::string> names = picked(column.levels, order);
  std::ranges::sort(names);
  return names;
}

/// Rounds to that many significant digits, but never within the whole part.
double with_digits(double value, int digits) {
  if (std::abs(value) >= std::pow(10.0, digits - 1) && digits < 17) return std::round(value);
  return plain_number(fmt::format("{:.{}g}", value, digits)).value_or(value);
}

/// Returns the least number of each segment, and appends their names.
std::vector<double> ranges_of(const Column& column, std::vector<std::string>& names) {
  std::vector<double> sorted = column.values;
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  std::vector<double> starts;
  std::ranges::unique_copy(sorted, std::back_inserter(starts));
  if (starts.size() > most_single_numbers) {
    starts.assign(1, sorted[0]);
    for (std::size_t i = 1; i < ranges_of_numbers; ++i) {
      // A number that many rows share ends a range, and does not start the next.
      const auto next =
          std::ranges::upper_bound(sorted, sorted[i * sorted.size() / ranges_of_numbers - 1]);
      if (next != sorted.end() && *next > starts.back()) starts.push_back(*next);
    }
  }
  std::vector<double> ends;
  for (std::size_t i = 1; i <= starts.size(); ++i)
    ends.push_back(i < starts.size() ? *(std::ranges::lower_bound(sorted, starts[i]) - 1)
                                     : sorted.back());
  // The bounds get more digits only if two ranges would otherwise seem to touch.
  int digits = 4;
  for (std::size_t i = 1; i < starts.size(); ++i) {
    while (with_digits(ends[i - 1], digits) >= with_digits(starts[i], digits)) ++digits;
  }
  const auto spell = [&](double value) {
    return column.is_date ? spell_date(value) : spell_number(with_digits(value, digits));
  };
  for (std::size_t i = 0; i < starts.size(); ++i)
    names.push_back(ends[i] == starts[i] ? spell(ends[i])
                                         : spell(starts[i]) + " to " + spell(ends[i]));
  return starts;
}

}  // namespace

Segments::Segments(const std::string& column_name, const Judging& judging, const Dataset& whole,
                   const Dataset& test, const RowNumbers& rows)
    : column(column_name) {
  const Column all = segment_column(column, judging, whole);
  const Column own = &test == &whole ? all : segment_column(column, judging, test);
  if (own.type != all.type)
    fail("{}: column {} has another type in {}", test.source, shown(column), whole.source);
  const bool is_text = all.type == ColumnType::text;
  if (is_text) values = categories_of(all);
  const std::vector<double> starts = is_text ? std::vector<double>() : ranges_of(all, values);
  const std::size_t other = values.size();
  for (const double cell : picked(own.values, rows)) {
    of_row.push_back(
        std::isnan(cell) ? other + 1
        : is_text
            ? std::ranges::find(values, own.levels[static_cast<std::size_t>(cell)]) - values.begin()
            : std::max<std::size_t>(std::ranges::upper_bound(starts, cell) - starts.begin(), 1) -
                  1);
  }
  values.insert(values.end(), {"(other)", "(missing)"});
}

}  // namespace moot
