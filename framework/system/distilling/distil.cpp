#include "moot/host/distil.hpp"

#include "core/base/fail.hpp"
#include "core/base/json.hpp"
#include "core/base/text.hpp"
#include "system/distilling/made_rows.hpp"
#include "system/model/model_fit.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

/// The system that is asked for, with the teacher's constraints. Made rows are so many that a tenth
/// of them can be spared, so it needs no folds.
System as_student(const System& asked, const Model& teacher, const Registry& registry) {
  Json description = Json::parse(asked.json());
  for (const char* key : {"decision", "tune", "metric"}) {
    if (!description.contains(key)) continue;
    fail(
        "{}: {}: needs labelled rows that are new to the model, and a distilled one has none; it "
        "decides as its teacher does",
        asked.source(), key);
  }
  if (description["validation"].contains("folds")) description["validation"] = {{"holdout", 0.1}};
  for (const auto& [column, sign] : teacher.system().spec().monotone) {
    if (!description["monotone"].contains(column)) description["monotone"][column] = sign;
  }
  return restore_system(
      {dump_json(description), asked.spec().default_transforms, asked.spec().files}, registry,
      asked.source());
}

std::size_t rows_to_make(const Dataset& real) {
  constexpr std::size_t for_each_row = 30;
  constexpr std::size_t most_rows = 100'000;
  constexpr std::size_t most_cells = 20'000'000;
  return std::min({for_each_row * real.rows(), most_rows, most_cells / real.columns.size()});
}

/// Repeats each row for every class, with that class's probability as its weight. The log loss on
/// those is the cross-entropy to the probabilities, so any classifier that takes weights can learn
/// them. An unlikely class is kept only by chance, and then weighs as much more.
Dataset with_soft_labels(const Dataset& table, const std::vector<double>& probabilities,
                         Random random) {
  constexpr double least_weight = 0.05;
  const std::size_t classes = table.classes.size();
  Dataset soft = table;
  soft.labels.clear();
  RowNumbers rows;
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    const double weight = std::max(probabilities[i], std::min(least_weight, 1.0 / classes));
    if (random.uniform() * weight >= probabilities[i]) continue;
    rows.push_back(i / classes);
    soft.labels.push_back(static_cast<std::int32_t>(i % classes));
    soft.weights.push_back(weight);
  }
  for (Column& column : soft.columns) column.values = picked(column.values, rows);
  soft.groups.assign(rows.begin(), rows.end());
  return soft;
}

void warn_of_losses(const Model& teacher, const System& student) {
  if (teacher.decision().gives_sets())
    warn("the distilled model gives no prediction sets, since no labelled row is new to it");
  if (std::ranges::any_of(student.spec().team, &TeamEntry::takes_sparse)) return;
  for (const ColumnInfo& column : team_of(teacher).encoder.columns.all()) {
    if (!column.becomes_sparse()) continue;
    warn(fmt::format(
        "{} reads only a summary of the column {}, so compare the two models on test rows",
        student.source(), shown(column.name)));
  }
}

}  // namespace

Model distil(const Model& teacher, const Rows& rows, const System& asked, const Registry& registry,
             const DistilOptions& options) {
  const System system = as_student(asked, teacher, registry);
  if (rows.count == 0) fail("{}: has no rows", options.source);
  const Dataset real = table_of(teacher, rows, options.source);
  warn_of_losses(teacher, system);
  Dataset table = real;
  add_made_rows(table, teacher, options.rows > 0 ? options.rows : rows_to_make(real), options.seed);
  table = with_soft_labels(table, teacher.predict(table), Random(options.seed, 1));
  table.positive = teacher.system().spec().monotone.empty()
                       ? positive_of(teacher)
                       : teacher.classes()[team_of(teacher).encoder.monotone_class];
  Model student = fit_whole_model(system, WeightedRows::of(table, {table.groups}),
                                  {options.seed, teacher.classes(), FitSettings::Classes::complete},
                                  {.limit = {system.time_limit(), nullptr, true}});
  inherit_from(teacher, real, student);
  return student;
}

}  // namespace moot
