#include "live/stream/json_rows.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/derived_columns.hpp"
#include "data/text/json_cells.hpp"
#include "live/stream/named_rows.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

/// Rows times inputs. A short request can stand for a wide table, since rows may lack keys.
constexpr std::size_t most_request_cells = 4'000'000;

}  // namespace

JsonRows::JsonRows(std::span<const std::string> objects) {
  rows_.reserve(objects.size());
  for (std::size_t r = 0; r < objects.size(); ++r)
    at_item("rows", r, [&] { rows_.push_back(parse(objects[r])); });
}

JsonRows::Row JsonRows::parse(const std::string& object) {
  // An outer key is repeated before each inner one, which could make a small row huge.
  constexpr std::size_t most_growth = 32;
  Row row;
  std::size_t key_bytes = 0;
  read_json_cells(object, [&](std::string_view key, const Cell& cell) {
    key_bytes += key.size();
    if (key_bytes > most_growth * object.size())
      fail("the key {} is too long for an object with so many keys", shown(key));
    if (key.find('\0') != key.npos) fail("the key {} holds a zero byte", shown(key));
    row.keys.emplace_back(key);
    std::ranges::replace(row.cells.emplace_back(cell.text), '\0', ' ');
    row.numbers.push_back(cell.has_value() ? cell.value : NAN);
  });
  std::vector<std::string_view> sorted(row.keys.begin(), row.keys.end());
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end())
    fail("the key {} comes twice", shown(*twice));
  return row;
}

void JsonRows::name_cells(Row& row, const Schema& schema, const Places& places) {
  row.names.clear();
  row.texts.clear();
  row.values = row.numbers;
  for (std::size_t c = 0; c < row.keys.size(); ++c) {
    row.names.push_back(row.keys[c].c_str());
    row.texts.push_back(row.cells[c].empty() ? nullptr : row.cells[c].c_str());
  }
  // A label that comes with its row must never become a feature.
  const std::size_t target = std::ranges::find(row.keys, schema.target) - row.keys.begin();
  if (target < row.keys.size() && std::ranges::count(places, target) == 0) {
    row.values[target] = NAN;
    row.texts[target] = nullptr;
  }
}

/// A misspelt key would otherwise pass in silence for a missing cell.
void JsonRows::warn_of_stray_keys(std::size_t row, const Schema& schema, const Places& places) {
  constexpr std::size_t most_warnings = 5;
  if (warnings_.size() == most_warnings) return;
  std::vector<std::string> lacking;
  std::vector<std::string> strays = rows_[row].keys;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i]) {
      strays[*places[i]].clear();
    } else if (!schema.inputs[i].is_late && !is_derived(schema.inputs[i])) {
      lacking.push_back(shown(schema.inputs[i].name));
    }
  }
  if (lacking.empty()) return;
  const std::unordered_set<std::string_view> trained(schema.header.begin(), schema.header.end());
  std::erase_if(strays,
                [&](const std::string& key) { return key.empty() || trained.contains(key); });
  if (strays.empty()) return;
  std::ranges::transform(strays, strays.begin(), shown);
  warnings_.push_back(fmt::format("rows[{}]: lacks {}, taken as missing, but has the unknown {}",
                                  row, listed(lacking), listed(strays)));
}

Rows JsonRows::bind(const Model& model, Absent absent) {
  const Schema& schema = model.schema();
  const std::size_t width = schema.inputs.size();
  if (size() > 1 && size() * width > most_request_cells) {
    fail("rows: {} rows of {} inputs are past the limit of {} cells", size(), width,
         most_request_cells);
  }
  values_.clear();
  texts_.clear();
  owned_.clear();
  warnings_.clear();
  RowBinder binder;
  Places places;
  for (std::size_t r = 0; r < size(); ++r) {
    if (r == 0 || rows_[r].keys != rows_[r - 1].keys) {
      places = match_columns(schema, rows_[r].keys, "inputs", absent);
      warn_of_stray_keys(r, schema, places);
    }
    name_cells(rows_[r], schema, places);
    Rows bound;
    at_item("rows", r, [&] { bound = binder.bind(named(r), team_of(model)); });
    values_.insert(values_.end(), bound.values, bound.values + width);
    for (const char* text : std::span(bound.texts, width))
      texts_.push_back(text != nullptr ? owned_.emplace_back(text).c_str() : nullptr);
  }
  return {size(), values_.data(), texts_.data()};
}

NamedRow JsonRows::named(std::size_t row) const {
  return {rows_[row].names, rows_[row].values.data(), rows_[row].texts.data()};
}

}  // namespace moot
