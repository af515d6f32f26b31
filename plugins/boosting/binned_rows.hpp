// The rows of one fit as bins: those to train on, and after them those to stop on.
#pragma once

#include <bit>

#include "boosting/bins.hpp"
#include "boosting/trees.hpp"

namespace moot::gbdt {

/// How a loop over many rows is cut into tasks. The cuts depend on the count alone.
struct Runs {
  static constexpr std::size_t most = 16;

  /// `least` rows are worth a task. Every run but the last is whole tiles.
  Runs(std::size_t all_rows, std::size_t least)
      : rows(all_rows),
        count(rows < 2 * least ? 1 : std::min(most, std::bit_floor(rows / least))),
        length(in_tiles((rows + count - 1) / count)) {}

  /// Calls body(run, first, count).
  template <class Body>
  void each(Host host, const Body& body) const {
    const auto run = [&](std::size_t i) {
      const std::size_t first = std::min(rows, i * length);
      body(i, first, std::min(length, rows - first));
    };
    count == 1 ? run(0) : host.parallel_for(count, run);
  }

  std::size_t rows;
  std::size_t count;
  std::size_t length;
};

struct BinnedRows {
  struct Column {
    /// Its place among the classifier's inputs.
    std::uint32_t input;
    std::size_t bins;
    bool is_category;
  };

  /// Those that can be split.
  std::vector<Column> columns;
  std::size_t training = 0;
  std::size_t stopping = 0;
  /// All rows by input, for splitting and scoring, where each reads one column.
  std::vector<std::uint8_t> by_input;
  /// The training rows by row, with a byte for each of `columns`, for histograms.
  std::vector<std::uint8_t> by_row;

  [[nodiscard]] std::size_t stride() const { return in_tiles(training + stopping); }
};

}  // namespace moot::gbdt
