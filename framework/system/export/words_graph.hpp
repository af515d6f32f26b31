// Reading numbers that are written with words or signs, such as "5 months" and ">20", inside a
// graph. It knows the common forms, and fails on any other, so that no number is ever misread.
#pragma once

#include "moot/host/dataset.hpp"
#include "system/export/builder.hpp"

namespace moot {

/// From rows x 1 strings to numbers, for an input with ColumnForm::has_words.
graph::Tensor numbers_of_words(GraphBuilder& builder, graph::Tensor cells,
                               const Schema::Input& input);

}  // namespace moot
