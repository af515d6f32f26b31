// An answer depends on the model and the row, and on nothing else.
#include <future>
#include <latch>

#include "authoring/conformance/answers.hpp"
#include "authoring/conformance/checks.hpp"
#include "authoring/conformance/proxy.hpp"
#include "core/base/current_call.hpp"
#include "core/base/fail.hpp"
#include "core/base/threads.hpp"

namespace moot::conformance {

void check_valid_output(const Harness& harness) {
  Model model = harness.fit(harness.sample.training);
  exercise(model, harness.sample.query);
  // Raw columns may have a range of their own, as probabilities do.
  if (harness.subject.classifier.input == MOOT_PREPARED_INPUT) {
    Dataset far = harness.sample.query;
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

void check_block_size(const Harness& harness) {
  const Model model = harness.seasoned();
  const Answers whole = answers_of(model, harness.sample.query);
  for (const std::size_t block : {1, 7, 33}) {
    require_same(whole, answers_of(model, harness.sample.query, block),
                 fmt::format("in blocks of {}", block), harness.tolerance);
  }
}

void check_determinism(const Harness& harness) {
  std::optional<ThreadLimit> one_thread(std::in_place, 1);
  const Model first = harness.seasoned();
  const Answers answers = answers_of(first, harness.sample.query);
  require_same(answers, answers_of(first, harness.sample.query), "when asked again");
  require_same(answers, answers_of(harness.seasoned(), harness.sample.query),
               "after a second fit with the same seed");
  one_thread.reset();
  require_same(answers, answers_of(harness.seasoned(), harness.sample.query), "with more threads");
}

void check_concurrency(const Harness& harness) {
  constexpr std::size_t threads = 4;
  // Each thread has rows of its own, or a shared buffer would hold the same numbers for all.
  std::vector<Dataset> parts;
  for (std::size_t t = 0; t < threads; ++t) {
    RowNumbers rows = first_rows(harness.sample.query.rows());
    std::ranges::rotate(rows, rows.begin() + t * rows.size() / threads);
    parts.push_back(subset(harness.sample.query, rows));
  }
  // The threads come first, to meet anything that the component sets up on first use.
  const Model model = harness.fit(harness.sample.training);
  std::latch start(threads);
  std::vector<std::future<Answers>> running;
  running.reserve(threads);
  const CallScope* const call = CurrentCall::scope();
  for (const Dataset& part : parts) {
    running.push_back(std::async(std::launch::async, [&] {
      CurrentCall::adopt(call);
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

void check_static(const Harness& harness) {
  const Model model = harness.seasoned();
  const std::vector<double> all = answers_of(model, harness.sample.query).confidences;
  for (std::size_t i = 0; i < all.size(); i += model.members()) {
    require_same({all.data(), model.members()}, {&all[i], model.members()}, "a static confidence",
                 "on another row");
  }
}

void check_lookup(const Harness& harness) {
  const Proxy without(harness.subject, MOOT_LOOKUP_TABLE, nullptr);
  Harness plain = harness;
  plain.registry.add(&without);
  require_same(answers_of(plain.seasoned(), harness.sample.query),
               answers_of(harness.seasoned(), harness.sample.query), "in the lookup table", 1e-12);
}

}  // namespace moot::conformance
