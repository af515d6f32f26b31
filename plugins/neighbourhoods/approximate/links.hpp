// The links of the graph, in the form that a model saves. It is the same for every version of
// hnswlib, and is checked before hnswlib sees any of it.
#pragma once

#include <algorithm>
#include <vector>

#include "moot/sdk/archive.hpp"

namespace moot::approximate {

struct Links {
  /// Every search starts at this node, in its top layer.
  std::uint32_t entry = 0;
  /// Each node is in the layers from 0 to its number here.
  std::vector<std::uint8_t> top_layers;
  /// For each node and then each of its layers, this has a count and that many linked nodes.
  std::vector<std::uint32_t> lists;

  /// A node has up to `most` links in a layer, but twice as many in the lowest.
  static std::size_t room(std::size_t most, std::size_t layer) {
    return layer == 0 ? 2 * most : most;
  }

  /// True if there are that many nodes, every list fits its room, and every link leads to a node
  /// of its own layer. A search then reads nothing that is not there.
  [[nodiscard]] bool are_sound(std::size_t nodes, std::size_t most) const {
    if (top_layers.size() != nodes || entry >= nodes ||
        top_layers[entry] != std::ranges::max(top_layers))
      return false;
    std::span<const std::uint32_t> rest = lists;
    for (const std::size_t top : top_layers) {
      for (std::size_t layer = 0; layer <= top; ++layer) {
        if (rest.empty() || rest[0] >= rest.size() || rest[0] > room(most, layer)) return false;
        for (const std::uint32_t node : rest.subspan(1, rest[0])) {
          if (node >= nodes || top_layers[node] < layer) return false;
        }
        rest = rest.subspan(1 + rest[0]);
      }
    }
    return rest.empty();
  }

  void state(Archive& archive) { archive(entry, top_layers, lists); }
};

}  // namespace moot::approximate
