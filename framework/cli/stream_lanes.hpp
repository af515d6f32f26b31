// The systems of `moot stream`, side by side over one reader.
#pragma once

#include <functional>

#include "cli/command.hpp"
#include "data/text/row_reader.hpp"
#include "stream/stream_score.hpp"

namespace moot::cli {

/// One system's share of the stream.
struct Lane {
  std::string name;
  StreamRunner runner;
  StreamScore score;
  std::size_t unseen = 0;
  /// Its inputs among the reader's; empty if they are all of them, in order.
  std::vector<std::size_t> inputs;

  /// Its part of the reader's row, until the next call.
  Rows pick(const Rows& row);

  std::vector<double> values;
  std::vector<const char*> texts;
};

struct Lanes {
  /// Loads the models, opens the data, fits the other systems on the warm-up, and has the reader
  /// select what any of them reads. `on_wait` and `on_bad_row` are as for RowReader.
  Lanes(const Arguments& arguments, const std::function<void()>& on_wait,
        const std::function<void(const RowError&)>& on_bad_row);

  std::unique_ptr<RowReader> reader;
  std::vector<Lane> all;
  std::size_t warmup = 0;
  /// From --id, or else from a checkpoint.
  std::optional<std::size_t> id_column;

 private:
  void settle_id_column();
  void select_inputs();
};

}  // namespace moot::cli
