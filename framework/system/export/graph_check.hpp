// Checks an exported graph against its model. The `onnx` classifier runs it, on rows that are drawn
// from the columns' profiles, with gaps and unseen categories among them.
#pragma once

#include <optional>

#include "moot/host/model.hpp"

namespace moot {

/// The largest difference of a probability; empty if ONNX Runtime is not at hand. Throws if it is
/// more than rounding explains.
std::optional<double> check_graph(const Model& model, const std::string& name,
                                  const std::string& bytes, const Registry& registry);

}  // namespace moot
