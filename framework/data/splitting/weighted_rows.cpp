#include "data/splitting/weighted_rows.hpp"

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/row_weights.hpp"
#include "data/splitting/copies.hpp"
#include "data/splitting/entities.hpp"
#include "data/splitting/time_order.hpp"

#include <cmath>

namespace moot {
namespace {

/// A program may have filled in the Dataset itself.
void check_rows(const Dataset& data) {
  for (const std::size_t count : {data.groups.size(), data.weights.size(), data.times.size()}) {
    if (count == 0 || count == data.rows()) continue;
    fail<WrongCall>("{}: has {} groups, weights or times, for {} rows", data.source, count,
                    data.rows());
  }
  if (!data.class_weights.empty() && data.class_weights.size() != data.classes.size()) {
    fail<WrongCall>("{}: has {} class weights, for {} classes", data.source,
                    data.class_weights.size(), data.classes.size());
  }
  for (std::size_t r = 0; r < data.rows(); ++r) {
    if (static_cast<std::size_t>(data.labels[r]) >= data.classes.size())
      fail("{}: row {} has no class", data.source, r + 1);
    if (!data.times.empty() && std::isnan(data.times[r]))
      fail("{}: row {} has no time", data.source, r + 1);
  }
  check_row_weights(data.weights, data.source);
}

}  // namespace

SplitRule split_rule_of(const Dataset& data, bool is_time_ordered) {
  check_rows(data);
  SplitRule rule{data.groups, data.times};
  if (is_time_ordered && rule.times.empty()) rule.times = implied_times(data);
  // Along a time order, later rows repeat earlier ones just as new rows will.
  if (!data.finds_groups || !rule.times.empty()) return rule;
  if (rule.groups.empty()) {
    if (std::optional<Entities> entities = find_entities(data)) {
      rule = {std::move(entities->of_row), {}, SplitRule::Origin::entities, entities->column};
    }
  }
  if (!rule.groups.empty()) return rule;
  if (const RowNumbers first = artificial_copies(data); !first.empty())
    rule = {{first.begin(), first.end()}, {}, SplitRule::Origin::copies};
  return rule;
}

void warn_of_flattering_folds(const Dataset& data, const SplitRule& rule) {
  if (!data.finds_groups || !rule.times.empty()) return;
  if (const Column* time = likely_time_column(data, rule.groups)) {
    warn(fmt::format(
        "{}: rows that are close in {} share their class, so random folds flatter the scores; if "
        "new rows will be later ones, pass {}",
        data.source, shown(time->name), option("time", time->name)));
  }
  if (!rule.groups.empty() && rule.origin != SplitRule::Origin::copies) return;
  if (const Column* entity = likely_entity_column(data)) {
    warn(fmt::format(
        "{}: rows with the same {} give each other's class away, so random folds flatter the "
        "scores; if new rows will have new values there, pass {}",
        data.source, shown(entity->name), option("group", entity->name)));
  }
}

WeightedRows WeightedRows::of(const Dataset& data, SplitRule rule) {
  return {&data, first_rows(data.rows()), data.weights, std::move(rule)};
}

void WeightedRows::keep_repeats_together() {
  if (std::ranges::adjacent_find(numbers) == numbers.end()) return;
  RowNumbers first = first_rows(size());
  for (std::size_t i = 1; i < size(); ++i) {
    if (numbers[i] == numbers[i - 1]) first[i] = first[i - 1];
  }
  rule.groups = groups_with_copies(first, rule.groups);
}

std::vector<double> WeightedRows::fit_weights() const {
  std::vector<double> factors;
  if (!data->class_weights.empty()) {
    for (const std::uint32_t r : numbers) factors.push_back(data->class_weights[data->labels[r]]);
  }
  return multiplied(weights, factors);
}

}  // namespace moot
