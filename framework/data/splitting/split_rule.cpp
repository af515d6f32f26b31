#include "data/splitting/split_rule.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/base/text.hpp"
#include "data/sampling.hpp"

namespace moot {
namespace {

/// The rows of each key, in order of key, each list shuffled.
std::vector<RowNumbers> shuffled_by(std::span<const std::int32_t> keys, Random& random) {
  std::map<std::int32_t, RowNumbers> by_key;
  for (std::uint32_t r = 0; r < keys.size(); ++r) by_key[keys[r]].push_back(r);
  std::vector<RowNumbers> lists;
  for (auto& [key, rows] : by_key) {
    random.shuffle(rows);
    lists.push_back(std::move(rows));
  }
  return lists;
}

/// Largest group first, each to the fold that so far holds the least of its classes.
std::vector<std::uint32_t> grouped_folds(std::span<const std::int32_t> labels,
                                         std::span<const std::int32_t> groups, std::size_t folds,
                                         Random& random) {
  std::vector<RowNumbers> lists = shuffled_by(groups, random);
  random.shuffle(lists);
  std::ranges::stable_sort(lists, std::greater(), &RowNumbers::size);
  const std::size_t classes = std::ranges::max(labels) + 1;
  std::vector<double> totals(classes);
  for (const std::int32_t label : labels) ++totals[label];

  std::vector<double> shares(folds * classes);
  std::vector<std::size_t> sizes(folds);
  std::vector<std::uint32_t> assigned(labels.size());
  for (const RowNumbers& group : lists) {
    const auto crowding = [&](std::size_t fold) {
      double sum = 0;
      for (const std::uint32_t r : group)
        sum += shares[fold * classes + labels[r]] / totals[labels[r]];
      return std::pair(sum, sizes[fold]);
    };
    const std::uint32_t fold = std::ranges::min(first_rows(folds), {}, crowding);
    sizes[fold] += group.size();
    for (const std::uint32_t r : group) {
      assigned[r] = fold;
      shares[fold * classes + labels[r]] += 1 / totals[labels[r]];
    }
  }
  return assigned;
}

/// A fold for each row, with the classes spread evenly and each group whole.
std::vector<std::uint32_t> assign_folds(std::span<const std::int32_t> labels,
                                        std::span<const std::int32_t> groups, std::size_t folds,
                                        Random random) {
  if (!groups.empty()) return grouped_folds(labels, groups, folds, random);
  std::vector<std::uint32_t> assigned(labels.size());
  std::size_t dealt = 0;
  for (const RowNumbers& rows : shuffled_by(labels, random)) {
    for (const std::uint32_t r : rows) assigned[r] = dealt++ % folds;
  }
  return assigned;
}

/// 1 for about `fraction` of each class, or of the groups, and 0 for the rest. A class, or the last
/// group, is never held out whole.
std::vector<std::uint32_t> assign_holdout(std::span<const std::int32_t> labels,
                                          std::span<const std::int32_t> groups, double fraction,
                                          Random random) {
  std::vector<std::uint32_t> held(labels.size());
  std::vector<RowNumbers> lists = shuffled_by(groups.empty() ? labels : groups, random);
  if (!groups.empty()) random.shuffle(lists);
  std::size_t seen = 0;
  std::size_t taken = 0;
  for (RowNumbers& rows : lists) {
    std::size_t take = 0;
    if (groups.empty()) {
      seen += rows.size();
      const auto due = static_cast<std::size_t>(std::llround(fraction * seen));
      take = std::min(due - std::min(due, taken), rows.size() - 1);
    } else if (taken < fraction * labels.size() && &rows != &lists.back()) {
      take = rows.size();
    }
    for (std::size_t i = 0; i < take; ++i) held[rows[i]] = 1;
    taken += take;
  }
  return held;
}

/// Numbers the runs of rows in order of time. The last `runs` have `length` rows each, and run 0
/// has the rest. Rows of equal time go with the first of them.
std::vector<std::uint32_t> runs_in_time(std::span<const double> times, std::size_t runs,
                                        std::size_t length) {
  RowNumbers order = first_rows(times.size());
  std::ranges::stable_sort(order, {}, [&](std::uint32_t r) { return times[r]; });
  std::vector<std::uint32_t> parts(times.size());
  const std::size_t start = times.size() - runs * length;
  for (std::size_t i = std::max<std::size_t>(start, 1); i < order.size(); ++i) {
    const bool is_tied = times[order[i]] == times[order[i - 1]];
    parts[order[i]] = is_tied ? parts[order[i - 1]] : 1 + (i - start) / length;
  }
  return parts;
}

}  // namespace

std::string SplitRule::in_words() const {
  if (!times.empty()) {
    return groups.empty() ? "Folds train on earlier rows and test on later ones."
                          : "Folds train on earlier rows and test on later ones of other groups.";
  }
  if (groups.empty()) return "";
  if (origin == Origin::given) return "Folds keep the rows of each group together.";
  if (origin == Origin::copies)
    return "Many rows are copies of one another. Folds keep them together, so scores are for new "
           "rows.";
  return "Rows with the same " + shown(entity_column) +
         " give each other away. Folds keep them together, so scores are for new values of it.";
}

Folds::Folds(const SplitRule& rule, std::vector<std::uint32_t> parts, std::uint32_t first_tested,
             Random random)
    : parts_(std::move(parts)), is_in_time_order_(!rule.times.empty()), seed_(random.next()) {
  if (is_in_time_order_) groups_ = rule.groups;
  std::vector<bool> has_rows(parts_.empty() ? 0 : std::ranges::max(parts_) + 1);
  for (const std::uint32_t part : parts_) has_rows[part] = true;
  if (std::ranges::count(has_rows, true) < 2) return;
  for (std::uint32_t part = first_tested; part < has_rows.size(); ++part) {
    if (has_rows[part]) tested_.push_back(part);
  }
  if (!is_in_time_order_) return;
  std::erase_if(tested_, [&](std::uint32_t part) {
    const Fold fold = fold_testing(part);
    return fold.training.empty() || fold.test.empty();
  });
}

Folds Folds::of(const SplitRule& rule, std::span<const std::int32_t> strata, std::size_t count,
                Random random) {
  if (strata.empty()) return {};
  if (rule.times.empty())
    return {rule, assign_folds(strata, rule.groups, count, random), 0, random};
  count = std::min(count, strata.size() - 1);
  return {rule, runs_in_time(rule.times, count, strata.size() / (count + 1)), 1, random};
}

Folds Folds::holdout(const SplitRule& rule, std::span<const std::int32_t> strata, double share,
                     Random random) {
  if (rule.times.empty())
    return {rule, assign_holdout(strata, rule.groups, share, random), 1, random};
  return {rule, runs_in_time(rule.times, 1, std::llround(share * strata.size())), 1, random};
}

RowNumbers Folds::tested_rows() const {
  RowNumbers rows;
  for (std::size_t fold = 0; fold < size(); ++fold)
    std::ranges::copy(at(fold).test, std::back_inserter(rows));
  std::ranges::sort(rows);
  return rows;
}

Fold Folds::fold_testing(std::uint32_t part) const {
  Fold fold{rows_outside(parts_, part), rows_in(parts_, part)};
  if (!is_in_time_order_) return fold;
  std::erase_if(fold.training, [&](std::uint32_t r) { return parts_[r] > part; });
  if (groups_.empty()) return fold;

  // A group that has rows on both sides must give up one. Half of those groups are trained on, and
  // the other half are tested.
  std::set<std::int32_t> earlier;
  for (const std::uint32_t r : fold.training) earlier.insert(groups_[r]);
  std::set<std::int32_t> on_both_sides;
  for (const std::uint32_t r : fold.test) {
    if (earlier.contains(groups_[r])) on_both_sides.insert(groups_[r]);
  }
  std::vector<std::int32_t> order(on_both_sides.begin(), on_both_sides.end());
  Random(seed_, part).shuffle(order);
  const std::set<std::int32_t> tested(order.begin(), order.begin() + order.size() / 2);
  std::erase_if(fold.training, [&](std::uint32_t r) { return tested.contains(groups_[r]); });
  std::erase_if(fold.test, [&](std::uint32_t r) {
    return on_both_sides.contains(groups_[r]) && !tested.contains(groups_[r]);
  });
  return fold;
}

std::vector<std::int32_t> strata_for_scoring(std::span<const std::int32_t> labels) {
  constexpr double standard_errors = 3;
  std::vector<std::int32_t> strata(labels.begin(), labels.end());
  if (labels.empty()) return strata;
  std::vector<double> counts(std::ranges::max(labels) + 1);
  for (const std::int32_t label : labels) ++counts[label];
  const auto commonest = std::ranges::max_element(counts);
  const auto is_near = [&](double count) {
    return count > 0 && *commonest - count <= standard_errors * std::sqrt(*commonest + count);
  };
  if (std::ranges::none_of(counts, [&](double n) { return is_near(n) && n < *commonest - 1; }))
    return strata;
  for (std::int32_t& stratum : strata) {
    if (is_near(counts[stratum])) stratum = static_cast<std::int32_t>(commonest - counts.begin());
  }
  return strata;
}

std::vector<bool> free_some_groups(SplitRule& rule, double share, Random random) {
  std::vector<RowNumbers> groups = shuffled_by(rule.groups, random);
  random.shuffle(groups);
  std::vector<bool> is_freed(rule.groups.size());
  double due = 0;
  // Each group is numbered anew by one of its rows, so that a freed row can take its own number.
  for (const RowNumbers& rows : groups) {
    if (rows.size() > 1) due += share;
    const bool frees = due >= 1;
    if (frees) --due;
    for (const std::uint32_t r : rows) {
      is_freed[r] = frees;
      rule.groups[r] = static_cast<std::int32_t>(frees ? r : rows[0]);
    }
  }
  return is_freed;
}

}  // namespace moot
