// A few cells that stand for each column of the training data. A row's reasons are found by putting
// them in place of its own.
#pragma once

#include "moot/host/binding.hpp"
#include "moot/sdk/archive.hpp"

namespace moot {

struct TypicalCells {
  struct Cell {
    /// A missing cell has NaN and no text.
    double value = 0;
    std::string text;
    /// The shares of a column's typical cells sum to 1.
    double share = 0;

    void state(Archive& archive) { archive(value, text, share); }
  };

  TypicalCells() = default;
  /// Of numbers, the middle of each third, with missing cells sorted last. Of texts, the three
  /// commonest.
  TypicalCells(const Dataset& data, const Schema& schema);

  /// Empty if it was made from no rows.
  std::vector<std::vector<Cell>> of_input;

  void state(Archive& archive) { archive(of_input); }
};

}  // namespace moot
