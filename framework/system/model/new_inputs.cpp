#include "system/model/new_inputs.hpp"

#include <cmath>

namespace moot {

void NewInputs::Known::take(std::string_view category) {
  if (lacks(category)) categories.emplace(std::ranges::lower_bound(categories, category), category);
  has_values = true;
}

bool NewInputs::Known::lacks(std::string_view category) const {
  return categories.size() <= wide_column_levels &&
         !std::ranges::binary_search(categories, category);
}

void NewInputs::start_from(const Rows& rows) {
  const std::vector<ColumnInfo>& columns = team_.encoder.columns.all();
  known_.assign(columns.size(), {});
  for (std::size_t i = 0; i < rows.count * columns.size(); ++i) {
    const std::size_t c = i % columns.size();
    if (std::isnan(rows.values[i])) continue;
    known_[c].has_values = true;
    if (columns[c].holds_text()) known_[c].take(rows.texts[i]);
  }
}

void NewInputs::refitted_on(const RecentRows& recent, std::size_t count) {
  constexpr std::uint64_t least_patience = 50;
  constexpr std::uint64_t most_patience = 1000;
  known_.resize(team_.encoder.columns.all().size());
  for (Known& known : known_) known.has_values = false;
  const auto& rows = recent.rows();
  for (auto row = rows.end() - std::min(count, rows.size()); row != rows.end(); ++row) {
    for (std::size_t c = 0; c < row->values.size(); ++c)
      known_[c].has_values = known_[c].has_values || !std::isnan(row->values[c]);
    for (std::size_t i = 0; i < row->places.size(); ++i) known_[row->places[i]].take(row->texts[i]);
  }
  rows_ = 0;
  new_rows_ = rows_with_new_columns_ = latest_new_rows_ = 0;
  patience_ = std::clamp(2 * patience_, least_patience, most_patience);
}

NewInputs::News NewInputs::add(const RecentRows::Row& row) {
  // What is new in under one row in fifty never adds up to enough.
  constexpr double enough_rows = 20;
  constexpr double fading = 0.999;
  // That many among the latest hundred take about one row in four.
  constexpr double many_latest_rows = 13;
  constexpr double quick_fading = 0.99;
  known_.resize(team_.encoder.columns.all().size());
  bool has_column = false;
  bool has_category = false;
  for (std::size_t c = 0; c < row.values.size(); ++c)
    has_column = has_column || (!known_[c].has_values && !std::isnan(row.values[c]));
  for (std::size_t i = 0; i < row.places.size(); ++i) {
    const std::size_t c = row.places[i];
    if (!team_.encoder.columns.all()[c].levels && !team_.encoder.schema.inputs[c].is_late) continue;
    has_column = has_column || !known_[c].has_values;
    has_category = has_category || known_[c].lacks(row.texts[i]);
  }
  const double is_new = has_column || has_category ? 1 : 0;
  new_rows_ = fading * new_rows_ + is_new;
  rows_with_new_columns_ = fading * rows_with_new_columns_ + (has_column ? 1 : 0);
  latest_new_rows_ = quick_fading * latest_new_rows_ + is_new;
  if (++rows_ < patience_ || new_rows_ < enough_rows) return News::none;
  return 4 * rows_with_new_columns_ > new_rows_ || latest_new_rows_ >= many_latest_rows
             ? News::much
             : News::some;
}

void NewInputs::state(Archive& archive) {
  archive(known_, rows_, new_rows_, rows_with_new_columns_, latest_new_rows_, patience_);
}

}  // namespace moot
