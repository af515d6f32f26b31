#include "moot/host/binding.hpp"

#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "data/column_names.hpp"
#include "data/input_reader.hpp"
#include "data/profile.hpp"
#include "data/rows.hpp"

namespace moot {
namespace {

/// Data for prediction may have no labels, so the columns count too.
std::size_t row_count(const Dataset& data) {
  std::size_t count = data.rows();
  for (const Column& column : data.columns) count = std::max(count, column.values.size());
  return count;
}

std::vector<const Column*> matching_columns(const Dataset& data, const Schema& schema,
                                            Absent absent) {
  std::vector<const Column*> offered;
  std::vector<std::string> names;
  for (const Column& column : data.columns) {
    if (!column.used && column.values.empty()) continue;
    offered.push_back(&column);
    names.push_back(column.name);
  }
  std::vector<const Column*> columns;
  for (const auto& place : match_columns(schema, names, data.source, absent)) {
    const Schema::Input& input = schema.inputs[columns.size()];
    // The data may have a derived column already, and then its origin no longer holds that part.
    const auto is_made = [&](const Column* column) {
      return column->name == input.name && is_derived(*column) &&
             column->form.order == input.form.order;
    };
    const auto made = is_derived(input) ? std::ranges::find_if(offered, is_made) : offered.end();
    columns.push_back(made != offered.end() ? *made : place ? offered[*place] : nullptr);
  }
  return columns;
}

/// True if the column's values are the input's as they stand.
bool is_as_trained(const Column& column, const Schema::Input& input, bool has_other_markers) {
  return column.type == input.type && column.is_date == input.is_date &&
         column.form.notation == input.form.notation && !has_other_markers;
}

void require_same_width(const Column& column, const Schema::Input& input,
                        const std::string& source) {
  const std::size_t given = column.form.matrix_width;
  const std::size_t trained = input.form.matrix_width;
  if (given > 0 && trained > 0 && given != trained)
    fail("{} has {} features, but the model has {}", source, given, trained);
}

/// The columns of an array are x1, x2 and so on to a model, and 0, 1 and so on to a data frame.
std::optional<std::size_t> place_by_default_name(
    const std::string& input, const ColumnNames& offered,
    const std::unordered_set<std::string_view>& trained) {
  const auto number = input.starts_with('x') ? plain_number(input.substr(1)) : std::nullopt;
  if (!number || trained.contains("x0") || trained.contains("0") || !offered.find("0"))
    return std::nullopt;
  return offered.find(fmt::format("{}", *number - 1));
}

}  // namespace

std::vector<std::optional<std::size_t>> match_columns(const Schema& schema,
                                                      std::span<const std::string> names,
                                                      const std::string& source, Absent absent) {
  constexpr std::size_t most_listed = 50;
  const ColumnNames offered(names);
  const std::unordered_set<std::string_view> trained(schema.header.begin(), schema.header.end());
  std::unordered_set<std::size_t> stand_ins;
  std::vector<std::optional<std::size_t>> places;
  std::vector<std::string> lacking;
  for (const Schema::Input& input : schema.inputs) {
    if (is_derived(input)) {
      // If its origin is lacking too, that is reported.
      const auto origin = offered.find(origin_of(input));
      places.push_back(origin ? origin : offered.find(input.name));
      continue;
    }
    std::optional<std::size_t>& place = places.emplace_back(offered.find(input.name));
    // "Age" can stand for "age", unless the training data had both.
    if (place && names[*place] != input.name &&
        (trained.contains(names[*place]) || !stand_ins.insert(*place).second)) {
      place.reset();
    }
    if (!place) place = place_by_default_name(input.name, offered, trained);
    if (!place && !input.is_late) lacking.push_back(input.name);
  }
  if (!lacking.empty() && absent == Absent::refuse) {
    fail("{}: lacks the columns {}; it has {}", source, printable(listed(lacking, most_listed)),
         printable(listed({names.begin(), names.end()})));
  }
  return places;
}

BoundRows::BoundRows(const Dataset& data, const Schema& schema)
    : BoundRows(data, schema, first_rows(row_count(data))) {}

BoundRows::BoundRows(const Dataset& data, const Schema& schema, std::span<const std::uint32_t> rows,
                     Absent absent)
    : count_(rows.size()),
      columns_(matching_columns(data, schema, absent)),
      values_(rows.size() * columns_.size(), std::nan("")) {
  const std::size_t width = columns_.size();
  const bool has_other_markers =
      !schema.missing_markers.empty() && schema.missing_markers != data.missing_markers;
  for (std::size_t c = 0; c < width; ++c) {
    const Schema::Input& input = schema.inputs[c];
    if (columns_[c] != nullptr) require_same_width(*columns_[c], input, data.source);
    if (columns_[c] == nullptr || is_as_trained(*columns_[c], input, has_other_markers)) continue;
    try {
      converted_.push_back(
          std::make_shared<Column>(read_as_input(*columns_[c], input, schema.missing_markers)));
    } catch (const BadInput& problem) {
      fail("{}: {}", data.source, problem.what());
    }
    columns_[c] = converted_.back().get();
  }
  const auto is_text = [&](std::size_t c) { return schema.inputs[c].type == ColumnType::text; };
  const auto is_spelled = [&](std::size_t c) {
    return !is_text(c) && schema.inputs[c].needs_spellings && !columns_[c]->spellings.cells.empty();
  };
  for (std::size_t c = 0; c < width; ++c) {
    if (columns_[c] != nullptr && (is_text(c) || is_spelled(c))) texts_.resize(values_.size());
  }
  // The columns are turned into rows in runs, so that the rows being written stay in the cache.
  parallel_chunks(count_, 512, [&](std::size_t first, std::size_t run) {
    for (std::size_t c = 0; c < width; ++c) {
      const Column* column = columns_[c];
      if (column == nullptr) continue;
      const bool text = is_text(c);
      const bool spelled = is_spelled(c);
      for (std::size_t r = first; r < first + run; ++r) {
        if (rows[r] >= column->values.size()) {
          fail<WrongCall>("{}: column '{}' has no row {}", data.source, column->name, rows[r] + 1);
        }
        double cell = column->values[rows[r]];
        if (std::isinf(cell) && !text) cell = bounded(cell, schema.inputs[c].profile.get());
        if (std::isnan(cell)) continue;
        if (text && !(cell >= 0 && cell < column->levels.size())) {
          fail("{}: row {} of column '{}' is none of its levels", data.source, rows[r] + 1,
               column->name);
        }
        values_[r * width + c] = cell;
        if (text) texts_[r * width + c] = column->levels[static_cast<std::size_t>(cell)].c_str();
        if (spelled) {
          const auto level = static_cast<std::size_t>(column->spellings.cells.at(rows[r]));
          texts_[r * width + c] = column->spellings.levels.at(level).c_str();
        }
      }
    }
  });
}

}  // namespace moot
