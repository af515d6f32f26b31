#include "data/input_watch.hpp"

#include <cmath>
#include <numeric>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"

namespace moot {

InputWatch::InputWatch(const TypedColumns& columns)
    : columns_(&columns), unseen_(columns.all().size()), empty_(columns.feature_columns()) {
  std::iota(empty_.begin(), empty_.end(), 0);
}

void InputWatch::add(const Rows& rows, bool has_unseen) {
  const std::vector<ColumnInfo>& columns = columns_->all();
  const auto text_at = [&](std::size_t r, std::size_t c) {
    const char* text = rows.texts != nullptr ? rows.texts[r * columns.size() + c] : nullptr;
    return text != nullptr ? text : "";
  };
  rows_ += rows.count;
  unseen_.resize(columns.size());
  std::erase_if(empty_, [&](std::size_t c) {
    for (std::size_t r = 0; r < rows.count; ++r) {
      if (columns[c].holds_text() ? *text_at(r, c) != '\0'
                                  : !std::isnan(rows.values[r * columns.size() + c])) {
        return true;
      }
    }
    return false;
  });
  for (std::size_t c = 0; has_unseen && c < columns.size(); ++c) {
    for (std::size_t r = 0; columns[c].level_count() > 0 && r < rows.count; ++r) {
      if (columns[c].levels->code_of(text_at(r, c)) != double{MOOT_UNSEEN}) continue;
      if (unseen_[c].cells++ == 0) unseen_[c].example = text_at(r, c);
    }
  }
}

void InputWatch::warn_of_findings(const std::string& source) const {
  const std::vector<ColumnInfo>& columns = columns_->all();
  for (std::size_t c = 0; c < unseen_.size(); ++c) {
    if (unseen_[c].cells == 0) continue;
    warn(fmt::format(
        "{}: column {} has a category unseen in training, such as {}, in {} of {} rows", source,
        shown(columns[c].name), shown(unseen_[c].example), unseen_[c].cells, rows_));
  }
  // A column that was often missing in training may well be empty in a few rows.
  constexpr double least_chance = 1e-3;
  std::vector<std::string> empty;
  for (const std::size_t c : empty_) {
    if (rows_ > 1 && std::pow(columns_->missing_share(c), rows_) < least_chance)
      empty.push_back(shown(columns[c].name));
  }
  if (empty.empty()) return;
  warn(fmt::format("{}: {} {} had values in training, but none in these {} rows", source,
                   empty.size() == 1 ? "column" : "the columns", listed(empty), rows_));
}

}  // namespace moot
