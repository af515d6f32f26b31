// What became of each member in a fit, and how well it did out of fold.
#pragma once

#include "core/base/json.hpp"
#include "moot/host/model.hpp"

namespace moot {

/// Adds `team`, with each member's `name`, `state` and scores, and the system's `out_of_fold`.
void add_fit_record(const Model& model, Json& json);
/// Empty if there are no scores and no member is absent.
std::string fit_table(const Model& model);
/// Empty unless it has tuned a threshold.
std::string decision_text(const Model& model);

}  // namespace moot
