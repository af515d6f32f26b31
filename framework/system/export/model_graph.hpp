// The middle of a graph, from the typed columns to the probabilities. The components give their own
// parts, and this joins them as Model::predict() does.
#pragma once

#include "moot/host/model.hpp"
#include "system/export/builder.hpp"

namespace moot {

/// rows x classes. Throws BadInput in the name of a component that has no graph.
graph::Tensor probabilities_graph(GraphBuilder& builder, const Model& model);

}  // namespace moot
