// Judging fitted models on labelled rows. Each function gives the JSON that the program's --json
// writes, which report.hpp turns into tables and pages.
#pragma once

#include "moot/host/compare.hpp"
#include "moot/host/model.hpp"

namespace moot {

/// A model, borrowed, with the rows as it reads them.
struct ModelOnRows {
  std::string name;
  const Model* model = nullptr;
  Rows rows;
};

/// Scores models as a comparison on one test set does. Of `truth`, only the labels, weights and
/// positive class count.
std::string evaluate(std::span<const ModelOnRows> models, const Dataset& truth,
                     const Judging& judging = {});

struct ImportanceOptions {
  /// These two are as in Judging, but the default without a loss matrix is "log_loss".
  std::string metric;
  std::string loss;
  std::size_t repeats = 5;
  /// Of more rows, this many are drawn at random.
  std::size_t rows = 10'000;
  std::uint64_t seed = 0;
};

/// How much worse the metric gets when the cells of one column are shuffled among the rows.
std::string permutation_importance(const ModelOnRows& model, const Dataset& truth,
                                   const ImportanceOptions& options = {});

struct ModelReportOptions {
  /// The table that the model was fitted on. Without it, the report has only what the model holds.
  const Dataset* training = nullptr;
  /// False leaves out all that is about single columns. That is for a table in which some columns
  /// are answers that were made from the others, and would not follow a changed cell.
  bool has_plain_columns = true;
};

/// What `moot fit --report` shows, as JSON for render_report(). It fits the system once more,
/// without a fifth of the rows, or for a small table once for each fifth. A model that comes
/// straight from a fit with FitOptions::score adds its own out-of-fold answers.
std::string model_report(const Model& model, const ModelReportOptions& options = {});

}  // namespace moot
