// The awkward training sets that small folds, bags and streams produce.
#include <utility>

#include "conformance/answers.hpp"
#include "conformance/checks.hpp"
#include "model/model_state.hpp"

namespace moot::conformance {
namespace {

void fit_and_exercise(const Trial& trial, const Dataset& training, const Settings& changes = {}) {
  Model model = trial.fit(training, changes);
  exercise(model, trial.sample.query);
}

}  // namespace

void check_absent_class(const Trial& trial) {
  const Dataset& data = trial.sample.training;
  for (const std::size_t absent : {std::size_t{0}, data.classes.size() - 1}) {
    RowNumbers rows = first_rows(data.rows());
    std::erase_if(rows, [&](std::uint32_t r) { return std::cmp_equal(data.labels[r], absent); });
    if (!rows.empty()) fit_and_exercise(trial, subset(data, rows));
  }
}

void check_one_row(const Trial& trial) {
  fit_and_exercise(trial, subset(trial.sample.training, {0}));
}

/// A stream may start with no rows. Refusing that is allowed; invalid answers after it are not.
void check_no_rows(const Trial& trial) {
  if (trial.subject.classifier.fit &&
      !trial.fit(trial.sample.training).state().team->members.front().learns()) {
    throw Skipped("as set up, it does not learn online");
  }
  std::optional<Model> model;
  try {
    model = trial.fit(subset(trial.sample.training, {}));
  } catch (const Error& refusal) {
    throw Skipped("it declines: " + cause_of(refusal));
  }
  exercise(*model, trial.sample.query);
}

void check_constant_features(const Trial& trial) {
  Dataset constant = subset(trial.sample.training, RowNumbers(trial.sample.training.rows(), 0));
  constant.labels = trial.sample.training.labels;
  fit_and_exercise(trial, constant);

  Dataset partly = trial.sample.training;
  partly.columns.front() = constant.columns.front();
  fit_and_exercise(trial, partly);
}

/// A bag gives weights of 0 and more than 1, and boosting gives fractions.
void check_row_weights(const Trial& trial) {
  fit_and_exercise(trial, trial.sample.training, {"team.0.count=2", "team.0.rows=bootstrap"});
  fit_and_exercise(trial, trial.sample.training, {"team.0.count=3", "team.0.boost=true"});
}

/// Some rows get no answer at all. Out of bag, most validation pairs have none.
void check_abstentions(const Trial& trial) {
  fit_and_exercise(trial, trial.sample.training, {"team.0.classifier.abstains=true"});
  fit_and_exercise(trial, trial.sample.training,
                   {"team.0.rows=bootstrap", "validation=out_of_bag"});
}

}  // namespace moot::conformance
