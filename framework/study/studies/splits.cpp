#include "study/studies/splits.hpp"

#include <algorithm>
#include <set>

#include "core/base/fail.hpp"
#include "data/splitting/copies.hpp"
#include "data/splitting/time_order.hpp"

namespace moot {
namespace {

void check_given_splits(const Dataset& data) {
  for (const GivenSplit& given : data.splits) {
    const auto check = [&](const RowNumbers& rows, const Dataset* table, const char* part) {
      const std::size_t count = (table != nullptr ? *table : data).rows();
      if (rows.empty() || std::ranges::max(rows) >= count) {
        fail<WrongCall>("{}: the {} rows of split {} are none, or not among its {} rows",
                        data.source, part, &given - data.splits.data() + 1, count);
      }
    };
    check(given.training, given.training_data.get(), "training");
    check(given.test, given.test_data.get(), "test");
  }
}

}  // namespace

std::size_t folds_of(const Dataset& data, const Protocol& protocol) {
  if (protocol.repeats == 0) fail<WrongCall>("repeats must be at least 1");
  if (!(protocol.holdout >= 0 && protocol.holdout < 1))
    fail<WrongCall>("{} is a share of the rows, above 0 and below 1", option("holdout"));
  const int ways = int{!data.splits.empty()} + int{protocol.holdout > 0} +
                   int{protocol.time_ordered || protocol.test != nullptr};
  if (ways > 1) {
    fail<WrongCall>("{}: given folds, {}, {} and {} exclude each other", data.source,
                    option("holdout"), option("test"), option("time-ordered"));
  }
  if (!data.splits.empty()) return data.splits.size();
  if (protocol.test != nullptr && protocol.test->rows() == 0)
    fail("{}: has no labelled rows", protocol.test->source);
  if (protocol.test != nullptr || protocol.holdout > 0) return 1;
  if (protocol.folds < 2) fail<WrongCall>("folds must be at least 2");
  if (data.rows() < protocol.folds + (protocol.time_ordered || !data.times.empty() ? 1 : 0)) {
    fail("{}: {} rows are too few for {} folds; lower {}", data.source, data.rows(), protocol.folds,
         option("folds"));
  }
  return protocol.folds;
}

Splits::Splits(const Dataset& data, const Protocol& protocol)
    : data_(data),
      protocol_(protocol),
      folds_(folds_of(data, protocol)),
      rows_(WeightedRows::of(data, split_rule_of(data, protocol.time_ordered))) {
  check_given_splits(data);
  const SplitRule& rule = rows_.rule;
  const bool are_folds_given = !data.splits.empty() || protocol.test != nullptr;
  if (are_folds_given || (rule.is_plain() && protocol.holdout == 0) || folds_in(0).size() == folds_)
    return;
  const std::string lacking = rule.times.empty()    ? rule.groups.empty() ? "rows" : "groups"
                              : rule.groups.empty() ? "distinct times"
                                                    : "distinct times or groups";
  if (protocol.holdout > 0)
    fail("{}: has too few {} to hold out a share of {}", data.source, lacking, protocol.holdout);
  const std::string advice = folds_ > 2 ? "; lower " + option("folds") : "";
  if (!rule.times.empty())
    fail("{}: has too few {} for {} folds{}", data.source, lacking, folds_, advice);
  fail("{}: {} groups are too few for {} folds{}{}", data.source,
       std::set(rule.groups.begin(), rule.groups.end()).size(), folds_, advice,
       rule.origin == SplitRule::Origin::given
           ? ""
           : fmt::format(". {} {} turns that off", rule.in_words(), option("group", "none")));
}

void Splits::warn_of_surprises() const {
  if (protocol_.time_ordered && data_.times.empty()) warn_if_reordered(data_);
  if (!data_.times.empty() && std::ranges::any_of(data_.splits, [&](const GivenSplit& given) {
        return !given.training_data && !given.test_data &&
               std::ranges::max(picked(data_.times, given.training)) >
                   std::ranges::min(picked(data_.times, given.test));
      })) {
    warn(
        fmt::format("{}: the given folds train on later rows than they test; {} orders only the "
                    "folds within each system",
                    data_.source, option("time")));
  }
  const Dataset* test = protocol_.test;
  if (test == nullptr && data_.splits.empty()) warn_of_flattering_folds(data_, rows_.rule);
  if (test == nullptr) return;
  const std::vector<bool> is_copy = copies_among(*test, data_);
  if (!are_many_in_a_class(*test, is_copy)) return;
  warn(
      fmt::format("{}: {} of {} rows are also in {}, which flatters systems that memorise "
                  "unless new rows will repeat these too",
                  test->source, std::ranges::count(is_copy, true), test->rows(), data_.source));
}

Split Splits::at(std::size_t index) const {
  const std::size_t repeat = index / folds_;
  const std::size_t number = index % folds_;
  const std::uint64_t seed = Random(protocol_.seed, repeat, number).next();
  // The first repeat on a test set gives the model that fitting with this seed would.
  if (const Dataset* test = protocol_.test)
    return {rows_, test, first_rows(test->rows()), repeat == 0 ? protocol_.seed : seed};
  if (!data_.splits.empty()) {
    const GivenSplit& given = data_.splits[number];
    return {given.training_data ? WeightedRows::of(*given.training_data).part(given.training)
                                : rows_.part(given.training),
            given.test_data ? given.test_data.get() : &data_, given.test, seed, given.name};
  }
  Fold fold = folds_in(repeat).at(number);
  return {rows_.part(fold.training),           &data_, fold.test, seed, "",
          picked(rows_.rule.groups, fold.test)};
}

Folds Splits::folds_in(std::size_t repeat) const {
  // Along a time order every repeat has the same rows, and only the systems' seeds differ.
  const Random random(protocol_.seed, rows_.rule.times.empty() ? repeat : 0);
  const std::vector<std::int32_t> strata = strata_for_scoring(data_.labels);
  return protocol_.holdout > 0 ? Folds::holdout(rows_.rule, strata, protocol_.holdout, random)
                               : Folds::of(rows_.rule, strata, folds_, random);
}

}  // namespace moot
