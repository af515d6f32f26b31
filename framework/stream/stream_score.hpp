// The running results of one system on a stream, with a trace of bounded length.
#pragma once

#include "base/json.hpp"
#include "moot/host/stream.hpp"
#include "statistics/prediction_tally.hpp"

namespace moot {

/// How a prediction fared, once its label is known.
struct ScoredAnswer {
  ScoredRow row;
  /// Whether repeating the latest label known at the time would have been right.
  bool no_change_right = false;
};

class StreamScore {
 public:
  /// Call when the model has learnt all that was due with this label.
  void add(const ScoredAnswer& answer, const Model& model);

  [[nodiscard]] StreamScores totals() const;
  /// Every metric by its key. `positive` is a label; empty stands for the model's, or the rarer of
  /// two classes among the rows so far.
  [[nodiscard]] std::vector<Figure> metrics(const Model& model, std::string positive) const;

  /// For a few hundred runs of scored rows: `steps` (the last row of each), `error`,
  /// `no_change_error`, and `figures` as figure_traces() gives them.
  [[nodiscard]] Json trace(const Model& model) const;

 private:
  struct Tally {
    std::uint64_t rows = 0;
    /// These three are sums of row weights.
    double weight = 0;
    double errors = 0;
    double no_change_errors = 0;
    /// At the end of the run.
    std::vector<Figure> figures;

    void add(const Tally& more);
  };

  Tally total_;
  /// Asking for a score sorts its rankings. Those stay exact to 65,536 rows of two classes.
  mutable Scorecard card_{std::size_t{1} << 17};
  std::vector<double> rows_of_class_;
  std::vector<Tally> runs_;
  Tally open_run_;
  /// Doubles, merging the runs in pairs, whenever there are too many.
  std::uint64_t run_rows_ = 1;
};

/// `members`, and if any has a name of its own `labels`: each member's name or number.
Json members_record(const Model& model);

/// A list of {name, value: [...], deviation: [...]}, one number per moment; null where unknown.
Json figure_traces(const std::vector<std::vector<Figure>>& moments);

}  // namespace moot
