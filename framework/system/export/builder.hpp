// A graph while it is being written. Between its inputs and its outputs it has one spare row of
// missing cells, since many operators cannot take a tensor that is empty.
#pragma once

#include <memory>

#include "moot/graph.hpp"
#include "system/export/module/interface.hpp"

namespace moot {

class GraphBuilder {
 public:
  static constexpr const char* label_output = "label";
  static constexpr const char* probabilities_output = "probabilities";

  /// Throws if this build lacks the module.
  GraphBuilder();
  GraphBuilder(const GraphBuilder&) = delete;
  GraphBuilder& operator=(const GraphBuilder&) = delete;

  /// The rows x 1 input for a column, which is added when it is first asked for.
  graph::Tensor input(const std::string& column, std::uint32_t type,
                      const std::string& description);
  void output(const OnnxWriter::Port& port, graph::Tensor value);
  /// A column's own name, unless that is taken by a value of the graph.
  static std::string input_name(const std::string& column);

  [[nodiscard]] const moot_graph* abi() const { return &abi_; }
  [[nodiscard]] OnnxWriter& writer() const { return *writer_; }

 private:
  std::unique_ptr<OnnxWriter> writer_;
  moot_graph abi_;
  std::map<std::string, moot_tensor> inputs_;
};

}  // namespace moot
