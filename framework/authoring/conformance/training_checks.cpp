// The awkward training sets that small folds, bags and streams produce.
#include <utility>

#include "authoring/conformance/answers.hpp"
#include "authoring/conformance/checks.hpp"

namespace moot::conformance {
namespace {

void fit_and_exercise(const Harness& harness, const Dataset& training,
                      const Settings& changes = {}) {
  Model model = harness.fit(training, changes);
  exercise(model, harness.sample.query);
}

}  // namespace

void check_absent_class(const Harness& harness) {
  const Dataset& data = harness.sample.training;
  for (const std::size_t absent : {std::size_t{0}, data.classes.size() - 1}) {
    RowNumbers rows = first_rows(data.rows());
    std::erase_if(rows, [&](std::uint32_t r) { return std::cmp_equal(data.labels[r], absent); });
    if (!rows.empty()) fit_and_exercise(harness, subset(data, rows));
  }
}

void check_one_row(const Harness& harness) {
  fit_and_exercise(harness, subset(harness.sample.training, {0}));
}

/// A stream may start with no rows. Refusing that is allowed; invalid answers after it are not.
void check_no_rows(const Harness& harness) {
  if (harness.subject.classifier.fit && !harness.fit(harness.sample.training).learns()) {
    throw Skipped("as set up, it does not learn online");
  }
  std::optional<Model> model;
  try {
    model = harness.fit(subset(harness.sample.training, {}));
  } catch (const Error& refusal) {
    throw Skipped("it declines: " + cause_of(refusal));
  }
  exercise(*model, harness.sample.query);
}

void check_constant_features(const Harness& harness) {
  Dataset constant = subset(harness.sample.training, RowNumbers(harness.sample.training.rows(), 0));
  constant.labels = harness.sample.training.labels;
  fit_and_exercise(harness, constant);

  Dataset partly = harness.sample.training;
  partly.columns.front() = constant.columns.front();
  fit_and_exercise(harness, partly);
}

/// A bag gives weights of 0 and more than 1, and boosting gives fractions.
void check_row_weights(const Harness& harness) {
  fit_and_exercise(harness, harness.sample.training, {"team.0.count=2", "team.0.rows=bootstrap"});
  fit_and_exercise(harness, harness.sample.training, {"team.0.count=3", "team.0.boost=true"});
}

/// Some rows get no answer at all. Out of bag, most validation pairs have none.
void check_abstentions(const Harness& harness) {
  fit_and_exercise(harness, harness.sample.training, {"team.0.classifier.abstains=true"});
  fit_and_exercise(harness, harness.sample.training,
                   {"team.0.rows=bootstrap", "validation=out_of_bag"});
}

}  // namespace moot::conformance
