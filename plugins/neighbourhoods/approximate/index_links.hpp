// Takes the links out of hnswlib's index, and puts them back, in a fraction of the time that
// linking the nodes anew would take. The library's own file is not used, since it loads that
// unchecked.
#pragma once

#include <cstdlib>
#include <cstring>

#include "neighbourhoods/approximate/links.hpp"
#include "neighbourhoods/approximate/space.hpp"

namespace moot::approximate {

using Hnsw = hnswlib::HierarchicalNSW<float>;

/// A list is a count, and then room for all the links of that layer.
inline std::uint32_t* list_of(const Hnsw& index, std::uint32_t node, int layer) {
  return index.get_linklist_at_level(node, layer);
}

inline Links links_of(const Hnsw& index) {
  Links links{index.enterpoint_node_};
  for (std::uint32_t node = 0; node < index.cur_element_count; ++node) {
    links.top_layers.push_back(index.element_levels_[node]);
    for (int layer = 0; layer <= links.top_layers.back(); ++layer) {
      const std::uint32_t* list = list_of(index, node, layer);
      links.lists.insert(links.lists.end(), list, list + 1 + list[0]);
    }
  }
  return links;
}

/// Fills an empty index that has room for the nodes. The links must be sound, and
/// `coordinates_of(node)` points to the coordinates of a node.
template <class Coordinates>
void restore(Hnsw& index, const Links& links, const Coordinates& coordinates_of) {
  const std::uint32_t* list = links.lists.data();
  for (std::uint32_t node = 0; node < links.top_layers.size(); ++node) {
    const int top = index.element_levels_[node] = links.top_layers[node];
    if (top > 0) {
      // The index frees this. A search looks one word past the end of a list.
      index.linkLists_[node] =
          static_cast<char*>(std::calloc(top * index.size_links_per_element_ + sizeof node, 1));
      if (index.linkLists_[node] == nullptr) throw std::bad_alloc();
    }
    index.cur_element_count = node + 1;
    std::memset(list_of(index, node, 0), 0, index.size_links_level0_);
    std::memcpy(index.getDataByInternalId(node), coordinates_of(node), index.data_size_);
    index.setExternalLabel(node, node);
    for (int layer = 0; layer <= top; ++layer, list += 1 + list[0])
      std::copy_n(list, 1 + list[0], list_of(index, node, layer));
  }
  index.enterpoint_node_ = links.entry;
  index.maxlevel_ = links.top_layers[links.entry];
}

}  // namespace moot::approximate
