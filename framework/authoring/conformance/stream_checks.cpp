// Learning from a stream.
#include "authoring/conformance/answers.hpp"
#include "authoring/conformance/checks.hpp"
#include "system/model/model_parts.hpp"

namespace moot::conformance {

void check_stream(const Harness& harness) {
  const Dataset& query = harness.sample.query;
  Model model = harness.fit(harness.sample.training);
  for (std::size_t step = 0; step < 150; ++step) {
    const std::vector<double> predicted =
        model.predict(subset(query, {static_cast<std::uint32_t>(step % query.rows())}));
    require_same(predicted, play(model, query, 1), "a probability", "when the same row is observed",
                 std::max(1e-9, harness.tolerance));
  }
  exercise(model, query);
}

void check_new_class(const Harness& harness) {
  Model model = harness.seasoned();
  try {
    require_room_for_class(model, "a new class");
  } catch (const BadInput&) {
    throw Skipped("as set up, it takes no new class");
  }

  // The tickets that are open now were issued before the class existed.
  Dataset wider = harness.sample.query;
  wider.classes.emplace_back("a new class");
  for (std::size_t r = 0; r < wider.rows(); ++r) {
    if (r % 3 != 2) wider.labels[r] = static_cast<std::int32_t>(wider.classes.size() - 1);
  }
  exercise(model, wider);
  if (harness.subject.state.size == 0 && harness.subject.has_memory()) return;
  require_same(answers_of(model, wider), answers_of(reloaded(model, harness.registry), wider),
               "after loading");
}

void check_nonnegative(const Harness& harness) {
  std::optional<Model> model;
  try {
    model = harness.fit(harness.sample.training, {"aggregator.nonnegative=true"});
  } catch (const Error&) {
    return;  // an updater that cannot keep the constraint must refuse it
  }
  exercise(*model, harness.sample.query);
}

void check_reset_member(const Harness& harness) {
  Model model = harness.seasoned();
  for (const std::size_t member : {std::size_t{0}, model.members() - 1}) {
    reset_member(model, member);
    exercise(model, harness.sample.query);
  }
}

}  // namespace moot::conformance
