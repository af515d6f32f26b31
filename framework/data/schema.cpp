#include "data/schema.hpp"

#include <algorithm>
#include <cmath>

#include "core/base/fail.hpp"
#include "data/cell_form.hpp"
#include "data/cells.hpp"
#include "data/dates.hpp"
#include "data/rows.hpp"
#include "moot/host/binding.hpp"

namespace moot {

Schema::Input input_of(const Column& column) {
  return {column.name, column.type, column.is_date, column.form, like_missing(column.levels)};
}

Schema empty_schema_of(const Dataset& data) {
  return {{},
          data.target,
          header_of(data),
          data.missing_markers,
          data.label_type,
          like_missing(data.classes)};
}

std::vector<std::string> like_missing(const std::vector<std::string>& values) {
  std::vector<std::string> found;
  std::ranges::copy_if(values, std::back_inserter(found),
                       [](const std::string& value) { return marks_missing(value); });
  return found;
}

std::vector<double> read_cells(const Schema& schema, std::size_t input,
                               std::span<const std::string> cells) {
  const Schema::Input& column = schema.inputs.at(input);
  CellForm form = CellForm::of(column);
  if (form.is_date && form.date_order == DateOrder::unknown) {
    DateOrderVote vote;
    for (const std::string& cell : cells) vote.add(DateReadings(trimmed(cell)));
    form.date_order = vote.outcome(form.date_order).value_or(form.date_order);
  }
  std::vector<double> numbers(cells.size(), std::nan(""));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view cell = trimmed(cells[i]);
    if (marks_missing(cell) || std::ranges::count(schema.missing_markers, cell) > 0) continue;
    double value = 0;
    const Reading reading = read_cell(cell, form, value);
    if (reading == Reading::number) {
      numbers[i] = value;
    } else if (reading != Reading::word || !form.words_are_missing) {
      throw BadInput(why_unread(cell, column.name, form, reading, CellSource::memory));
    }
  }
  return numbers;
}

}  // namespace moot
