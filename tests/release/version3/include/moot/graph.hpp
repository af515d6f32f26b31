// Letting `moot export` cover a transform, a classifier or an aggregator. It then also has
//   graph::Tensor to_onnx(const graph::Source&) const;
// which computes, with the tensors of sdk/tensor.hpp, what apply(), predict() or combine() would
// fill. It throws if this instance has no graph.
#pragma once

#include "moot/sdk/block.hpp"
#include "moot/sdk/tensor.hpp"

namespace moot::graph {

/// What a component reads, for any number of rows. All numbers are doubles.
class Source {
 public:
  explicit Source(const moot_graph_input* input) : input_(input) {}

  [[nodiscard]] std::size_t classes() const { return input_->classes; }
  /// rows x inputs; for an aggregator, its features.
  [[nodiscard]] Tensor values() const {
    return tensor(input_->values, "reads features that cannot be exported");
  }
  /// rows x 1 strings, for a column of categories or text. A missing cell is the empty string.
  [[nodiscard]] Tensor text(std::size_t input) const {
    return tensor(input_->texts != nullptr ? input_->texts[input] : 0,
                  "reads the texts of a column that another transform has made");
  }
  /// The same numbers on every row.
  [[nodiscard]] MOOT_COLD Tensor on_each_row(const std::vector<double>& numbers) const {
    return where(values().column(0).is_nan(), numbers, numbers);
  }
  /// The degrees of a classifier that answers no row.
  [[nodiscard]] Tensor abstention() const { return on_each_row(std::vector<double>(classes())); }

  // These two are for aggregators.

  /// rows x members x classes. A member that does not answer has zeros.
  [[nodiscard]] Tensor degrees() const { return tensor(input_->degrees, "is no aggregator"); }
  /// One row on which every member that the model has answers. It gives the members' weights and
  /// their static confidences. Asking it for neighbours or for a dynamic confidence throws.
  [[nodiscard]] Block any_row() const { return Block(input_->any_row); }

  [[nodiscard]] const moot_graph_input& abi() const { return *input_; }

 private:
  [[nodiscard]] Tensor tensor(moot_tensor id, const char* problem) const {
    if (id == 0) throw std::runtime_error(problem);
    return {input_->graph, id};
  }

  const moot_graph_input* input_;
};

}  // namespace moot::graph
