#include "live/stream/named_rows.hpp"

#include <cmath>
#include <map>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "moot/host/binding.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

const char* text_at(const NamedRow& row, std::size_t cell) {
  return row.texts != nullptr ? row.texts[cell] : nullptr;
}

Cell cell_at(const NamedRow& row, std::size_t place) {
  const char* text = text_at(row, place);
  const std::string_view letters = text != nullptr ? text : "";
  if (std::isnan(row.values[place])) return {Cell::Type::string, letters};
  Cell cell(Cell::Type::number, row.values[place]);
  cell.text = letters;
  return cell;
}

/// True for a system that adapts to rows such as bags of words, where no key is nearly always
/// there. Elsewhere a row with only new keys is a mistake.
bool expects_any_keys(const Team& team) {
  constexpr double seldom = 0.1;
  for (std::size_t c = 0; c < team.encoder.columns.feature_columns(); ++c) {
    if (team.encoder.columns.missing_share(c) < seldom) return false;
  }
  return team.spec().adapts();
}

}  // namespace

KeptRow::KeptRow(const NamedRow& row) {
  for (std::size_t i = 0; i < row.names.size(); ++i) {
    const char* text = text_at(row, i);
    cells.push_back({row.names[i], row.values[i], text != nullptr, text != nullptr ? text : ""});
  }
}

void KeptRow::lend(const std::function<void(const NamedRow&)>& use) const {
  std::vector<const char*> names;
  std::vector<double> values;
  std::vector<const char*> texts;
  for (const Cell& cell : cells) {
    names.push_back(cell.name.c_str());
    values.push_back(cell.value);
    texts.push_back(cell.has_text ? cell.text.c_str() : nullptr);
  }
  use({names, values.data(), texts.data()});
}

std::vector<Column> columns_of(std::span<const KeptRow> rows) {
  std::vector<Column> columns;
  std::map<std::string_view, std::size_t> place;
  for (const KeptRow& row : rows) {
    for (const KeptRow::Cell& cell : row.cells) {
      if (place.emplace(cell.name, columns.size()).second) {
        columns.push_back({cell.name, ColumnType::number, std::vector(rows.size(), std::nan(""))});
      }
      if (!cell.has_text || !std::isnan(cell.value)) continue;
      columns[place[cell.name]].type = ColumnType::text;
      columns[place[cell.name]].is_untyped = true;
    }
  }
  std::vector<std::map<std::string, std::size_t>> codes(columns.size());
  for (std::size_t r = 0; r < rows.size(); ++r) {
    for (const KeptRow::Cell& cell : rows[r].cells) {
      const std::size_t c = place[cell.name];
      Column& column = columns[c];
      column.values[r] = cell.value;
      if (column.type == ColumnType::number || (cell.text.empty() && std::isnan(cell.value)))
        continue;
      const auto [level, is_new] = codes[c].emplace(
          cell.has_text ? cell.text : spell_number(cell.value), column.levels.size());
      if (is_new) column.levels.push_back(level->first);
      column.values[r] = static_cast<double>(level->second);
    }
  }
  return columns;
}

void RowBinder::match(const NamedRow& row, const Team& team) {
  const Schema& schema = team.encoder.schema;
  std::vector<std::string> names(row.names.begin(), row.names.end());
  auto places = match_columns(schema, names, "the row", Absent::missing);
  std::vector<bool> is_matched(names.size());
  for (const auto& place : places) {
    if (place) is_matched[*place] = true;
  }
  std::vector<std::size_t> new_cells;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!is_matched[i] && std::ranges::count(schema.header, names[i]) == 0) new_cells.push_back(i);
  }
  std::ranges::sort(new_cells, {}, [&](std::size_t i) { return std::string_view(names[i]); });
  if (new_cells.size() == names.size() && !names.empty() && !expects_any_keys(team)) {
    std::vector<std::string> inputs;
    inputs.reserve(schema.inputs.size());
    for (const Schema::Input& input : schema.inputs) inputs.push_back(input.name);
    fail("the row has none of the features {}", listed(inputs));
  }
  new_cells_ = std::move(new_cells);
  names_ = std::move(names);
  places_ = std::move(places);
  values_.resize(places_.size());
  texts_.resize(places_.size());
  // A model only ever gains inputs, and a binder serves one model.
  for (std::size_t i = readers_.size(); i < places_.size(); ++i)
    readers_.emplace_back(schema.inputs[i], MissingMarkers(schema.missing_markers));
}

Rows RowBinder::bind(const NamedRow& row, const Team& team) {
  const Schema& schema = team.encoder.schema;
  if (places_.size() != schema.inputs.size() || !std::ranges::equal(names_, row.names))
    match(row, team);
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const BoundCell cell = places_[i] ? readers_[i].read(cell_at(row, *places_[i])) : BoundCell();
    values_[i] = cell.value;
    texts_[i] = cell.text;
  }
  return {1, values_.data(), texts_.data()};
}

}  // namespace moot
