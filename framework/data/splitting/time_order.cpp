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
    fail("{}, row {}: column {} has no value, so the row has no place in time", data.source,
         1 + row + skipped, shown(column.name));
  }
  return column.values;
}

/// Null unless the table has exactly one column of dates, and its rows are not in that order.
const Column* unsorted_dates(const Dataset& data) {
  const auto holds_dates = [](const Column& column) { return column.is_date && column.used; };
  if (std::ranges::count_if(data.columns, holds_dates) != 1) return nullptr;
  const Column& column = *std::ranges::find_if(data.columns, holds_dates);
  std::vector<double> dates = column.values;
  std::erase_if(dates, [](double date) { return std::isnan(date); });
  return std::ranges::is_sorted(dates) ? nullptr : &column;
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
  if (const Column* dates = unsorted_dates(data)) return times_in(*dates, data);
  const RowNumbers places = first_rows(data.rows());
  return {places.begin(), places.end()};
}

void warn_if_reordered(const Dataset& data) {
  if (const Column* dates = unsorted_dates(data)) {
    warn(fmt::format(
        "{}: the rows are not in the order of {}, its only column of dates, so the folds follow "
        "that column; {} names another",
        data.source, shown(dates->name), option("time")));
  }
}

}  // namespace moot
