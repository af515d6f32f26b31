// The running results of one system on a stream, with a trace of bounded length.
#pragma once

#include "base/json.hpp"
#include "stream/stream_runner.hpp"

namespace moot {

class StreamScore {
 public:
  /// Call when the model has learnt all that was due with this verdict.
  void add(const Verdict& verdict, const Model& model);

  [[nodiscard]] std::uint64_t rows() const { return total_.rows; }
  /// Each is NaN where it is undefined.
  [[nodiscard]] double accuracy() const;
  [[nodiscard]] double no_change_accuracy() const;
  [[nodiscard]] double log_loss() const;
  [[nodiscard]] double kappa_temporal() const;

  /// For a few hundred runs of scored rows: `steps` (the last row of each), `error`,
  /// `no_change_error`, and `figures` as figure_traces() gives them.
  [[nodiscard]] Json trace(const Model& model) const;

 private:
  struct Tally {
    std::uint64_t rows = 0;
    std::uint64_t errors = 0;
    std::uint64_t no_change_errors = 0;
    /// At the end of the run.
    std::vector<Figure> figures;

    void add(const Tally& more);
  };

  Tally total_;
  double log_loss_sum_ = 0;
  std::vector<Tally> runs_;
  Tally open_run_;
  /// Doubles, merging the runs in pairs, whenever there are too many.
  std::uint64_t run_rows_ = 1;
};

/// A list of {name, value: [...], deviation: [...]}, one number per moment; null where unknown.
Json figure_traces(const std::vector<std::vector<Figure>>& moments);

}  // namespace moot
