// A plugin's neighbourhood, with its answers checked.
#pragma once

#include "system/runtime/instance.hpp"

namespace moot {

/// Some consecutive rows of a block, as new ones come: with no labels and no numbers.
moot_block unlabelled_part(const moot_block& block, std::size_t first, std::size_t count);

class NeighbourFinder {
 public:
  NeighbourFinder(const InstanceSetup& setup, std::uint64_t seed)
      : spec_(setup.system->neighbourhood),
        instance_(spec_, setup, seed),
        table_(instance_.component().neighbourhood) {}

  [[nodiscard]] Instance& instance() { return instance_; }
  /// False if it gives rows coordinates, for the host to search among.
  [[nodiscard]] bool searches() const { return table_.search != nullptr; }
  /// Refuses a window that it could not move on.
  void require_window() const;
  /// Refuses a measure's metric if it searches for itself, and its parameter `metric` is another.
  void require_metric(std::uint32_t wanted) const;

  /// Fits it on the rows of the block from `first` on.
  void fit(const moot_block& validation, std::size_t first);
  [[nodiscard]] std::size_t coordinates() const;
  /// Returns rows x coordinates().
  [[nodiscard]] std::vector<double> place(const moot_block& block) const;
  /// As PointIndex::search(), among that many `points`.
  void search(const moot_block& block, std::size_t points, std::size_t k,
              const std::uint32_t* excluded, std::uint32_t* slots, double* distances) const;
  void put(const moot_block& row, std::size_t slot) { instance_.call(table_.put, &row, slot); }

 private:
  const ComponentSpec& spec_;
  Instance instance_;
  const moot_neighbour_finder& table_;
};

}  // namespace moot
