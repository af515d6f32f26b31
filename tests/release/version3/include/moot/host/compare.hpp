// Comparing systems on the same folds.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "moot/host/dataset.hpp"
#include "moot/host/system.hpp"

namespace moot {

/// What a comparison ranks and tests by, and what it records besides.
struct Judging {
  /// A key such as "auc". Empty stands for "error", or with a loss matrix for "cost".
  std::string metric;
  /// A file for read_loss_matrix(). Costs are by it, and so are the answers of systems that have no
  /// loss matrix or threshold of their own.
  std::string loss;
  /// The name of the system that the others are tested against; empty tests every pair.
  std::string control;
  /// Scores this close are practically equivalent, to the Bayesian signed-rank test.
  double rope = 0.01;
  /// Keeps every answer, for write_predictions().
  bool predictions = false;
  /// Finds how much each column matters, for the report; of up to 200 columns.
  bool importances = false;
  /// Scores each value or range of these columns of the test rows apart.
  std::vector<std::string> by{};
  /// Finds where systems differ, as it always does for two, and which member is trusted where.
  bool explains = false;
  /// Columns with a cell for each row of the tested table, which `by` may name besides its own.
  std::vector<Column> further_columns{};
};

/// How data is split into training and test rows. By default folds are stratified, and keep the
/// rows of a group together if the data has groups. Dataset::splits take their place.
struct Protocol {
  std::size_t folds = 10;
  std::size_t repeats = 1;
  std::uint64_t seed = 0;
  /// Cuts the rows into folds + 1 runs, and tests each run after training on all before it.
  bool time_ordered = false;
  /// If this is set there are no folds: systems train on all the data and are tested on these rows.
  const Dataset* test = nullptr;
  /// If this is above 0 there are no folds: each repeat tests on this share of the rows, drawn
  /// anew.
  double holdout = 0;
  Judging judging{};
};

/// One system on one data set. Rates are fractions, and means over the folds.
struct Result {
  std::string data;
  std::string system;
  double error = 0;
  /// Probabilities are floored at 1e-6 for the log loss.
  double log_loss = 0;
  std::vector<double> fold_errors;
  /// Summed over the folds. A shared team's time counts for each system that uses it.
  double fit_seconds = 0;
  double predict_seconds = 0;

  // The error of always answering the commonest training class.
  /// Of always answering the commonest training class.
  double majority_error = 0;
  /// Of the member that did best on the test rows, which is hindsight.
  double best_member_error = 0;
  /// The share of rows that no member got right.
  double oracle_error = 0;

  // The mean recall of the classes that occur, over the test rows of all folds together.
  /// The mean recall of the classes that occur.
  double balanced_accuracy = 0;
  double macro_f1 = 0;
  /// Squared error summed over the classes, and halved if there are two.
  double brier = 0;
  /// The mean gap between the top probability and the accuracy, in ten bins.
  double calibration_error = 0;

  /// Every metric by its key; NaN where it is undefined.
  std::map<std::string, double> metrics{};
};

/// One result per system. Systems with the same team share its training in each fold.
std::vector<Result> compare(std::span<const System> systems, const Dataset& data,
                            const Protocol& protocol = {});

}  // namespace moot
