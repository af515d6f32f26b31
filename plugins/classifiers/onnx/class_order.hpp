// The order in which a graph lists its classes. ONNX Runtime does not tell it, and hands out a map
// of probabilities with its keys sorted.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace moot::onnx {

/// Removes a number in the variable-length code of Protocol Buffers.
inline std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (int shift = 0; !bytes.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes[0]);
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

/// The values of the last attribute named classlabels_..., which ZipMap and the classifiers of
/// ONNX-ML have. Empty if there is none.
inline std::vector<std::string> listed_classes(std::string_view graph) {
  // The tags of AttributeProto's fields `ints`, one by one or packed, and `strings`.
  constexpr char one_int = 0x40;
  constexpr char packed_ints = 0x42;
  constexpr char one_string = 0x4a;
  const std::size_t name = graph.rfind("classlabels_");
  if (name == graph.npos || name == 0) return {};
  graph.remove_prefix(std::min(graph.size(), name + static_cast<unsigned char>(graph[name - 1])));
  const auto take_int = [](std::string_view& bytes) {
    return std::to_string(static_cast<std::int64_t>(take_varint(bytes)));
  };
  std::vector<std::string> labels;
  while (!graph.empty() &&
         (graph[0] == one_int || graph[0] == packed_ints || graph[0] == one_string)) {
    const char tag = graph[0];
    graph.remove_prefix(1);
    if (tag == one_int) {
      labels.push_back(take_int(graph));
      continue;
    }
    const std::size_t length = take_varint(graph);
    std::string_view bytes = graph.substr(0, length);
    graph.remove_prefix(bytes.size());
    if (tag == one_string) labels.emplace_back(bytes);
    while (tag == packed_ints && !bytes.empty()) labels.push_back(take_int(bytes));
  }
  return labels;
}

}  // namespace moot::onnx
