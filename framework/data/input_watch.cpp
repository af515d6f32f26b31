#include "data/input_watch.hpp"

#include <cmath>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/derived_columns.hpp"
#include "data/drift.hpp"

namespace moot {
namespace {

/// Chernoff's bound on the chance of so large a share among some rows, where `usual` is expected.
double chance_of_share(double share, double usual, double rows) {
  const double rest = share < 1 ? (1 - share) * std::log((1 - share) / (1 - usual)) : 0;
  return std::exp(-rows * (share * std::log(share / usual) + rest));
}

}  // namespace

InputWatch::InputWatch(const Schema& schema, const TypedColumns& columns)
    : schema_(&schema),
      columns_(&columns),
      lowest_(columns.feature_columns(), -HUGE_VAL),
      highest_(lowest_.size(), HUGE_VAL),
      far_cells_(lowest_.size()),
      gaps_(lowest_.size()) {
  for (std::size_t c = 0; c < lowest_.size(); ++c) {
    const ColumnProfile* profile = schema.inputs[c].profile.get();
    if (profile != nullptr && profile->has_numbers())
      std::tie(lowest_[c], highest_[c]) = profile->reach();
  }
}

void InputWatch::add(const Rows& rows, bool has_unseen) {
  const std::vector<ColumnInfo>& columns = columns_->all();
  const std::size_t width = columns.size();
  rows_ += rows.count;
  unseen_.resize(width);
  for (std::size_t c = 0; c < gaps_.size(); ++c) {
    if (!columns[c].holds_text()) continue;
    // The loop below runs over every column, so that it can be vectorised. It would count a NaN in
    // a column of texts as a gap, so that is taken off here.
    for (std::size_t r = 0; r < rows.count; ++r) {
      const char* text = rows.texts != nullptr ? rows.texts[r * width + c] : nullptr;
      const bool is_missing = text == nullptr || *text == '\0';
      gaps_[c] += is_missing - (rows.values != nullptr && std::isnan(rows.values[r * width + c]));
      if (!has_unseen || is_missing || columns[c].level_count() == 0 ||
          columns[c].levels->code_of(text) != double{MOOT_UNSEEN})
        continue;
      if (unseen_[c].cells++ == 0) unseen_[c].example = text;
    }
  }
  double* __restrict gaps = gaps_.data();
  double* __restrict far_cells = far_cells_.data();
  for (std::size_t r = 0; r < rows.count && rows.values != nullptr; ++r) {
    const double* row = rows.values + r * width;
    for (std::size_t c = 0; c < gaps_.size(); ++c) {
      gaps[c] += std::isnan(row[c]) ? 1.0 : 0.0;
      far_cells[c] +=
          std::islessgreater(row[c], std::min(std::max(row[c], lowest_[c]), highest_[c])) ? 1.0
                                                                                          : 0.0;
    }
  }
}

void InputWatch::warn_of_findings(const std::string& source) const {
  for (std::size_t c = 0; c < unseen_.size(); ++c) {
    if (unseen_[c].cells == 0) continue;
    warn(fmt::format(
        "{}: column {} has a category unseen in training, such as {}, in {} of {} rows", source,
        shown(schema_->inputs[c].name), shown(unseen_[c].example), unseen_[c].cells, rows_));
  }
  warn_of_far_numbers(source);
  warn_of_gaps(source);
}

void InputWatch::warn_of_far_numbers(const std::string& source) const {
  // A column with a long tail has a few such cells in any large file.
  constexpr double least_share = 0.1;
  constexpr std::size_t most_warnings = 10;
  for (std::size_t c = 0, warnings = 0; c < far_cells_.size() && warnings < most_warnings; ++c) {
    if (far_cells_[c] == 0 || far_cells_[c] < least_share * (rows_ - gaps_[c])) continue;
    const Schema::Input& input = schema_->inputs[c];
    ++warnings;
    warn(fmt::format(
        "{}: column {} is far outside its range in training, {} to {}, in {} of {} rows", source,
        shown(input.name), shown_value(input, input.profile->quantile(0)),
        shown_value(input, input.profile->quantile(1)), far_cells_[c], rows_));
  }
}

void InputWatch::warn_of_gaps(const std::string& source) const {
  // A column that was often missing in training may well be empty in a few rows.
  constexpr double least_chance = 1e-3;
  constexpr double least_share_lost = 0.1;
  std::vector<std::string> empty;
  std::vector<std::string> thinned;
  for (std::size_t c = 0; c < gaps_.size() && rows_ > 1; ++c) {
    const double share = gaps_[c] / rows_;
    const double usual = columns_->missing_share(c);
    if (is_derived(schema_->inputs[c]) || share - usual <= least_share_lost * (1 - usual) ||
        chance_of_share(share, usual, rows_) >= least_chance)
      continue;
    const std::string name = shown(schema_->inputs[c].name);
    if (share == 1) empty.push_back(name);
    // The usual share is a guess in a model that has no profile.
    if (share < 1 && schema_->inputs[c].profile)
      thinned.push_back(
          fmt::format("{} ({:.0f}%, against {:.0f}%)", name, 100 * share, 100 * usual));
  }
  if (!empty.empty()) {
    warn(fmt::format("{}: {} {} had values in training, but none in these {} rows", source,
                     empty.size() == 1 ? "column" : "the columns", listed(empty), rows_));
  }
  if (!thinned.empty()) {
    warn(fmt::format("{}: far more cells are missing than in training, in {} {}", source,
                     thinned.size() == 1 ? "column" : "the columns", listed(thinned)));
  }
}

}  // namespace moot
