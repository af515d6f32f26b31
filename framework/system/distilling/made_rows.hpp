// Rows that could have been in a table, after MUNGE (Buciluă, Caruana and Niculescu-Mizil, 2006).
// Each is a real row that has taken some cells of a near one, so that columns which go together
// still do. Rows with cells from anywhere would spend a small model on what never occurs.
#pragma once

#include "moot/host/model.hpp"

namespace moot {

/// A table with a column for each of the model's inputs. All its labels are the first class.
Dataset table_of(const Model& model, const Rows& rows, const std::string& source);

/// Appends `count` made rows to a table that table_of() gave. The model's features say which
/// rows are near.
void add_made_rows(Dataset& table, const Model& model, std::size_t count, std::uint64_t seed);

}  // namespace moot
