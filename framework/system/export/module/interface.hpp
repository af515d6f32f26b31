// What the library asks of the module that writes ONNX files. It is a module so that no other
// command waits for Protocol Buffers to load, and so that this copy of them stays out of sight of
// those that ONNX Runtime and Arrow bring.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "moot/abi/graph.h"

namespace moot {

class OnnxWriter {
 public:
  /// An input or an output. Its first axis has the rows, and `shape` has the others.
  struct Port {
    std::string name;
    std::uint32_t type;
    std::vector<std::int64_t> shape;
    std::string description;
  };

  /// The names of the graph's inner values start so, and those of its ports must not.
  static constexpr std::string_view inner_prefix = "moot/";

  virtual ~OnnxWriter() = default;

  virtual moot_tensor input(const Port& port) = 0;
  virtual void output(const Port& port, moot_tensor value) = 0;
  /// These two are as in moot_graph, but throw.
  virtual moot_tensor constant(const moot_array& value) = 0;
  virtual void apply(const moot_operator& node, moot_tensor* outputs) = 0;
  /// Runtimes show a node's name when it fails.
  virtual void name_last_node(const std::string& name) = 0;

  /// The bytes of the file, without the nodes that no output needs.
  virtual std::string finish(const std::string& name, const std::string& version,
                             const std::map<std::string, std::string>& metadata) = 0;
};

}  // namespace moot

/// The caller owns the result.
extern "C" [[gnu::visibility("default")]] moot::OnnxWriter* moot_new_onnx_writer();
