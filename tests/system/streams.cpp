#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "system/fixture.hpp"

namespace {
using fixture::Sample;
using Settings = std::vector<std::string>;
using Issued = std::vector<std::vector<double>>;

/// Every way of learning online, beside each updater.
std::vector<Settings> online_systems() {
  const std::string team = R"(team=[
      {"classifier": {"type": "knn", "window": 25}},
      {"classifier": {"type": "lda", "forgetting": 0.95}, "confidence": {"type": "ga", "window": 9}},
      {"classifier": {"type": "qda", "forgetting": 0.99}, "confidence": {"type": "elm", "k": 3, "window": 20}},
      {"classifier": {"type": "naive_bayes", "forgetting": 1}},
      {"classifier": {"type": "logistic", "rate": 0.5}},
      {"classifier": "markov"}, {"classifier": "tree"}])";
  const std::string measure = R"(confidence={"type": "ela", "k": 5, "window": 20})";
  std::vector<Settings> systems;
  for (const std::string updater :
       {"gaussian", "dglm", "moment_matching", "laplace", "adaptive", "cautious",
        R"({"type": "particle", "particles": 50})",
        R"({"type": "particle", "particles": 50, "variance": "varying"})"}) {
    systems.push_back(
        {team, measure, "aggregator.use_confidence=true", "aggregator.updater=" + updater});
  }
  for (const std::string aggregator : {"hedge", "fixed_share", "dynamic_weighted"}) {
    systems.push_back({team, measure, "aggregator=" + aggregator});
  }
  return systems;
}

/// Row r's label comes r % 4 rows late, so out of order; every fifth never comes.
std::vector<double> step(moot::Model& model, const Sample& stream, std::size_t r) {
  const std::span<const double> issued = model.observe(stream.row(r)).probabilities;
  std::vector<double> answer(issued.begin(), issued.end());
  for (std::size_t earlier = r - std::min<std::size_t>(r, 3); earlier <= r; ++earlier) {
    if (earlier + earlier % 4 == r && earlier % 5 != 0)
      REQUIRE(model.learn(earlier + 1, stream.label(earlier)));
  }
  return answer;
}

Issued run(const Settings& settings, const Sample& stream) {
  moot::Model model = fixture::fitted("stream-auto", Sample(30, 2, 1), settings);
  Issued issued;
  for (std::size_t r = 0; r < stream.data.rows(); ++r) issued.push_back(step(model, stream, r));
  return issued;
}

}  // namespace

TEST_CASE("saving and loading at every row, and asking for probabilities, change no prediction") {
  const Sample stream(60, 2, 2);
  for (const Settings& settings : online_systems()) {
    INFO(settings.back());
    const Issued expected = run(settings, stream);
    moot::Model model = fixture::fitted("stream-auto", Sample(30, 2, 1), settings);
    for (std::size_t r = 0; r < expected.size(); ++r) {
      const std::string before = model.bytes();
      model = moot::Model::from_bytes(before, fixture::registry());
      REQUIRE(model.predict(stream.row(r)) == expected[r]);
      REQUIRE(model.bytes() == before);
      REQUIRE(step(model, stream, r) == expected[r]);
    }
  }
}

TEST_CASE("changing later labels never changes an earlier prediction") {
  const Sample stream(60, 2, 2);
  Sample changed = stream;
  for (std::size_t r = 32; r < 60; ++r) changed.data.labels[r] ^= 1;
  for (const Settings& settings : online_systems()) {
    INFO(settings.back());
    const Issued first = run(settings, stream);
    const Issued second = run(settings, changed);
    CHECK(std::ranges::mismatch(first, second).in1 - first.begin() == 33);
  }
}

TEST_CASE("a new class is appended with tickets open, or refused with nothing changed") {
  const Sample stream(200, 3, 2);
  for (const Settings& settings : online_systems()) {
    INFO(settings.back());
    moot::Model model = fixture::fitted("stream-auto", Sample(30, 2, 1), settings);
    if (settings.back().ends_with("dglm") || settings.back().ends_with("moment_matching")) {
      const moot::Ticket ticket = model.observe(stream.row(0)).ticket;
      const std::string before = model.bytes();
      CHECK_THROWS_WITH_AS(model.learn(ticket, "3"), doctest::Contains("--classes"), moot::Error);
      CHECK(model.bytes() == before);
      continue;
    }
    // One answer of a particle filter is too much a matter of chance.
    const double centre[] = {0, 0, 2.5};
    const moot::Rows of_new_class{1, centre};
    double mean = 0;
    for (std::size_t r = 0; r < stream.data.rows(); ++r) {
      if (r >= 50 && stream.label(r) == "3") mean += model.predict(of_new_class)[2] / 50;
      step(model, stream, r);
    }
    REQUIRE(model.classes() == Settings{"1", "2", "3"});
    CHECK(mean > 0.5);
    CHECK(moot::Model::from_bytes(model.bytes(), fixture::registry()).predict(of_new_class) ==
          model.predict(of_new_class));
  }
}

TEST_CASE("the oldest tickets expire and are counted, and a ticket serves once") {
  const Sample stream(100, 2, 2);
  moot::Model model = fixture::fitted("stream-auto", Sample(30, 2, 1));
  model.set_ticket_limit(10);
  for (std::size_t r = 0; r < 100; ++r) {
    const moot::Ticket ticket = model.observe(stream.row(r)).ticket;
    if (r % 2 == 1) REQUIRE(model.learn(ticket, stream.label(r)));
  }
  // Of the 50 rows with no label, the last row's ticket left room for 9.
  CHECK(model.open_tickets() == 9);
  CHECK(model.expired_tickets() == 41);
  CHECK_FALSE(model.learn(81, "1"));
  CHECK(model.learn(83, "1"));
  CHECK_FALSE(model.learn(83, "1"));
  CHECK_FALSE(model.learn(101, "1"));
}
