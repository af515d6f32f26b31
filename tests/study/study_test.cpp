#include "moot/host/study.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "core/base/json.hpp"
#include "moot/host/error.hpp"
#include "moot/sdk/random.hpp"

namespace moot {
namespace {

struct ScoredStudy {
  ScoredStudy() {
    Random random(1);
    for (int r = 0; r < 90; ++r) {
      data.labels.push_back(r % 2);
      for (Column& column : data.columns) column.values.push_back(random.normal() + r % 2);
    }
    for (const std::string& name : names) systems.push_back(System::load(name, registry));
    for (std::size_t split = 0; split < count_splits({&data, protocol}); ++split) {
      scores.push_back(score_splits(systems, {&data, protocol}, split, 1)[0]);
    }
  }

  Registry registry;
  Dataset data{.source = "blobs", .columns = {{"x"}, {"y"}}, .classes = {"a", "b"}};
  Protocol protocol{.folds = 3, .repeats = 2};
  std::vector<std::string> names = {"qda-mean", "qda-elm"};
  std::vector<System> systems;
  std::vector<std::string> scores;
};

TEST_CASE_FIXTURE(ScoredStudy, "scores as text give exactly the results of compare()") {
  const Json json = Json::parse(combine_scores({systems, names}, {scores}));
  const std::vector<Result> direct = compare(systems, data, protocol);
  for (std::size_t s = 0; s < systems.size(); ++s) {
    const Json& result = json["results"][s];
    CHECK(result["fold_errors"].get<std::vector<double>>() == direct[s].fold_errors);
    CHECK(result["log_loss"].get<double>() == direct[s].log_loss);
    CHECK(result["brier"].get<double>() == direct[s].brier);
    CHECK(result["calibration_error"].get<double>() == direct[s].calibration_error);
  }
}

TEST_CASE_FIXTURE(ScoredStudy, "scores may come in any order") {
  const std::string in_order = combine_scores({systems, names}, {scores});
  std::ranges::reverse(scores);
  CHECK(combine_scores({systems, names}, {scores}) == in_order);
}

TEST_CASE_FIXTURE(ScoredStudy, "scores that are not those of one trial are refused") {
  SUBCASE("one is missing") { scores.pop_back(); }
  SUBCASE("one comes twice") { scores[1] = scores[0]; }
  SUBCASE("one is cut short") { scores[1].resize(100); }
  SUBCASE("one has another seed") {
    scores[1] = score_splits(systems, {&data, {3, 2, 7}}, 1, 1)[0];
  }
  CHECK_THROWS_AS(combine_scores({systems, names}, {scores}), Error);
}

}  // namespace
}  // namespace moot
