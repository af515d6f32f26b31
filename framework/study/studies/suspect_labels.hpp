// The rows whose labels look wrong to a model that has not seen them.
#pragma once

#include "core/base/json.hpp"
#include "data/rows.hpp"
#include "system/decisions/held_out_answers.hpp"

namespace moot {

/// Gives how many rows were `checked` and `found`, and the most suspect `rows`, each with its cells
/// of the named `columns`. The answers must know their rows' numbers in the table.
Json suspect_labels(const Dataset& data, const std::vector<std::string>& classes,
                    const HeldOutAnswers& answers, const std::vector<std::string>& columns);

}  // namespace moot
