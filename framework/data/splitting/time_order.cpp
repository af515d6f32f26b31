#include "data/splitting/time_order.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/column_names.hpp"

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

}  // namespace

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
