#include "data/leaks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/fail.hpp"
#include "data/cells.hpp"
#include "data/rows.hpp"
#include "moot/sdk/random.hpp"

namespace moot {
namespace {

/// Rows in a random order, so that neighbours in a sorted file are no evidence.
RowNumbers drawn_rows(std::size_t rows, std::size_t most) {
  const std::size_t run = 1 + rows / most;
  Random random(0);
  RowNumbers drawn;
  for (std::size_t first = 0; first + run <= rows; first += run)
    drawn.push_back(first + random.below(run));
  random.shuffle(drawn);
  return drawn;
}

struct ClassChanges {
  double seen = 0;
  /// As many as a column that says nothing would have.
  double by_chance = 0;
};

/// Sorts some rows by a column, and counts how often the class changes from one to the next. In a
/// column of a few values, only rows with the same value are compared.
ClassChanges class_changes(const Column& column, const Dataset& data,
                           std::span<const std::uint32_t> rows) {
  std::vector<std::pair<double, std::int32_t>> cells;
  std::vector<double> class_sizes(data.classes.size());
  for (const std::uint32_t r : rows) {
    cells.emplace_back(std::isnan(column.values[r]) ? HUGE_VAL : column.values[r], data.labels[r]);
    ++class_sizes[data.labels[r]];
  }
  std::ranges::stable_sort(cells, {}, &std::pair<double, std::int32_t>::first);
  double ties = 0;
  double changes_in_ties = 0;
  double changes = 0;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    const bool is_tie = cells[i].first == cells[i - 1].first;
    const bool differs = cells[i].second != cells[i - 1].second;
    ties += is_tie ? 1 : 0;
    changes += differs ? 1 : 0;
    changes_in_ties += is_tie && differs ? 1 : 0;
  }
  double chance = 1;
  for (const double size : class_sizes) chance -= std::pow(size / cells.size(), 2);
  if (10 * ties >= 9 * cells.size()) return {changes_in_ties, chance * ties};
  if (column.type == ColumnType::text) return {};
  // Numbers that part the classes perfectly still change once between each two of them.
  const double borders =
      std::ranges::count_if(class_sizes, [](double size) { return size > 0; }) - 1;
  return {changes - borders, chance * cells.size()};
}

bool gives_class_away(const Column& column, const Dataset& data, const RowNumbers& rows) {
  constexpr double telling_changes = 20;
  constexpr double few = 0.01;
  const ClassChanges changes = class_changes(column, data, rows);
  return changes.by_chance >= telling_changes && changes.seen <= few * changes.by_chance;
}

/// Empty unless they nearly all differ, and lie too close together for that to be chance.
std::optional<SpreadNumbers> serial_numbers_of(const Column& column) {
  // Measurements that lie this close together would have this many times the ties, by chance.
  constexpr double telling_ties = 15;
  if (column.is_date || column.form.notation != Notation::plain || names_time(column.name))
    return std::nullopt;
  const std::optional<SpreadNumbers> numbers = spread_numbers_of(column);
  if (!numbers) return std::nullopt;
  const double cells = numbers->cells;
  const double ties = cells - numbers->distinct;
  const bool are_serial =
      20 * ties <= cells && cells * (cells - 1) / (2 * numbers->range) >= telling_ties * (1 + ties);
  return are_serial ? numbers : std::nullopt;
}

}  // namespace

std::optional<SpreadNumbers> spread_numbers_of(const Column& column) {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (const double value : column.values) {
    if (std::isnan(value)) continue;
    if (value != std::floor(value)) return std::nullopt;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  const double range = greatest - least + 1;
  const double most_rows = 0.9 * column.values.size();
  if (range < most_rows) return std::nullopt;
  std::vector<double> sorted = column.values;
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  if (sorted.size() < most_rows) return std::nullopt;
  std::ranges::sort(sorted);
  return SpreadNumbers{sorted.size(), sorted.size() - std::ranges::unique(sorted).size(), range};
}

bool names_time(const std::string& column) {
  static constexpr std::string_view units[] = {
      "age", "date", "day", "days", "hour", "minute", "month", "time", "week", "year", "timestamp"};
  const std::vector<std::string> words = words_of_name(column);
  return std::ranges::find_first_of(words, units) != words.end();
}

bool counts_rows(const Column& column, const Dataset& data) {
  const std::optional<SpreadNumbers> numbers = serial_numbers_of(column);
  if (!numbers) return false;
  const std::vector<double>& values = column.values;
  const bool is_complete = numbers->range <= values.size();
  double rises = 0;
  for (std::size_t r = 1; r < values.size(); ++r) rises += values[r] > values[r - 1] ? 1 : 0;
  const bool is_shuffled = std::abs(rises / values.size() - 0.5) < 0.2;
  if (!is_shuffled || is_complete || data.rows() != values.size()) return true;
  const ClassChanges changes = class_changes(column, data, first_rows(data.rows()));
  return 2 * changes.seen < changes.by_chance;
}

void warn_of_leaks(const Dataset& data, const std::vector<std::string>& kept) {
  // A wide table is judged on fewer rows, so that this stays quick.
  const std::size_t enough_rows =
      std::clamp<std::size_t>(1'000'000 / (1 + data.columns.size()), 100, 2000);
  const std::set<std::string_view> trusted(kept.begin(), kept.end());
  const RowNumbers rows = drawn_rows(data.rows(), enough_rows);
  const std::string remedy = data.format.empty() ? "" : " with " + option("ignore");
  std::vector<std::string> names;
  for (const Column& column : data.columns) {
    if (!column.used || trusted.contains(column.name) || is_derived(column) || rows.empty())
      continue;
    if (gives_class_away(column, data, rows)) {
      names.push_back(shown(column.name));
    } else if (column.type == ColumnType::number && serial_numbers_of(column)) {
      warn(
          fmt::format("{}: column {} holds the serial numbers of a shuffled sample; unless new "
                      "rows come from the same series, leave it out{}",
                      data.source, shown(column.name), remedy));
    }
  }
  if (names.empty()) return;
  warn(fmt::format(
      "{}: {} alone gives the class away; if that is not known before the class is, leave it out{}",
      data.source,
      names.size() == 1 ? "column " + names[0] : "each of the columns " + listed(names, 5),
      remedy));
}

}  // namespace moot
