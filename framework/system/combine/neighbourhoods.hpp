// The searches over validation rows that a system's components have asked for, each made once.
#pragma once

#include <algorithm>
#include <vector>

#include "moot/abi/component.h"
#include "moot/abi/data.h"
#include "system/combine/neighbour_finder.hpp"
#include "system/neighbours/index.hpp"

namespace moot {

/// One block's neighbours under one search.
struct FoundNeighbours {
  bool searched = false;
  std::size_t k = 0;
  std::vector<std::uint32_t> rows;
  std::vector<double> distances;
};

class Neighbourhoods {
 public:
  /// Returns the id of the neighbourhood. After build() or loading, only earlier requests may be
  /// repeated.
  std::uint32_t request(const moot_neighbourhood& wanted);
  /// Once all have been asked for, gives each search the system's own neighbourhood, if it has one.
  void create_finders(const InstanceSetup& setup, std::uint64_t seed);
  void build(const moot_block& validation);
  [[nodiscard]] std::vector<Instance*> instances() const;
  [[nodiscard]] std::size_t validation_rows() const { return validation_rows_; }

  [[nodiscard]] std::size_t searches() const { return searches_.size(); }
  [[nodiscard]] const moot_neighbourhood& how(std::size_t search) const {
    return searches_[search].how;
  }
  void run_search(std::size_t number, const moot_block& block, FoundNeighbours& found) const;
  /// `cache` belongs to the block, and starts with nothing searched. `searched` is empty, or has
  /// the result of every search for this block.
  moot_neighbours find(const moot_block& block, std::uint32_t id,
                       std::vector<FoundNeighbours>& cache,
                       std::span<const FoundNeighbours* const> searched) const;
  /// Moves the windows on by one labelled row.
  void learn(const moot_block& row);
  /// The windows no longer hold its votes. The validation rows, which never change, do.
  void forget_member(std::size_t member, std::size_t members);
  [[nodiscard]] bool has_window() const {
    return std::ranges::any_of(searches_,
                               [](const Search& search) { return search.how.window > 0; });
  }

  void state(Archive& archive, std::size_t features, std::size_t members, std::size_t classes);

 private:
  /// The labels and the team's votes on some rows, with the hit matrix.
  struct Record {
    std::vector<std::int32_t> labels;
    std::vector<std::int32_t> votes;
    std::vector<std::uint8_t> hits;
    /// Empty while every row counts once.
    std::vector<double> row_weights;
    bool complete = true;

    /// Stores rows of a block from `slot` on.
    void put(std::size_t slot, const moot_block& block, std::size_t first, std::size_t count);
    void state(Archive& archive, std::size_t members, std::size_t classes);
    void mark(std::size_t slot, std::size_t count, std::size_t members);
  };

  struct Search {
    /// Its k is the largest asked for: a smaller neighbourhood is the start of a larger one.
    moot_neighbourhood how;
    /// One, or for a balanced search one per class.
    std::vector<PointIndex> indexes;
    std::vector<std::vector<std::uint32_t>> rows_of_class;
    /// A search with a window keeps the record of its latest rows here.
    Record recent;
    /// With a window, the slot that the next row takes once it is full. A PointIndex has its own.
    std::size_t oldest = 0;
    /// Null if the features say which rows are near.
    std::unique_ptr<NeighbourFinder> finder;
    /// The validation rows as the finder has placed them, if it does that and there is no window.
    std::vector<double> points;

    [[nodiscard]] bool is_by_plugin() const { return finder && finder->searches(); }
    [[nodiscard]] std::size_t width(std::size_t features) const {
      return finder ? finder->coordinates() : features;
    }
  };
  struct Request {
    std::size_t search;
    std::size_t k;
    bool operator==(const Request&) const = default;
  };

  void index_validation(Search& search, std::size_t features) const;
  void search_balanced(const Search& search, const moot_block& block, const double* queries,
                       FoundNeighbours& found) const;

  std::vector<Search> searches_;
  std::vector<Request> requests_;
  std::size_t validation_rows_ = 0;
  /// The validation rows, if any search has no window. Their features are kept only if it reads
  /// them.
  std::vector<double> features_;
  Record record_;
};

}  // namespace moot
