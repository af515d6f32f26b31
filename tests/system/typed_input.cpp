// What reaches a component: typed columns, groups, stopping rows, row weights and given degrees.
#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "system/probes.hpp"

namespace {
using probes::Log;
using Numbers = std::vector<double>;

constexpr double gap = std::numeric_limits<double>::quiet_NaN();

moot::Dataset mixed_table() {
  moot::Dataset data;
  data.classes = {"no", "yes"};
  data.labels = {0, 1, 0, 1};
  data.columns.push_back({.name = "size", .values = {1, gap, 2, 9}});
  data.columns.push_back({.name = "colour",
                          .type = moot::ColumnType::text,
                          .values = {0, 1, gap, 1},
                          .levels = {"blue", "red"}});
  data.columns.push_back({.name = "day", .values = {0, 86400, 86400, 172800}, .is_date = true});
  return data;
}

/// With 99 for NaN, which equals nothing.
Numbers comparable(Numbers cells) {
  std::ranges::replace_if(
      cells, [](double cell) { return std::isnan(cell); }, 99);
  return cells;
}

}  // namespace

TEST_CASE("a typed classifier gets gaps, category codes and dates as they are") {
  const auto model =
      moot::Model::fit(probes::alone(R"({"classifier": "typed_watcher"})"), mixed_table());
  const probes::Fit fit = Log<probes::Fit>::take().at(0);
  REQUIRE(fit.columns.size() == 3);
  CHECK(fit.columns[0].type == moot::InputType::number);
  CHECK(fit.columns[1].type == moot::InputType::category);
  CHECK(fit.columns[1].levels == std::vector<std::string>{"blue", "red"});
  CHECK(fit.columns[2].type == moot::InputType::date);
  CHECK(comparable(fit.cells) == Numbers{1, 0, 0, 99, 1, 86400, 2, 99, 86400, 9, 1, 172800});

  Log<probes::Query>::take();
  const double values[] = {gap, gap, 5, 7, gap, 6};
  const char* const texts[] = {nullptr, "red", nullptr, nullptr, "green", nullptr};
  (void)model.predict(moot::Rows{2, values, texts});
  CHECK(comparable(Log<probes::Query>::take().at(0).cells) ==
        Numbers{99, 1, 5, 7, moot::unseen_code, 6});
}

TEST_CASE("an empty list of transforms still leaves a classifier nothing but finite numbers") {
  moot::Model::fit(
      probes::alone(
          R"({"classifier": "watcher", "transforms": [], "features": ["size", "colour"]})"),
      mixed_table());
  // The median of the sizes, then indicators for a missing colour, blue and red.
  CHECK(Log<probes::Fit>::take().at(0).cells ==
        Numbers{1, 0, 1, 0, 2, 0, 0, 1, 2, 1, 0, 0, 9, 0, 0, 1});
}

TEST_CASE("rows that are set aside for early stopping share no group with the training rows") {
  fixture::Sample sample(400, 2, 1);
  for (std::size_t r = 0; r < 400; ++r)
    sample.data.groups.push_back(static_cast<std::int32_t>(r / 4));
  for (const char* validation : {R"("training")", R"({"folds": 4, "keep": true})"}) {
    moot::Model::fit(probes::alone(R"({"classifier": {"type": "watcher", "stop": 0.25}})",
                                   std::string(R"(, "validation": )") + validation),
                     sample.data);
    const std::vector<probes::Fit> fits = Log<probes::Fit>::take();
    REQUIRE(!fits.empty());
    for (const probes::Fit& fit : fits) {
      CHECK(fit.stopping_groups.size() >= 60);
      CHECK(fit.stopping_groups.size() <= 140);
      std::set<std::int32_t> trained;
      for (std::size_t r = 0; r < fit.groups.size(); ++r) {
        if (fit.weights[r] > 0) trained.insert(fit.groups[r]);
      }
      CHECK(trained.size() >= 50);
      CHECK(std::ranges::none_of(fit.stopping_groups, [&](auto g) { return trained.contains(g); }));
    }
  }
}

TEST_CASE("the copies of a bag have seeds of their own, and no refit follows them") {
  const fixture::Sample sample(100, 2, 1);
  moot::Model::fit(probes::alone(R"({"classifier": "watcher"})",
                                 R"(, "validation": {"folds": 5, "keep": true})"),
                   sample.data);
  const std::vector<probes::Fit> fits = Log<probes::Fit>::take();
  std::set<std::uint64_t> seeds;
  for (const probes::Fit& fit : fits) {
    seeds.insert(fit.seed);
    CHECK(std::ranges::count(fit.weights, 1.0) == 80);
  }
  CHECK(fits.size() == 5);
  CHECK(seeds.size() == 5);
}

TEST_CASE("row weights reach classifiers and aggregators, in a fit and in a stream") {
  moot::Dataset data = mixed_table();
  data.weights = {2, 0.5, 1, 0.5};
  auto model = moot::Model::fit(
      probes::system(R"({"team": [{"classifier": "watcher"}], "aggregator": "block_watcher"})"),
      data);
  // The folds and the fit on all rows run side by side, in any order.
  CHECK(std::ranges::count(Log<probes::Fit>::take(), data.weights, &probes::Fit::weights) == 1);
  const probes::Validation seen = Log<probes::Validation>::take().at(0);
  CHECK(seen.row_weights == data.weights);
  CHECK(seen.degrees == Numbers{0.75, 0.25});
  CHECK(seen.given_degrees == Numbers{0.375, 0.125});

  const double row[] = {1, gap, 0};
  REQUIRE(model.learn_weighted(model.observe({1, row}).ticket, "yes", 2.5));
  CHECK(Log<probes::Lesson>::take().at(0).row_weight == 2.5);
}

TEST_CASE("without normalising, the aggregator gets the degrees as given") {
  moot::Model::fit(probes::system(R"({"team": [{"classifier": "watcher"}], "normalise": false,
                                      "aggregator": "block_watcher"})"),
                   mixed_table());
  CHECK(Log<probes::Validation>::take().at(0).degrees == Numbers{0.375, 0.125});
}
