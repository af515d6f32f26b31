// The memory behind sparse cells. A frame holds only their addresses, in place of numbers, so that
// rows and columns are picked and copied in one way whatever their type.
#pragma once

#include <bit>
#include <list>
#include <mutex>
#include <vector>

#include "moot/sdk/sparse.hpp"

namespace moot {

class SparseStore {
 public:
  SparseStore() = default;
  /// The cells of a copy would still point into the original.
  SparseStore(const SparseStore&) = delete;
  SparseStore& operator=(const SparseStore&) = delete;
  SparseStore(SparseStore&&) = default;
  SparseStore& operator=(SparseStore&&) = default;

  /// Copies the features, and returns the cell that stands for them.
  double add(SparseCell features) {
    Stored& made = cells_.emplace_back(Stored{{features.indices.begin(), features.indices.end()},
                                              {features.values.begin(), features.values.end()}});
    made.abi = {made.indices.size(), made.indices.data(), made.values.data()};
    return std::bit_cast<double>(&made.abi);
  }

  /// Takes over another's cells, which stay where they are. Threads may do this at the same time.
  void take(SparseStore& other) {
    if (other.cells_.empty()) return;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    cells_.splice(cells_.end(), other.cells_);
  }

  [[nodiscard]] std::vector<std::uintptr_t> addresses() const {
    std::vector<std::uintptr_t> all;
    all.reserve(cells_.size());
    for (const Stored& cell : cells_) all.push_back(std::bit_cast<std::uintptr_t>(&cell.abi));
    return all;
  }

  void clear() { cells_.clear(); }

 private:
  struct Stored {
    std::vector<std::uint32_t> indices;
    std::vector<float> values;
    moot_sparse_cell abi{};
  };
  std::list<Stored> cells_;
};

}  // namespace moot
