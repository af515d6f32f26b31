#include "system/model/recent_rows.hpp"

#include <cmath>
#include <unordered_map>

#include "data/column_typing.hpp"

namespace moot {

const RecentRows::Row& RecentRows::add(std::span<const double> values,
                                       std::span<const std::string> texts, std::int32_t label,
                                       double weight) {
  Row row;
  if (rows_.size() >= most_ && !rows_.empty()) {
    row = std::move(rows_.front());
    rows_.pop_front();
  }
  while (!values.empty() && std::isnan(values.back())) values = values.first(values.size() - 1);
  row.values.assign(values.begin(), values.end());
  row.places.clear();
  row.texts.clear();
  for (std::uint32_t c = 0; c < texts.size(); ++c) {
    if (texts[c].empty()) continue;
    row.places.push_back(c);
    row.texts.push_back(texts[c]);
  }
  row.label = label;
  row.weight = weight;
  return rows_.emplace_back(std::move(row));
}

Dataset RecentRows::dataset(std::size_t count, bool adapts) const {
  count = std::min(count, rows_.size());
  const std::vector<ColumnInfo>& infos = team_.encoder.columns.all();
  const Schema& schema = team_.encoder.schema;
  Dataset data{.source = "the stream's latest rows",
               .target = schema.target,
               .classes = team_.classes,
               .label_type = schema.label_type};
  for (std::size_t c = 0; c < infos.size(); ++c) {
    const Schema::Input& input = schema.inputs[c];
    data.columns.push_back(
        {.name = input.name,
         .type = input.type,
         .values = std::vector(count, std::nan("")),
         .is_date = input.is_date,
         .form = input.form,
         .is_free_text = infos[c].holds_text() && !infos[c].levels && !input.is_late});
  }

  std::vector<std::unordered_map<std::string_view, std::size_t>> codes(infos.size());
  for (std::size_t r = 0; r < count; ++r) {
    const Row& row = rows_[rows_.size() - count + r];
    data.labels.push_back(row.label);
    data.weights.push_back(row.weight);
    for (std::size_t c = 0; c < row.values.size(); ++c) {
      if (!infos[c].holds_text()) data.columns[c].values[r] = row.values[c];
    }
    for (std::size_t i = 0; i < row.places.size(); ++i) {
      const std::size_t c = row.places[i];
      std::string_view text = row.texts[i];
      if (infos[c].levels) {
        // A known category keeps the one spelling that it had in training.
        const double code = c < row.values.size() ? row.values[c] : std::nan("");
        if (std::isnan(code) || (code < 0 && !adapts)) continue;
        if (code >= 0) text = infos[c].levels->names()[static_cast<std::size_t>(code)];
      }
      const auto [level, is_new] = codes[c].try_emplace(text, codes[c].size());
      if (is_new) data.columns[c].levels.emplace_back(text);
      data.columns[c].values[r] = static_cast<double>(level->second);
    }
  }

  for (std::size_t c = 0; c < infos.size(); ++c) {
    Column& column = data.columns[c];
    const bool is_late = schema.inputs[c].is_late;
    column.used = !is_late || (adapts && !column.levels.empty());
    const bool was_empty = infos[c].levels && infos[c].level_count() == 0;
    if (column.used && (is_late || was_empty) && !column.levels.empty())
      (void)type_column(column, {.source = data.source, .keeps_spellings = false});
  }
  data.target_position = data.columns.size();
  return data;
}

void RecentRows::state(Archive& archive) {
  archive(rows_);
  if (!archive.loading()) return;
  const std::vector<ColumnInfo>& infos = team_.encoder.columns.all();
  for (const Row& row : rows_) {
    archive.require(row.values.size() <= infos.size() && row.places.size() == row.texts.size() &&
                    static_cast<std::size_t>(row.label) < team_.classes.size());
    for (const std::uint32_t c : row.places) {
      archive.require(c < infos.size() && infos[c].holds_text());
      archive.require(c >= row.values.size() || !(row.values[c] >= infos[c].level_count()));
    }
  }
}

}  // namespace moot
