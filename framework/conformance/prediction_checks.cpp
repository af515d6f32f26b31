// An answer depends on the model and the row, and on nothing else.
#include <future>
#include <latch>

#include "base/fail.hpp"
#include "conformance/answers.hpp"
#include "conformance/checks.hpp"
#include "conformance/proxy.hpp"
#include "moot/host/runtime.hpp"

namespace moot::conformance {

void check_valid_output(const Trial& trial) {
  Model model = trial.fit(trial.sample.training);
  exercise(model, trial.sample.query);
  // Raw columns may have a range of their own, as probabilities do.
  if (trial.subject.classifier.input == MOOT_PREPARED_INPUT) {
    Dataset far = trial.sample.query;
    for (Column& column : far.columns) {
      for (double& value : column.values) value *= column.type == ColumnType::number ? 1e6 : 1;
    }
    try {
      exercise(model, far);
    } catch (const Error& problem) {
      fail("on rows far from the training data: {}", cause_of(problem));
    }
  }
}

void check_block_size(const Trial& trial) {
  const Model model = trial.seasoned();
  const Answers whole = answers_of(model, trial.sample.query);
  for (const std::size_t block : {1, 7, 33}) {
    require_same(whole, answers_of(model, trial.sample.query, block),
                 fmt::format("in blocks of {}", block));
  }
}

void check_determinism(const Trial& trial) {
  set_threads(1);
  const Model first = trial.seasoned();
  const Answers answers = answers_of(first, trial.sample.query);
  require_same(answers, answers_of(first, trial.sample.query), "when asked again");
  require_same(answers, answers_of(trial.seasoned(), trial.sample.query),
               "after a second fit with the same seed");
  set_threads(0);
  require_same(answers, answers_of(trial.seasoned(), trial.sample.query), "with more threads");
}

void check_concurrency(const Trial& trial) {
  constexpr std::size_t threads = 4;
  // Each thread has rows of its own, or a shared buffer would hold the same numbers for all.
  std::vector<Dataset> parts;
  for (std::size_t t = 0; t < threads; ++t) {
    RowNumbers rows = first_rows(trial.sample.query.rows());
    std::ranges::rotate(rows, rows.begin() + t * rows.size() / threads);
    parts.push_back(subset(trial.sample.query, rows));
  }
  // The threads come first, to meet anything that the component sets up on first use.
  const Model model = trial.fit(trial.sample.training);
  std::latch start(threads);
  std::vector<std::future<Answers>> running;
  running.reserve(threads);
  for (const Dataset& part : parts) {
    running.push_back(std::async(std::launch::async, [&] {
      start.arrive_and_wait();
      Answers first = answers_of(model, part);
      for (int round = 0; round < 8; ++round) {
        require_same(first, answers_of(model, part), "while other threads predict");
      }
      return first;
    }));
  }
  for (const auto& thread : running) thread.wait();
  for (std::size_t t = 0; t < threads; ++t) {
    const Answers together = running[t].get();
    require_same(answers_of(model, parts[t]), together, "while other threads predict");
  }
}

void check_static(const Trial& trial) {
  const Model model = trial.seasoned();
  const std::vector<double> all = answers_of(model, trial.sample.query).confidences;
  for (std::size_t i = 0; i < all.size(); i += model.members()) {
    require_same({all.data(), model.members()}, {&all[i], model.members()}, "a static confidence",
                 "on another row");
  }
}

void check_lookup(const Trial& trial) {
  const Proxy without(trial.subject, MOOT_LOOKUP_TABLE, nullptr);
  Trial plain = trial;
  plain.registry.add(&without);
  require_same(answers_of(plain.seasoned(), trial.sample.query),
               answers_of(trial.seasoned(), trial.sample.query), "in the lookup table", 1e-12);
}

}  // namespace moot::conformance
