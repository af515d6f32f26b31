// A hierarchical navigable small world (Malkov and Yashunin, 2020), built and searched by hnswlib.
// Each node is linked to some near ones. A search follows the links towards the query, first
// through layers that hold few nodes and last through the layer of all, so it meets only a few of
// them.
#pragma once

#include <bit>
#include <memory>

#include "moot/sdk/random.hpp"
#include "neighbourhoods/approximate/index_links.hpp"

namespace moot::approximate {

/// The paper calls these M, efConstruction and ef.
struct Effort {
  std::size_t links;
  std::size_t build_breadth;
  std::size_t breadth;
};

/// Call build() or load() before anything else.
class Graph {
 public:
  Graph(const Points& points, Effort effort) : space_(points), effort_(effort) {}
  /// The index holds the address of the space, so a graph cannot move.
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() = default;

  /// Returns false if the host asked it to stop. One thread adds all nodes, because the links
  /// depend on the order of adding.
  [[nodiscard]] bool build(const Points& points, std::uint64_t seed, Host host) {
    gather_copies(points);
    index_ = std::make_unique<Hnsw>(&space_, nodes(), effort_.links, effort_.build_breadth, seed);
    index_->setEf(effort_.breadth);
    std::vector<float> buffer(space_.width());
    for (std::size_t node = 0; node < nodes(); ++node) {
      if (node % 64 == 0 && host.should_stop()) return false;
      index_->addPoint(coordinates_of(points, node, buffer), node);
    }
    return true;
  }

  /// Lists k slots near the query, or fewer if the links lead to no more.
  void propose(std::span<const double> query, std::size_t k,
               std::vector<std::uint32_t>& slots) const {
    const Scratch<float> coordinates(space_.width());
    space_.shorten(query, coordinates.data());
    for (const auto& [distance, node] : index_->searchKnnCloserFirst(coordinates.data(), k)) {
      for (std::size_t i = starts_[node]; i < starts_[node + 1] && slots.size() < k; ++i)
        slots.push_back(slots_[i]);
    }
  }

  void save(Archive& archive) {
    Links links = links_of(*index_);
    archive(slots_, starts_, links);
  }

  void load(Archive& archive, const Points& points) {
    Links links;
    archive(slots_, starts_, links);
    archive.require(slots_.size() == points.size() && std::ranges::max(slots_) < points.size());
    archive.require(starts_.size() > 1 && starts_[0] == 0 && starts_.back() == slots_.size() &&
                    std::ranges::adjacent_find(starts_, std::greater_equal()) == starts_.end());
    archive.require(links.are_sound(nodes(), effort_.links));
    std::vector<float> buffer(space_.width());
    index_ = std::make_unique<Hnsw>(&space_, nodes(), effort_.links);
    restore(*index_, links, [&](std::size_t node) { return coordinates_of(points, node, buffer); });
    index_->setEf(effort_.breadth);
  }

 private:
  [[nodiscard]] std::size_t nodes() const { return starts_.size() - 1; }

  const float* coordinates_of(const Points& points, std::size_t node,
                              std::vector<float>& buffer) const {
    space_.shorten(points.all().row(slots_[starts_[node]]), buffer.data());
    return buffer.data();
  }

  /// Copies of a point share one node, since they would otherwise use up their links on each other
  /// and trap a search. Sorting by a hash brings copies together, and also shuffles rows that came
  /// sorted.
  void gather_copies(const Points& points) {
    std::vector<float> coordinates(space_.width());
    std::vector<std::pair<std::uint64_t, std::uint32_t>> hashed;
    for (std::uint32_t slot = 0; slot < points.size(); ++slot) {
      space_.shorten(points.all().row(slot), coordinates.data());
      std::uint64_t hash = 0;
      for (const float x : coordinates)
        hash = Random(hash + (x == 0 ? 0 : std::bit_cast<std::uint32_t>(x))).next();
      hashed.emplace_back(hash, slot);
    }
    std::ranges::sort(hashed);
    for (std::size_t i = 0; i < hashed.size(); ++i) {
      if (i == 0 || hashed[i].first != hashed[i - 1].first) starts_.push_back(i);
      slots_.push_back(hashed[i].second);
    }
    starts_.push_back(slots_.size());
  }

  Space space_;
  Effort effort_;
  /// Node n stands for the slots from slots_[starts_[n]] to just before slots_[starts_[n + 1]].
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> starts_;
  std::unique_ptr<Hnsw> index_;
};

}  // namespace moot::approximate
