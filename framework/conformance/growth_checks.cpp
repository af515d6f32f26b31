// The abilities that let a team change while it runs.
#include <cmath>

#include "base/fail.hpp"
#include "conformance/answers.hpp"
#include "conformance/checks.hpp"
#include "model/model_format.hpp"

namespace moot::conformance {
namespace {

std::vector<double> degrees_of(const Instance& classifier, const LabelledRows& rows) {
  const RowsView view(rows.frame, rows.columns, {0, rows.labels.size()}, rows.classes);
  std::vector<double> degrees(rows.labels.size() * rows.classes);
  classifier.call(classifier.component().classifier.predict, &view.abi, degrees.data());
  for (std::size_t i = 0; i < degrees.size(); i += rows.classes)
    normalise({&degrees[i], rows.classes}, &classifier);
  return degrees;
}

}  // namespace

void check_reset_member(const Harness& harness) {
  Model model = harness.seasoned();
  for (const std::size_t member : {std::size_t{0}, model.members() - 1}) {
    for (Instance* instance : model.state().combiner.instances()) instance->reset_member(member);
    exercise(model, harness.sample.query);
  }
}

/// The classifier is fitted without the last feature, and then takes it.
void check_wider_inputs(const Harness& harness) {
  const Dataset& data = harness.sample.training;
  const Model model = harness.fit(data);
  const Team& team = *model.state().team;
  const std::vector<ColumnInfo>& features = team.columns_of(Team::features_frame);
  if (features.size() < 2) throw Skipped("it needs data with two features");
  const RowNumbers rows = first_rows(data.rows());
  TrainingSet set(team, data, rows, BoundRows(data, team.schema));
  set.apply_frame(*team.preparations[0].fitted);

  InstanceSetup wide = team.instance_setup();
  std::vector<moot_column_info> infos;
  std::vector<const moot_column_info*> pointers;
  infos.reserve(features.size());
  for (const ColumnInfo& feature : features) {
    wide.inputs.push_back(&feature);
    pointers.push_back(&infos.emplace_back(feature.abi()));
  }
  InstanceSetup narrow = wide;
  narrow.inputs.pop_back();
  const ColumnSelection fewer(first_rows(narrow.inputs.size()), features.size());
  const ColumnSelection all(first_rows(features.size()), features.size());

  const ComponentSpec& spec = team.spec().team[0].classifier;
  Instance classifier(spec, narrow, harness.seed);
  fit_classifier(classifier, set.labelled(Team::features_frame, fewer), set.weights_of(rows),
                 Random(harness.seed));
  classifier.call(harness.subject.inputs.widen, pointers.size(), pointers.data());
  const std::vector<double> widened =
      degrees_of(classifier, set.labelled(Team::features_frame, all));
  if (harness.subject.state.size == 0) return;

  std::string bytes;
  const moot_writer writer = Archive::appender(bytes);
  Archive{&writer, model_format}(classifier);
  Instance loaded(spec, wide, harness.seed);
  Archive{moot_bytes{bytes.data(), bytes.size()}, model_format}(loaded);
  require_same(widened, degrees_of(loaded, set.labelled(Team::features_frame, all)), "a degree",
               "after loading");
}

}  // namespace moot::conformance
