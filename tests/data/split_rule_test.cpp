// What folds promise, on random rows, groups and times.
#include "data/splitting/split_rule.hpp"

#include <doctest/doctest.h>

#include <set>

#include "data/splitting/entities.hpp"

namespace {
using namespace moot;

struct RandomRows {
  std::vector<std::int32_t> labels;
  SplitRule rule;

  RandomRows(Random& random, bool has_groups, bool has_times) {
    const std::size_t rows = random.below(120);
    const std::size_t groups = 1 + random.below(40);
    const std::size_t days = 1 + random.below(60);
    for (std::size_t r = 0; r < rows; ++r) {
      labels.push_back(static_cast<std::int32_t>(random.below(3)));
      if (has_groups) rule.groups.push_back(static_cast<std::int32_t>(random.below(groups)) - 5);
      if (has_times) rule.times.push_back(static_cast<double>(random.below(days)));
    }
  }

  [[nodiscard]] bool may_judge(std::uint32_t tested, std::uint32_t trained) const {
    return tested != trained &&
           (rule.groups.empty() || rule.groups[tested] != rule.groups[trained]) &&
           (rule.times.empty() || rule.times[tested] > rule.times[trained]);
  }
};

TEST_CASE("no fold tests a row that its training rows could give away") {
  Random random(1);
  std::size_t folds_seen = 0;
  for (int trial = 0; trial < 800; ++trial) {
    const RandomRows rows(random, trial % 2 == 1, trial % 4 > 1);
    const Folds folds = trial % 8 < 4
                            ? Folds::of(rows.rule, rows.labels, 2 + random.below(6), Random(trial))
                            : Folds::holdout(rows.rule, rows.labels, 0.3, Random(trial));
    std::multiset<std::uint32_t> tested;
    for (std::size_t f = 0; f < folds.size(); ++f, ++folds_seen) {
      const Fold fold = folds.at(f);
      REQUIRE((!fold.training.empty() && !fold.test.empty()));
      for (const std::uint32_t row : fold.test) {
        REQUIRE(std::ranges::all_of(fold.training,
                                    [&](auto other) { return rows.may_judge(row, other); }));
        tested.insert(row);
        REQUIRE(tested.count(row) == 1);
      }
    }
    if (trial % 8 < 2 && !folds.empty()) REQUIRE(tested.size() == rows.labels.size());
  }
  CHECK(folds_seen > 1500);
}

TEST_CASE("a panel whose groups all span the whole time still has every fold") {
  SplitRule rule;
  for (int r = 0; r < 600; ++r) {
    rule.groups.push_back(r % 20);
    rule.times.push_back(r);
  }
  CHECK(Folds::of(rule, std::vector<std::int32_t>(600), 5, Random(0)).size() == 5);
}

TEST_CASE("only classes that are tied by chance share a stratum") {
  const auto strata = [](const std::vector<std::size_t>& counts) {
    std::vector<std::int32_t> labels;
    for (std::size_t k = 0; k < counts.size(); ++k)
      labels.insert(labels.end(), counts[k], static_cast<std::int32_t>(k));
    const std::vector<std::int32_t> found = strata_for_scoring(labels);
    return std::set(found.begin(), found.end()).size();
  };
  CHECK(strata({54, 46}) == 1);
  CHECK(strata({50, 50}) == 2);
  CHECK(strata({34, 33, 33}) == 3);
  CHECK(strata({900, 100}) == 2);
  CHECK(strata({210, 190, 12}) == 2);
}

TEST_CASE("names that could be of entities") {
  for (const char* name : {"patient_id", "PatientID", "Speaker", "subject#", "customer number",
                           "id_user", "patient_nbr", "userid", "StoreId", "USUBJID", "MRN", "pid"})
    CHECK_MESSAGE(could_name_entities(name), name);
  for (const char* name : {"age", "paid", "valid", "customer_age", "username_length", "", "42"})
    CHECK_MESSAGE(!could_name_entities(name), name);
}

}  // namespace
