// A fitted model has seen all its rows, so it looks better on them than on new ones, and seems to
// rely on whatever helped it to learn them by heart. A refit is the same system, fitted again
// without the rows of one fold. It stands in for the model wherever new rows are needed.
#pragma once

#include "data/splitting/weighted_rows.hpp"
#include "moot/host/model.hpp"
#include "system/decisions/held_out_answers.hpp"

namespace moot {

struct Refit {
  Model model;
  /// The numbers in the table of the rows that it was fitted on.
  RowNumbers training;
  /// The numbers of the rows that it has not seen, leaving out those without weight.
  RowNumbers test;
};

/// Gives one refit, or for a small table one for each fold. It gives none if the rows cannot be
/// divided.
std::vector<Refit> refits_of(const Model& model, const WeightedRows& rows);

/// Each refit answers its share of about `most` test rows. `degrees` and `weights` are null, or get
/// the members' outputs on the same rows.
HeldOutAnswers answers_of_refits(std::span<const Refit> refits, const Dataset& data,
                                 std::size_t most, std::vector<double>* degrees = nullptr,
                                 std::vector<double>* weights = nullptr);

/// The numbers of one refit's share of about `most` test rows.
RowNumbers some_test_rows(std::span<const Refit> refits, const Refit& refit, std::size_t most);

}  // namespace moot
