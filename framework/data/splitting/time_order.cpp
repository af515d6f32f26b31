#include "data/splitting/time_order.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/column_names.hpp"
#include "data/derived_columns.hpp"
#include "data/leaks.hpp"
#include "moot/sdk/random.hpp"

namespace moot {
namespace {

const std::vector<double>& times_in(const Column& column, const Dataset& data) {
  if (column.type != ColumnType::number || column.values.size() != data.rows()) {
    fail("{}: column {} cannot give the rows' times, since it holds neither dates nor numbers{}",
         data.source, shown(column.name),
         data.format.empty() ? "" : "; if it does, try " + option("dates", column.name));
  }
  const auto gap =
      std::ranges::find_if(column.values, [](double time) { return std::isnan(time); });
  if (gap != column.values.end()) {
    const std::size_t row = gap - column.values.begin();
    const std::size_t skipped =
        std::ranges::upper_bound(data.unlabelled_after, row) - data.unlabelled_after.begin();
    fail(
        "{}, row {}: column {} has no value, so the row has no place in time; fill it in or remove "
        "the row",
        data.source, 1 + row + skipped, shown(column.name));
  }
  return column.values;
}

/// The table's columns of dates, unless its rows are in the order of one of them.
std::vector<const Column*> unsorted_dates(const Dataset& data) {
  std::vector<const Column*> columns;
  for (const Column& column : data.columns) {
    if (!column.is_date || !column.used) continue;
    std::vector<double> dates = column.values;
    std::erase_if(dates, [](double date) { return std::isnan(date); });
    if (std::ranges::is_sorted(dates)) return {};
    columns.push_back(&column);
  }
  return columns;
}

/// True if a row has the class of the row just before it in time far more often than that of a row
/// a twentieth of the table earlier. Random folds train on the first, but a fit that is tested on
/// later rows has only the second. A date that simply bears on the class, as a birth date may,
/// makes the two alike.
bool has_classes_in_runs(const std::vector<double>& times, std::span<const std::int32_t> labels,
                         std::span<const std::int32_t> groups) {
  constexpr double standard_errors = 4;
  constexpr double least_share_of_errors = 0.25;
  RowNumbers order = first_rows(times.size());
  std::erase_if(order, [&](std::uint32_t r) { return std::isnan(times[r]); });
  // Among rows of equal time, the order of the file is no evidence.
  Random(0).shuffle(order);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t r) { return times[r]; });
  const std::size_t lag = 1 + order.size() / 20;
  double mended = 0;
  double spoilt = 0;
  std::map<std::int32_t, double> class_sizes;
  for (std::size_t i = lag; i < order.size(); ++i) {
    if (!groups.empty() && groups[order[i]] == groups[order[i - 1]]) continue;
    const auto agrees = [&](std::size_t j) { return labels[order[j]] == labels[order[i]]; };
    mended += agrees(i - 1) && !agrees(i - lag) ? 1 : 0;
    spoilt += agrees(i - lag) && !agrees(i - 1) ? 1 : 0;
    ++class_sizes[labels[order[i]]];
  }
  double errors_by_chance = 0;
  for (const auto& [label, size] : class_sizes)
    errors_by_chance += size * (1 - size / order.size());
  return mended - spoilt > std::max(standard_errors * std::sqrt(mended + spoilt),
                                    least_share_of_errors * errors_by_chance);
}

}  // namespace

const Column* likely_time_column(const Dataset& data, std::span<const std::int32_t> groups) {
  const auto found = std::ranges::find_if(data.columns, [&](const Column& column) {
    if (column.type != ColumnType::number || column.values.size() != data.rows() ||
        is_derived(column))
      return false;
    const bool is_time =
        column.is_date ||
        (names_time(column.name) && (std::ranges::is_sorted(column.values) ||
                                     std::ranges::is_sorted(column.values, std::greater())));
    return is_time && has_classes_in_runs(column.values, data.labels, groups);
  });
  return found != data.columns.end() ? &*found : nullptr;
}

void order_by_time(Dataset& data, const std::string& column) {
  const std::vector<std::string> header = header_of(data);
  std::optional<std::size_t> place = ColumnNames(header).find(column);
  for (std::size_t c = 0; c < header.size() && !place; ++c) {
    if (column == std::to_string(c + 1)) place = c;
  }
  if (!place)
    fail("{}: there is no column {}{}", data.source, shown(column), suggestion(column, header));
  const auto found = std::ranges::find(data.columns, header[*place], &Column::name);
  if (found == data.columns.end())
    fail("{}: column {} cannot be both the target and the time", data.source, shown(data.target));
  data.times = times_in(*found, data);
}

std::vector<double> implied_times(const Dataset& data) {
  if (const auto dates = unsorted_dates(data); dates.size() == 1) return times_in(*dates[0], data);
  const RowNumbers places = first_rows(data.rows());
  return {places.begin(), places.end()};
}

void warn_if_reordered(const Dataset& data) {
  const std::vector<const Column*> dates = unsorted_dates(data);
  if (dates.size() == 1) {
    warn(fmt::format(
        "{}: the rows are not in the order of {}, its only column of dates, so the folds follow "
        "that column; {} names another",
        data.source, shown(dates[0]->name), option("time")));
  } else if (!dates.empty()) {
    warn(fmt::format(
        "{}: the folds follow the order of the file, which is that of none of its {} columns of "
        "dates; if one of them is the time, name it, as in {}",
        data.source, dates.size(), option("time", dates[0]->name)));
  }
}

}  // namespace moot
