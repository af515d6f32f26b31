#include "study/studies/column_effects.hpp"

#include <cmath>
#include <map>

#include "core/base/parallel.hpp"
#include "study/studies/segments.hpp"
#include "system/model/model_parts.hpp"
#include "system/predictions/row_copy.hpp"
#include "system/predictions/telling_words.hpp"

namespace moot {
namespace {

/// Pearson's chi-square of a column's segments against the labels, in standard deviations above
/// what chance gives.
double association_with_label(const Dataset& data, const std::string& column,
                              const RowNumbers& rows) {
  const Segments segments(column, {}, data, data, rows);
  std::map<std::pair<std::uint32_t, std::int32_t>, double> in_both;
  std::map<std::uint32_t, double> in_segment;
  std::map<std::int32_t, double> in_class;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    ++in_both[{segments.of_row[r], data.labels[rows[r]]}];
    ++in_segment[segments.of_row[r]];
    ++in_class[data.labels[rows[r]]];
  }
  double sum = 0;
  for (const auto& [cell, count] : in_both)
    sum += count * count / (in_segment[cell.first] * in_class[cell.second]);
  const double degrees = (in_segment.size() - 1) * (in_class.size() - 1);
  return degrees > 0 ? (rows.size() * (sum - 1) - degrees) / std::sqrt(2 * degrees) : -HUGE_VAL;
}

/// The test rows have no say in the choice, or a column that suits them by luck would be confirmed.
RowNumbers inputs_worth_trying(const Refit& refit, const Dataset& data) {
  constexpr std::size_t most_inputs = 60;
  constexpr std::size_t enough_rows = 5000;
  const std::vector<Schema::Input>& inputs = refit.model.schema().inputs;
  RowNumbers chosen = first_rows(inputs.size());
  if (inputs.size() <= most_inputs) return chosen;
  const RowNumbers rows = picked(refit.training, spread_rows(refit.training.size(), enough_rows));
  std::vector<double> associations(inputs.size(), HUGE_VAL);
  parallel_for(inputs.size(), [&](std::size_t i) {
    if (!has_words(refit.model, i))
      associations[i] = association_with_label(data, inputs[i].name, rows);
  });
  std::ranges::stable_sort(chosen, std::greater(),
                           [&](std::uint32_t i) { return associations[i]; });
  chosen.resize(most_inputs);
  return chosen;
}

/// Some rows' cells of a number column, at evenly spaced quantiles that leave out the extremes.
std::vector<RowCopy::Cell> spread_of_numbers(std::vector<RowCopy::Cell> cells) {
  constexpr std::size_t count = 12;
  std::erase_if(cells, [](const RowCopy::Cell& cell) { return !std::isfinite(cell.value); });
  std::ranges::sort(cells, {}, &RowCopy::Cell::value);
  std::vector<RowCopy::Cell> distinct;
  std::ranges::unique_copy(cells, std::back_inserter(distinct), {}, &RowCopy::Cell::value);
  if (distinct.size() <= count) return distinct;
  const auto quantiles_of = [](const std::vector<RowCopy::Cell>& sorted) {
    std::vector<RowCopy::Cell> chosen;
    for (std::size_t i = 0; i < count; ++i) {
      const RowCopy::Cell& cell = sorted[(2 * i + 1) * sorted.size() / (2 * count)];
      if (chosen.empty() || cell.value != chosen.back().value) chosen.push_back(cell);
    }
    return chosen;
  };
  std::vector<RowCopy::Cell> chosen = quantiles_of(cells);
  if (chosen.size() >= count / 2) return chosen;
  // Most rows share one number, as with amounts that are usually 0, so the others get more room.
  std::ranges::copy(quantiles_of(distinct), std::back_inserter(chosen));
  std::ranges::sort(chosen, {}, &RowCopy::Cell::value);
  chosen.erase(std::ranges::unique(chosen, {}, &RowCopy::Cell::value).begin(), chosen.end());
  return chosen;
}

std::vector<RowCopy::Cell> commonest_texts(const std::vector<RowCopy::Cell>& cells) {
  constexpr std::size_t most = 8;
  std::map<std::string_view, std::size_t> counts;
  std::vector<RowCopy::Cell> distinct;
  for (const RowCopy::Cell& cell : cells) {
    if (cell.text != nullptr && ++counts[cell.text] == 1) distinct.push_back(cell);
  }
  std::ranges::stable_sort(distinct, std::greater(),
                           [&](const RowCopy::Cell& cell) { return counts[cell.text]; });
  distinct.resize(std::min(distinct.size(), most));
  return distinct;
}

}  // namespace

