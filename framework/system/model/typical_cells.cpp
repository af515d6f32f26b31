#include "system/model/typical_cells.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "data/sampling.hpp"

namespace moot {
namespace {

constexpr std::size_t cells_per_column = 3;

std::vector<TypicalCells::Cell> typical_numbers(std::vector<double> values) {
  std::ranges::sort(values, {}, [](double value) { return std::isnan(value) ? HUGE_VAL : value; });
  std::vector<TypicalCells::Cell> cells;
  for (std::size_t part = 0; part < cells_per_column; ++part) {
    const double value = values[(2 * part + 1) * values.size() / (2 * cells_per_column)];
    if (cells.empty() || cells.back().value != value) cells.push_back({value});
    cells.back().share += 1.0 / cells_per_column;
  }
  return cells;
}

std::vector<TypicalCells::Cell> typical_texts(const std::map<std::string_view, double>& counts) {
  std::vector<TypicalCells::Cell> cells;
  cells.reserve(counts.size());
  for (const auto& [text, count] : counts)
    cells.push_back({std::nan(""), std::string(text), count});
  std::ranges::stable_sort(cells, std::greater(), &TypicalCells::Cell::share);
  cells.resize(std::min(cells.size(), cells_per_column));
  double total = 0;
  for (const TypicalCells::Cell& cell : cells) total += cell.share;
  for (TypicalCells::Cell& cell : cells) cell.share /= total;
  return cells;
}

}  // namespace

TypicalCells::TypicalCells(const Dataset& data, const Schema& schema) {
  constexpr std::size_t enough_rows = 1000;
  RowNumbers drawn =
      data.weights.empty() ? first_rows(data.rows()) : rows_with_weight(data.weights);
  if (drawn.empty()) return;
  Random(0).shuffle(drawn);
  drawn.resize(std::min(drawn.size(), enough_rows));
  const BoundRows bound(data, schema, drawn, Absent::missing);
  const Rows rows = bound.rows();
  const std::size_t width = schema.inputs.size();
  for (std::size_t c = 0; c < width; ++c) {
    const bool is_text = schema.inputs[c].type == ColumnType::text;
    std::vector<double> values;
    std::map<std::string_view, double> counts;
    for (std::size_t cell = c; cell < rows.count * width; cell += width) {
      if (is_text) {
        ++counts[rows.texts != nullptr && rows.texts[cell] != nullptr ? rows.texts[cell] : ""];
      } else {
        values.push_back(rows.values[cell]);
      }
    }
    of_input.push_back(is_text ? typical_texts(counts) : typical_numbers(std::move(values)));
  }
}

}  // namespace moot
