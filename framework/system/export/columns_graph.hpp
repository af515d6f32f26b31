// The start of a graph: its inputs, and the typed columns that TypedColumns would make of them.
#pragma once

#include "system/export/builder.hpp"
#include "system/features/encoder.hpp"

namespace moot {

/// True if the graph reads it from a string. That is its origin's, if it is derived.
inline bool is_read_from_string(const Schema::Input& input) {
  return input.type == ColumnType::text || input.is_date || input.form.has_words ||
         input.form.notation == Notation::rank;
}

FrameGraph columns_graph(GraphBuilder& builder, const Encoder& encoder);

}  // namespace moot
