#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "moot/host/runtime.hpp"
#include "system/fixture.hpp"

using fixture::Sample;

TEST_CASE("every shipped system answers alike for any threads, any batching, and after saving") {
  const Sample training(150, 3, 1);
  const Sample queries(500, 3, 2);
  for (const std::string& name : moot::System::shipped()) {
    if (name.starts_with("thesis-") || (name == "xgboost" && !MOOT_HAS_XGBOOST)) continue;
    // These have the components of `auto`, in many more copies or under a part of its aggregator.
    if (name == "best" || name.starts_with("strong-")) continue;
    INFO(name);
    moot::set_threads(1);
    const moot::Model alone = fixture::fitted(name, training);
    const std::vector<double> expected = alone.predict(queries.rows());
    moot::set_threads(0);
    const moot::Model model = fixture::fitted(name, training);
    REQUIRE(model.bytes() == alone.bytes());
    REQUIRE(model.predict(queries.rows()) == expected);
    REQUIRE(model.predict(queries.data) == expected);

    const moot::Model loaded = moot::Model::from_bytes(model.bytes(), fixture::registry());
    REQUIRE(loaded.bytes() == model.bytes());
    for (std::size_t r = 0; r < queries.data.rows(); r += 7) {
      REQUIRE(loaded.predict(queries.row(r)) ==
              std::vector(&expected[3 * r], &expected[3 * r] + 3));
    }
  }
}

TEST_CASE("AVX2 and AVX-512 give the same model and the same answers") {
  if ((hwy::SupportedTargets() & HWY_AVX3) == 0) {
    MESSAGE("this processor has no AVX-512, so there is nothing to compare");
    return;
  }
  const Sample training(400, 3, 1);
  const Sample queries(200, 3, 2);
  for (const char* name : {"auto", "stream-auto", "qda-elm", "meta-des", "arf"}) {
    INFO(name);
    const auto results = [&](std::int64_t targets) {
      hwy::SetSupportedTargetsForTest(targets);
      const moot::Model model = fixture::fitted(name, training);
      return std::pair(model.bytes(), model.predict(queries.rows()));
    };
    const auto narrow = results(HWY_AVX2);
    CHECK((narrow == results(0)));
  }
}

TEST_CASE("one model serves several threads at once") {
  const Sample queries(300, 3, 2);
  const moot::Model model = fixture::fitted("auto", Sample(100, 3, 1));
  std::vector<std::vector<double>> answers(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(answers.size());
    for (auto& answer : answers)
      threads.emplace_back([&] { answer = model.predict(queries.rows()); });
  }
  for (const auto& answer : answers) CHECK(answer == model.predict(queries.rows()));
}

TEST_CASE("a missing cell changes its own row only, and an infinite one is the greatest") {
  Sample queries(20, 2, 2);
  const moot::Model model = fixture::fitted("auto", Sample(100, 2, 1));
  const std::vector<double> clean = model.predict(queries.rows());
  queries.values[0] = std::nan("");
  const std::vector<double> answers = model.predict(queries.rows());
  CHECK(answers[0] + answers[1] == doctest::Approx(1));
  CHECK(std::equal(answers.begin() + 2, answers.end(), clean.begin() + 2));
  queries.values[1] = HUGE_VAL;
  const std::vector<double> at_infinity = model.predict(queries.rows());
  queries.values[1] = std::ranges::max(Sample(100, 2, 1).data.columns[1].values);
  CHECK(at_infinity == model.predict(queries.rows()));
}

TEST_CASE("a model with any byte changed, or cut anywhere, is refused") {
  const std::string bytes =
      fixture::fitted("qda-ela", Sample(20, 2, 1), {"team.0.count=2", "confidence.k=3"}).bytes();
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] ^= 0x10;
    REQUIRE_THROWS_AS(moot::Model::from_bytes(changed, fixture::registry()), moot::Error);
    REQUIRE_THROWS_AS(moot::Model::from_bytes(bytes.substr(0, i), fixture::registry()),
                      moot::Error);
  }
}

TEST_CASE("an interrupt stops a fit, and leaves the library usable") {
  const Sample training(100, 2, 1);
  moot::interrupt();
  CHECK_THROWS_AS(fixture::fitted("auto", training), moot::Interrupted);
  moot::interrupt(false);
  CHECK(fixture::fitted("auto", training).classes().size() == 2);
}
