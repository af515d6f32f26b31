#include "study/studies/importance.hpp"

#include <cmath>
#include <map>

#include "core/base/parallel.hpp"
#include "core/statistics/jackknife.hpp"
#include "moot/sdk/random.hpp"
#include "system/predictions/row_copy.hpp"

namespace moot {

RowNumbers some_rows(std::size_t count, std::size_t most, std::uint64_t seed) {
  RowNumbers rows = first_rows(count);
  if (count <= most) return rows;
  Random(seed).shuffle(rows);
  rows.resize(most);
  std::ranges::sort(rows);
  return rows;
}

Importances permute_columns(const Model& model, const Rows& rows, const Scorer& scorer,
                            Metric metric, std::size_t repeats, std::uint64_t seed,
                            bool reports_progress, RowNumbers inputs) {
  const auto score_of = [&](const Rows& asked) {
    return Jackknife(scorer.judge(model.predict(asked)), metric, scorer.positive());
  };
  const auto worsening = [&](double score, double before) {
    return info_of(metric).as_loss(score - before) + 0.0;
  };
  const Jackknife whole = score_of(rows);
  if (inputs.empty()) inputs = first_rows(model.schema().inputs.size());
  const std::size_t width = inputs.size();
  Importances found{whole.score(), std::vector<ColumnImportance>(width)};
  std::optional<ProgressCounter> progress;
  if (reports_progress) progress.emplace("columns", width, width);
  parallel_for(width, [&](std::size_t place) {
    const std::size_t column = inputs[place];
    std::vector<double> changes;
    std::vector<double> replicates(whole.replicates().size());
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      RowNumbers donors = first_rows(rows.count);
      Random(seed, column, repeat).shuffle(donors);
      RowCopy shuffled(model.schema());
      for (std::size_t r = 0; r < rows.count; ++r)
        shuffled.add(rows, r, column, shuffled.cell_of(rows, donors[r], column));
      const Jackknife after = score_of(shuffled.rows());
      changes.push_back(worsening(after.score(), whole.score()));
      for (std::size_t g = 0; g < replicates.size(); ++g)
        replicates[g] += worsening(after.replicates()[g], whole.replicates()[g]) / repeats;
    }
    found.columns[place] = {model.schema().inputs[column].name, mean_value(changes),
                            repeats > 1 ? standard_deviation(changes) : 0,
                            jackknife_reach(replicates)};
    if (progress) progress->step(1);
  });
  return found;
}

std::vector<ColumnImportance> pooled_over_folds(std::span<const ColumnImportance> of_folds) {
  std::map<std::string, std::vector<ColumnImportance>> of_column;
  for (const ColumnImportance& column : of_folds) of_column[column.column].push_back(column);
  std::vector<ColumnImportance> columns;
  for (const auto& [name, folds] : of_column) {
    std::vector<double> values;
    double squares = 0;
    for (const ColumnImportance& fold : folds) {
      values.push_back(fold.importance);
      squares += fold.reach * fold.reach;
    }
    columns.push_back(
        {name, mean_value(values), standard_deviation(values), std::sqrt(squares) / folds.size()});
  }
  return columns;
}

}  // namespace moot
