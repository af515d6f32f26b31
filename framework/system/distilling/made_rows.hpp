// Rows that could have been in a table, after MUNGE (Buciluă, Caruana and Niculescu-Mizil, 2006).
// Each is a real row that has taken some cells of a near one, so that columns which go together
// still do. A few cells come from any row, so that a student also sees each column move alone.
#pragma once

#include "moot/host/model.hpp"

namespace moot {

/// The data's columns as the model reads them. All its labels are the model's first class.
Dataset as_inputs_of(const Model& model, const Dataset& data);

/// Appends `count` made rows to a table that as_inputs_of() gave. The model's features say which
/// rows are near.
void add_made_rows(Dataset& table, const Model& model, std::size_t count, std::uint64_t seed);

}  // namespace moot
