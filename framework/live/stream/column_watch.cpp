#include "live/stream/column_watch.hpp"

#include <algorithm>
#include <cmath>

#include "data/profile.hpp"

namespace moot {
namespace {

constexpr std::size_t block_values = 250;

double quantile_of(std::vector<double>& values, double share) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * values.size());
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace

ColumnWatch::ColumnWatch(const Schema& schema, const TypedColumns& columns, bool follows_numbers)
    : columns_(columns), follows_numbers_(follows_numbers), watched_(columns.feature_columns()) {
  constexpr double least_values = 30;
  for (std::size_t c = 0; c < watched_.size(); ++c) {
    const ColumnProfile* profile = schema.inputs[c].profile.get();
    if (profile == nullptr || !profile->has_numbers() || profile->training().values < least_values)
      continue;
    Watched& watched = watched_[c];
    std::tie(watched.lowest, watched.highest) = profile->reach();
    watched.spread = profile->quantile(0.75) - profile->quantile(0.25);
    if (watched.spread == 0) continue;
    watched.level = profile->quantile(0.5);
    watched.blocks = 1;
  }
}

void ColumnWatch::watch_range(std::size_t column, double value) {
  // A long tail brings one such number now and then, but hardly a few in a row.
  constexpr std::int64_t telling_run = 3;
  Watched& watched = watched_[column];
  const bool is_far = value < watched.lowest || value > watched.highest;
  watched.far_run = is_far ? std::max<std::int64_t>(watched.far_run, 0) + 1
                           : std::min<std::int64_t>(watched.far_run, 0) - 1;
  if (watched.far_run <= -static_cast<std::int64_t>(block_values)) watched.is_far = false;
  if (watched.far_run >= telling_run && !std::exchange(watched.is_far, true))
    findings_.push_back({column, "range"});
}

std::string_view ColumnWatch::close_block(Watched& watched) {
  // A move is measured in interquartile ranges, and a change of spread as a ratio of them. Chance
  // comes nowhere near either.
  constexpr double least_move = 2;
  constexpr double least_ratio = 5;
  const double level = quantile_of(watched.block, 0.5);
  const double spread = quantile_of(watched.block, 0.75) - quantile_of(watched.block, 0.25);
  watched.block.clear();
  // A flag or a count may have no range in one block and some in the next, so both must have one.
  const auto [narrow, wide] = std::minmax(spread, watched.spread);
  const std::string_view shift = narrow == 0                                           ? ""
                                 : std::abs(level - watched.level) > least_move * wide ? "level"
                                 : wide > least_ratio * narrow                         ? "spread"
                                                                                       : "";
  // A block with the change inside it describes neither side, so the next one starts afresh.
  if (!shift.empty()) {
    watched.blocks = watched.level = watched.spread = 0;
  } else if (spread > 0) {
    watched.level += (level - watched.level) / ++watched.blocks;
    watched.spread += (spread - watched.spread) / watched.blocks;
  }
  return shift;
}

void ColumnWatch::watch_gaps(std::size_t column, bool has_value) {
  constexpr std::uint64_t least_run = 100;
  constexpr double least_chance = 1e-9;
  Watched& watched = watched_[column];
  if (has_value) {
    if (std::exchange(watched.is_empty, false)) findings_.push_back({column, "filled"});
    watched.empty_run = 0;
    ++watched.values;
    return;
  }
  if (++watched.empty_run % least_run != 0 || watched.is_empty) return;
  // A column that is often missing has long runs of gaps by chance.
  const double before = rows_ - watched.empty_run;
  // One that has hardly ever had a value cannot lose them.
  constexpr double nearly_always = 0.95;
  if (watched.values == 0 && columns_.missing_share(column) > nearly_always) return;
  const double missing =
      before >= least_run ? 1 - watched.values / before : columns_.missing_share(column);
  watched.is_empty = std::pow(missing, watched.empty_run) < least_chance;
  if (watched.is_empty) findings_.push_back({column, "emptied"});
}

std::span<const ColumnWatch::Finding> ColumnWatch::add(const Rows& row, bool has_unseen) {
  constexpr std::size_t most_new_categories = 1000;
  findings_.clear();
  ++rows_;
  for (std::size_t c = 0; c < watched_.size(); ++c) {
    const ColumnInfo& column = columns_.all()[c];
    Watched& watched = watched_[c];
    const char* text = row.texts != nullptr ? row.texts[c] : nullptr;
    const bool has_value =
        column.holds_text() ? text != nullptr && *text != '\0' : !std::isnan(row.values[c]);
    watch_gaps(c, has_value);
    if (!has_value) continue;
    if (!column.holds_text()) watch_range(c, row.values[c]);
    if (follows_numbers_ && column.type == MOOT_NUMBER_COLUMN) {
      watched.block.push_back(row.values[c]);
      const std::string_view shift =
          watched.block.size() < block_values ? "" : close_block(watched);
      if (!shift.empty()) findings_.push_back({c, shift});
    } else if (has_unseen && column.level_count() > 0 &&
               watched.new_categories.size() < most_new_categories &&
               column.levels->code_of(text) == double{MOOT_UNSEEN} &&
               watched.new_categories.emplace(text).second) {
      findings_.push_back({c, "new_category", text, watched.new_categories.size() == 1});
    }
  }
  return findings_;
}

void ColumnWatch::Watched::state(Archive& archive) {
  std::vector<std::string> categories(new_categories.begin(), new_categories.end());
  archive(categories, empty_run, values, is_empty, block, blocks, level, spread);
  archive.require(std::ranges::none_of(block, [](double value) { return std::isnan(value); }));
  if (archive.loading()) new_categories = {categories.begin(), categories.end()};
}

void ColumnWatch::state(Archive& archive) {
  // The columns are filled in place, since their ranges come from the profiles and are not saved.
  std::uint64_t count = watched_.size();
  archive(rows_, count);
  archive.require(count == watched_.size());
  for (Watched& watched : watched_) archive(watched);
}

void ColumnWatch::range_state(Archive& archive) {
  for (Watched& watched : watched_) {
    archive(watched.far_run, watched.is_far);
    archive.require(watched.far_run > INT64_MIN / 2 && watched.far_run < INT64_MAX / 2);
  }
}

}  // namespace moot
