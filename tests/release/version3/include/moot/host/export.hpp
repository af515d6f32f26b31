// A model as one ONNX graph of standard operators, from its raw columns to its decision.
#pragma once

#include <optional>

#include "moot/host/model.hpp"

namespace moot {

struct ExportedGraph {
  /// The bytes of an .onnx file.
  std::string bytes;
  /// The most by which ONNX Runtime's probabilities differed from the model's, on rows that were
  /// made for the check. Empty if the registry has no `onnx` classifier that can run the graph.
  std::optional<double> difference;
};

/// Throws if a component has no graph, or if the check fails. `name` is the model's in messages.
ExportedGraph export_onnx(const Model& model, const std::string& name, const Registry& registry);

}  // namespace moot
