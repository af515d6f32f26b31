// Taking strings apart inside a graph, which can only split them and ask whether they fit a
// pattern.
#pragma once

#include <map>

#include "moot/host/dataset.hpp"
#include "system/export/builder.hpp"

namespace moot {

/// What a table says of each string, or `otherwise`.
graph::Tensor looked_up(graph::Tensor strings, const std::map<std::string, std::int64_t>& table,
                        std::int64_t otherwise);

/// The strings without the spaces around them.
graph::Tensor trimmed(graph::Tensor strings);

/// True for the cells, such as "unknown", that are missing in a column of numbers or dates.
graph::Tensor is_gap_among_values(graph::Tensor cells, const Schema::Input& input);

/// The numbers between some marks in each of rows x 1 strings. One of the `words` counts as its
/// number, which must be above 0.
class StringParts {
 public:
  StringParts(graph::Tensor strings, const std::vector<std::string>& marks,
              const std::map<std::string, std::int64_t>& words);

  /// They count from 1. One that the string lacks is 0.
  template <class Place>
  graph::Tensor operator[](const Place& place) const {
    return where(places_.with("Equal", place), values_, 0.0).sums();
  }

 private:
  graph::Tensor values_;
  graph::Tensor places_;
};

/// Gives zeros, but makes the run fail with this message on a row that is not `readable`.
graph::Tensor zeros_or_failure(GraphBuilder& builder, graph::Tensor readable,
                               const std::string& message);

}  // namespace moot
