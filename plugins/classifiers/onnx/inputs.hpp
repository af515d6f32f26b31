// Which columns each input of a graph takes, and their conversion to tensors.
#pragma once

#include "classifiers/onnx/runtime.hpp"
#include "moot/classifier.hpp"

namespace moot::onnx {

class GraphInputs {
 public:
  /// If every input is named after a column it takes that one; else they take the columns in order.
  GraphInputs(const Ort::Session& session, const Setup& setup);

  [[nodiscard]] std::vector<const char*> names() const;
  /// True for a graph exported with a batch size of 1.
  [[nodiscard]] bool one_row_at_a_time() const { return one_row_; }
  [[nodiscard]] std::vector<Ort::Value> tensors(const Input& rows, std::size_t first,
                                                std::size_t count) const;

 private:
  struct Feed {
    std::string name;
    ONNXTensorElementDataType type;
    /// The shape of one row; a dimension that the graph leaves open is -1 until columns are given.
    std::vector<std::int64_t> shape;
    std::vector<std::size_t> columns;
  };

  bool match_by_name();
  void match_in_order();
  template <class Number>
  void fill(const Feed& feed, const Input& rows, std::size_t first, std::size_t count,
            Ort::Value& tensor) const;

  std::vector<std::string> column_names_;
  std::vector<Feed> feeds_;
  bool one_row_ = false;
};

}  // namespace moot::onnx
