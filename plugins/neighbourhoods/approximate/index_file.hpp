// Takes the links out of hnswlib's index, and makes an index from links, in a fraction of the time
// that linking the nodes anew would take.
//
// The library's only way in and out is a file, which it loads almost unchecked. So that file is
// never kept: it is written in memory from checked links, just before the library loads it.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <memory>

#include "neighbourhoods/approximate/links.hpp"
#include "neighbourhoods/approximate/space.hpp"

namespace moot::approximate {

using Hnsw = hnswlib::HierarchicalNSW<float>;

/// After a header, the file has each node's lowest list, coordinates and label. Then it has each
/// node's higher lists, after their size in bytes. A list is a count, and all the room for links.
class IndexFile {
 public:
  /// The nodes have `width` coordinates, and `most` links as Links::room() counts them.
  IndexFile(std::size_t nodes, std::size_t width, std::size_t most)
      : nodes_(nodes), width_(width), most_(most), file_(memfd_create("hnsw", MFD_CLOEXEC)) {}
  IndexFile(const IndexFile&) = delete;
  IndexFile& operator=(const IndexFile&) = delete;
  ~IndexFile() {
    if (file_ >= 0) close(file_);
  }

  [[nodiscard]] Links links_of(Hnsw& index) const {
    index.saveIndex(path());
    std::ifstream in(path(), std::ios::binary);
    const auto read = [&](auto* items, std::size_t count) {
      in.read(reinterpret_cast<char*>(items), count * sizeof *items);
      require_success(in);
    };
    Header found{};
    read(&found, 1);
    require_layout(found.sizes == sizes());
    const std::size_t lowest_words = list_bytes(0) / sizeof(std::uint32_t);
    std::vector<std::uint32_t> lowest(nodes_ * lowest_words), higher(1 + most_);
    for (std::size_t node = 0; node < nodes_; ++node) {
      read(&lowest[node * lowest_words], lowest_words);
      in.ignore(found.sizes.node_bytes - list_bytes(0));
    }
    Links links{found.entry};
    const auto keep = [&](const std::uint32_t* list, std::size_t layer) {
      require_layout(list[0] <= Links::room(most_, layer));
      links.lists.insert(links.lists.end(), list, list + 1 + list[0]);
    };
    for (std::size_t node = 0; node < nodes_; ++node) {
      keep(&lowest[node * lowest_words], 0);
      std::uint32_t bytes = 0;
      read(&bytes, 1);
      links.top_layers.push_back(bytes / list_bytes(1));
      for (std::size_t layer = 1; layer <= links.top_layers.back(); ++layer) {
        read(higher.data(), higher.size());
        keep(higher.data(), layer);
      }
    }
    require_layout(links.are_sound(nodes_, most_));
    return links;
  }

  /// The links must be sound. `coordinates_of(node)` points to the coordinates of a node.
  template <class Coordinates>
  [[nodiscard]] std::unique_ptr<Hnsw> index_of(const Links& links, Space& space,
                                               const Coordinates& coordinates_of) const {
    std::ofstream out(path(), std::ios::binary);
    const auto write = [&](const auto* items, std::size_t count) {
      out.write(reinterpret_cast<const char*>(items), count * sizeof *items);
    };
    const Header header{sizes(), links.top_layers[links.entry], links.entry, most_, 2 * most_,
                        most_};
    write(&header, 1);
    std::vector<std::uint32_t> lowest, higher;
    const std::uint32_t* list = links.lists.data();
    const auto take_list = [&](std::vector<std::uint32_t>& words, std::size_t layer) {
      words.insert(words.end(), list, list + 1 + list[0]);
      words.resize(words.size() + Links::room(most_, layer) - list[0]);
      list += 1 + list[0];
    };
    for (hnswlib::labeltype node = 0; node < nodes_; ++node) {
      lowest.clear();
      take_list(lowest, 0);
      write(lowest.data(), lowest.size());
      write(coordinates_of(node), width_);
      write(&node, 1);
      higher.push_back(links.top_layers[node] * list_bytes(1));
      for (std::size_t layer = 1; layer <= links.top_layers[node]; ++layer)
        take_list(higher, layer);
    }
    write(higher.data(), higher.size());
    out.close();
    require_success(out);
    auto index = std::make_unique<Hnsw>(&space, path());
    // In hnswlib 0.6.2, that constructor leaves this count without a value.
    index->num_deleted_ = 0;
    return index;
  }

 private:
  struct Sizes {
    std::size_t lowest_list_at, capacity, nodes, node_bytes, label_at, coordinates_at;
    bool operator==(const Sizes&) const = default;
  };
  struct Header {
    Sizes sizes;
    std::int32_t top_layer;
    std::uint32_t entry;
    std::size_t higher_room, lowest_room, most;
    /// The last two fields matter only for adding nodes, which a loaded index never does.
    double layer_scale = 1;
    std::size_t build_breadth = 0;
  };

  [[nodiscard]] std::size_t list_bytes(std::size_t layer) const {
    return (1 + Links::room(most_, layer)) * sizeof(std::uint32_t);
  }
  [[nodiscard]] Sizes sizes() const {
    const std::size_t label_at = list_bytes(0) + width_ * sizeof(float);
    return {0, nodes_, nodes_, label_at + sizeof(hnswlib::labeltype), label_at, list_bytes(0)};
  }
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(file_); }

  static void require_success(const std::ios& stream) {
    if (!stream)
      throw std::runtime_error("cannot pass its graph through a file in memory, which needs /proc");
  }
  static void require_layout(bool holds) {
    if (!holds) throw std::runtime_error("was built with a hnswlib whose files it cannot read");
  }

  std::size_t nodes_;
  std::size_t width_;
  std::size_t most_;
  int file_;
};

}  // namespace moot::approximate
