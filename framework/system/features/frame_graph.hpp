// The columns of a frame, as they are in an ONNX graph.
#pragma once

#include "data/rows.hpp"
#include "moot/sdk/tensor.hpp"
#include "system/runtime/instance.hpp"

namespace moot {

struct FrameGraph {
  const moot_graph* graph = nullptr;
  /// rows x columns.
  graph::Tensor values;
  /// For each column, its strings as in moot_graph_input, or 0.
  std::vector<moot_tensor> texts;

  [[nodiscard]] FrameGraph part(std::span<const std::uint32_t> columns) const {
    return {graph, values.columns({columns.begin(), columns.end()}), picked(texts, columns)};
  }
  /// What a transform or a classifier makes of these columns.
  [[nodiscard]] graph::Tensor through(const Instance& instance, std::size_t classes) const {
    return instance.to_onnx({sizeof(moot_graph_input), graph, classes, values.id(), texts.data()});
  }
};

}  // namespace moot
