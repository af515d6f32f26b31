// A whole Arrow stream as the columns of a table in memory.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "data/arrow/batches.hpp"
#include "moot/host/read.hpp"

namespace moot {
namespace {

/// Joins the parts of a column. Of their levels it keeps those that some row has.
Column joined_column(std::vector<Column>& parts) {
  const bool is_text = std::ranges::count(parts, ColumnType::text, &Column::type) > 0;
  std::vector<double> values;
  std::vector<std::string> levels;
  std::unordered_map<std::string_view, std::size_t> codes;
  for (Column& part : parts) {
    // Whole numbers that are too long for a double may have come in only some of the batches.
    if (is_text && part.type == ColumnType::number) spell_column(part);
    std::vector<double> code_of(part.levels.size(), NAN);
    for (std::size_t r = 0; is_text && r < part.values.size(); ++r) {
      if (std::isnan(part.values[r])) continue;
      const auto level = static_cast<std::size_t>(part.values[r]);
      if (std::isnan(code_of[level])) {
        code_of[level] = codes.try_emplace(part.levels[level], codes.size()).first->second;
        if (codes.size() > levels.size()) levels.push_back(part.levels[level]);
      }
      part.values[r] = code_of[level];
    }
    if (parts.size() > 1) values.insert(values.end(), part.values.begin(), part.values.end());
    if (parts.size() == 1) values = std::move(part.values);
  }
  Column column = std::move(parts[0]);
  column.values = std::move(values);
  column.levels = std::move(levels);
  return column;
}

}  // namespace

std::vector<Column> read_arrow(ArrowArrayStream& stream, const std::string& source) {
  ArrowBatches reader(stream, source);
  std::vector<std::vector<Column>> parts(reader.columns());
  while (auto batch = reader.next()) {
    for (std::size_t c = 0; c < parts.size(); ++c) parts[c].push_back(std::move(batch->first[c]));
  }
  std::vector<Column> all(parts.size());
  parallel_for(all.size(), [&](std::size_t c) {
    all[c] = parts[c].empty() ? Column{reader.name(c)} : joined_column(parts[c]);
    parts[c] = {};
  });
  std::vector<Column> columns;
  for (std::size_t c = 0; c < all.size(); ++c) {
    if (reader.is_index(c)) continue;
    Column& column = columns.emplace_back(std::move(all[c]));
    if (column.used) continue;
    column.reason = "it holds lists, records or another type that is not read";
    warn(fmt::format("{}: column {} is left out: {}", source, shown(column.name), column.reason));
  }
  return columns;
}

}  // namespace moot
