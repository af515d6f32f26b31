// Transforms that use labels, and transforms that learn from a stream.
#include <doctest/doctest.h>

#include <algorithm>

#include "moot/host/compare.hpp"
#include "system/probes.hpp"

namespace {
using probes::Log;

/// One text column in which `rows` rows share `ids` values, and labels from a fair coin.
moot::Dataset identifiers(std::size_t rows, std::size_t ids) {
  moot::Dataset data;
  data.classes = {"heads", "tails"};
  moot::Column& column = data.columns.emplace_back(moot::Column{"id", moot::ColumnType::text});
  for (std::size_t i = 0; i < ids; ++i) column.levels.push_back("id" + std::to_string(10000 + i));
  moot::Random random(7);
  for (std::size_t r = 0; r < rows; ++r) {
    column.values.push_back(static_cast<double>(r % ids));
    data.labels.push_back(static_cast<std::int32_t>(random.below(2)));
  }
  return data;
}

/// The first member's accuracy on the validation rows, as the measure `ga` finds it.
double validation_accuracy(const std::string& entry, const std::string& validation,
                           const moot::Dataset& data) {
  const auto model = moot::Model::fit(
      probes::alone(entry, R"(, "confidence": "ga", "validation": )" + validation), data);
  const double value = NAN;
  const char* const text = "new";
  std::vector<double> confidences(model.members());
  model.predict({1, &value, &text}, {.confidences = confidences.data()});
  return confidences[0];
}

}  // namespace

TEST_CASE("a transform that uses labels cannot leak them into the rows that judge a member") {
  const moot::Dataset data = identifiers(1000, 1000);
  const std::string tree = R"({"classifier": "tree", "transforms": ["memorise"])";
  // On rows that it has seen the transform gives the label away, so any leak would show.
  CHECK(validation_accuracy(tree + "}", R"("training")", data) == 1);

  // Chance is 0.5, with a standard error of 0.016 on all rows and 0.026 on those out of bag.
  const auto at_chance = doctest::Approx(0.5).epsilon(0.08).scale(0.5);
  const std::string folds = R"({"folds": 5})";
  CHECK(validation_accuracy(tree + "}", folds, data) == at_chance);
  CHECK(validation_accuracy(tree + "}", R"({"folds": 5, "keep": true})", data) == at_chance);
  CHECK(validation_accuracy(tree + "}", R"({"holdout": 0.5})", data) == at_chance);
  CHECK(validation_accuracy(tree + R"(, "rows": "bootstrap"})", R"("out_of_bag")", data) ==
        at_chance);
  CHECK(validation_accuracy(tree + R"(, "boost": true, "count": 2})", folds, data) == at_chance);
  CHECK(validation_accuracy(tree + R"(, "swap_labels": true})", folds, data) == at_chance);
  CHECK(validation_accuracy(R"({"system": {"aggregator": "mean", "team": [)" + tree + "}]}}", folds,
                            data) == at_chance);
  const moot::System systems[] = {probes::alone(tree + "}")};
  CHECK(moot::compare(systems, data).at(0).error == at_chance);
}

TEST_CASE("a transform gets no labels unless it says that it uses them") {
  CHECK_THROWS_WITH_AS(
      moot::Model::fit(
          probes::alone(R"({"classifier": "tree", "transforms": ["memorise_in_secret"]})"),
          identifiers(20, 5)),
      doctest::Contains("only if it has uses_labels"), moot::Failure);
}

TEST_CASE("class_shares keeps a training row's own label out of its features") {
  const moot::Dataset data = identifiers(1000, 1000);
  moot::Model::fit(probes::alone(R"({"classifier": "watcher", "transforms": ["class_shares"]})"),
                   data);
  const std::vector<double> cells = Log<probes::Fit>::take().at(0).cells;
  REQUIRE(cells.size() == 2 * data.rows());
  // No other row has its id, so nothing is known of it.
  CHECK(std::ranges::count(cells, 0.0) == std::ssize(cells));
}

TEST_CASE("class_shares teaches nothing backwards when each category lies within one group") {
  moot::Dataset data = identifiers(600, 60);
  for (std::size_t r = 0; r < data.rows(); ++r) {
    data.groups.push_back(static_cast<std::int32_t>(r % 60));
    data.labels[r] = static_cast<std::int32_t>(r % 2);
  }
  const auto model = moot::Model::fit(
      probes::alone(R"({"classifier": "logistic", "transforms": ["class_shares"]})"), data);
  const std::vector<double> p = model.predict(data);
  for (std::size_t r = 0; r < data.rows(); ++r) REQUIRE(p[2 * r + data.labels[r]] > 0.499);
}

TEST_CASE("class_shares gives a new row its category's smoothed share, less the overall one") {
  moot::Dataset data = identifiers(6, 2);
  data.labels = {1, 0, 1, 0, 1, 1};
  const auto model = moot::Model::fit(probes::alone(R"({"classifier": "watcher",
                        "transforms": [{"type": "class_shares", "smoothing": 3}]})"),
                                      data);
  Log<probes::Query>::take();
  const double values[] = {NAN, NAN, NAN};
  const char* const texts[] = {"id10000", "id10001", "unseen"};
  (void)model.predict(moot::Rows{3, values, texts});
  const std::vector<double> cells = Log<probes::Query>::take().at(0).cells;
  const double expected[] = {(5.0 - 4) / 6, std::log(4), (3.0 - 4) / 6, std::log(4), 0, 0};
  REQUIRE(cells.size() == std::size(expected));
  for (std::size_t i = 0; i < cells.size(); ++i) CHECK(cells[i] == doctest::Approx(expected[i]));
}

TEST_CASE("an online transform learns a label only after its classifier has had the row") {
  moot::Dataset data = identifiers(2, 2);
  data.labels = {0, 1};
  auto model = moot::Model::fit(
      probes::alone(R"({"classifier": "watcher", "transforms": ["memorise"]})"), data);
  const double value = NAN;
  const char* const text = "id10000";
  const moot::Rows row{1, &value, &text};
  REQUIRE(model.learn(model.observe(row).ticket, "tails"));
  CHECK(Log<probes::Lesson>::take().at(0).cells == std::vector<double>{0});

  Log<probes::Query>::take();
  (void)model.predict(row);
  CHECK(Log<probes::Query>::take().at(0).cells == std::vector<double>{1});
}
