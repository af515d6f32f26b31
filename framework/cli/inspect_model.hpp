// What a model holds, for `moot inspect` and `moot fit`.
#pragma once

#include "base/json.hpp"
#include "moot/host/model.hpp"

namespace moot::cli {

Json model_json(const Model& model);
std::string model_text(const Model& model);

}  // namespace moot::cli