std::vector<ColumnImportance> held_out_importances(std::span<const Refit> refits,
                                                   const Dataset& data) {
  constexpr std::size_t most_rows = 5000;
  // The number of predictions grows with the table, as the time of the fit does.
  const std::size_t predictions = std::clamp<std::size_t>(8 * data.rows(), 30'000, 300'000);
  std::vector<ColumnImportance> of_folds;
  for (const Refit& refit : refits) {
    const Model& model = refit.model;
    const RowNumbers inputs = inputs_worth_trying(refit, data);
    const RowNumbers rows =
        some_test_rows(refits, refit, std::min(most_rows, predictions / inputs.size()));
    const Importances found = permute_columns(model, BoundRows(data, model.schema(), rows).rows(),
                                              Scorer(model, data, rows, "", ""), Metric::log_loss,
                                              1, team_of(model).seed, refits.size() == 1, inputs);
    std::ranges::copy(found.columns, std::back_inserter(of_folds));
  }
  std::vector<ColumnImportance> columns = pooled_over_folds(of_folds);
  std::ranges::stable_sort(columns, std::greater(), &ColumnImportance::importance);
  return columns;
}

Json partial_dependence(std::span<const Refit> refits, const Dataset& data, std::size_t input) {
  constexpr std::size_t averaged_rows = 200;
  constexpr std::size_t rows_for_values = 2000;
  const Model& first = refits[0].model;
  const Schema& schema = first.schema();
  if (has_words(first, input)) return {};
  const BoundRows sample(data, schema, some_rows(data.rows(), rows_for_values, 0));
  std::vector<RowCopy::Cell> cells(sample.rows().count);
  for (std::size_t r = 0; r < cells.size(); ++r)
    cells[r] = RowCopy(schema).cell_of(sample.rows(), r, input);
  const bool is_text = schema.inputs[input].type == ColumnType::text;
  const std::vector<RowCopy::Cell> values =
      is_text ? commonest_texts(cells) : spread_of_numbers(std::move(cells));
  if (values.size() < 2) return {};

  const std::size_t classes = first.classes().size();
  std::vector means(values.size(), std::vector<double>(classes));
  double total = 0;
  for (const Refit& refit : refits) {
    const RowNumbers rows = some_test_rows(refits, refit, averaged_rows);
    const BoundRows bound(data, schema, rows);
    std::vector<double> weights = test_weights(data, rows);
    weights.resize(rows.size(), 1);
    total += std::accumulate(weights.begin(), weights.end(), 0.0);
    parallel_for(values.size(), [&](std::size_t v) {
      RowCopy changed(schema);
      for (std::size_t r = 0; r < rows.size(); ++r) changed.add(bound.rows(), r, input, values[v]);
      const std::vector<double> answers = refit.model.predict(changed.rows());
      for (std::size_t i = 0; i < answers.size(); ++i)
        means[v][i % classes] += weights[i / classes] * answers[i];
    });
  }
  Json json = {{"column", schema.inputs[input].name},
               {"type", is_text                        ? "text"
                        : schema.inputs[input].is_date ? "date"
                                                       : "number"}};
  for (std::size_t v = 0; v < values.size(); ++v) {
    for (double& mean : means[v]) mean /= total;
    json["values"].push_back(is_text ? Json(values[v].text) : Json(values[v].value));
  }
  json["probabilities"] = means;
  return json;
}

}  // namespace moot
