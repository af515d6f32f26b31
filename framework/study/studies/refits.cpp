#include "study/studies/refits.hpp"

#include "core/base/parallel.hpp"
#include "study/studies/importance.hpp"
#include "system/model/held_out.hpp"
#include "system/model/model_fit.hpp"
#include "system/model/model_parts.hpp"

namespace moot {
namespace {

/// Makes room at the end of `cells`, unless that is null, and returns where the room starts.
double* appended(std::vector<double>* cells, std::size_t count) {
  if (cells == nullptr) return nullptr;
  cells->resize(cells->size() + count);
  return cells->data() + cells->size() - count;
}

}  // namespace

std::vector<Refit> refits_of(const Model& model, const WeightedRows& rows) {
  const FitSettings settings{team_of(model).seed, model.classes(), FitSettings::Classes::complete};
  const Folds folds = scoring_folds(rows, settings.seed);
  const std::size_t count = folds.empty() || is_small_table(rows.size()) ? folds.size() : 1;
  const std::vector<double>& weights = rows.data->weights;
  std::vector<std::optional<Refit>> made(count);
  ProgressCounter progress("refits for the report", count, count);
  const CallScope quiet = without_warnings();
  parallel_for(count, [&](std::size_t i) {
    // Under a time order the last fold has the latest rows, so a lone refit takes that one.
    const Fold fold = folds.at(folds.size() - count + i);
    const WeightedRows training = rows.part(fold.training);
    RowNumbers test = picked(rows.numbers, fold.test);
    std::erase_if(test, [&](std::uint32_t row) { return !weights.empty() && weights[row] == 0; });
    if (test.size() > 1) {
      made[i] = Refit{fit_plain_model(model.system(), training, settings), training.numbers,
                      std::move(test)};
    }
    progress.step(1);
  });
  std::vector<Refit> refits;
  for (std::optional<Refit>& refit : made) {
    if (refit) refits.push_back(std::move(*refit));
  }
  return refits;
}

RowNumbers some_test_rows(std::span<const Refit> refits, const Refit& refit, std::size_t most) {
  const std::size_t share = std::max<std::size_t>(most / refits.size(), 2);
  return picked(refit.test, some_rows(refit.test.size(), share, team_of(refit.model).seed));
}

HeldOutAnswers answers_of_refits(std::span<const Refit> refits, const Dataset& data,
                                 std::size_t most, std::vector<double>* degrees,
                                 std::vector<double>* weights) {
  HeldOutAnswers answers;
  for (const Refit& refit : refits) {
    const Model& model = refit.model;
    const RowNumbers rows = some_test_rows(refits, refit, most);
    const std::size_t classes = answers.classes = model.classes().size();
    model.predict(BoundRows(data, model.schema(), rows).rows(),
                  {.probabilities = appended(&answers.probabilities, rows.size() * classes),
                   .weights = appended(weights, rows.size() * model.members()),
                   .degrees = appended(degrees, rows.size() * model.members() * classes)});
    for (const std::uint32_t row : rows) {
      answers.numbers.push_back(row);
      answers.labels.push_back(model.find_class(data.classes[data.labels[row]]));
    }
  }
  answers.weights = picked(data.weights, answers.numbers);
  return answers;
}

}  // namespace moot
