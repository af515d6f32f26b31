// The running results of one system on a stream, with a trace of bounded length.
#pragma once

#include "core/base/json.hpp"
#include "core/statistics/prediction_tally.hpp"
#include "moot/host/stream.hpp"

namespace moot {

/// How a prediction fared, once its label is known.
struct ScoredAnswer {
  ScoredRow row;
  /// Whether repeating the latest label known at the time would have been right; nothing if none
  /// was.
  std::optional<bool> no_change_right;
  std::span<const std::int32_t> votes;
};

class StreamScore {
 public:
  explicit StreamScore(std::uint64_t drifts_before = 0) : drifts_(drifts_before) {}

  /// All sums but that of the rows are weighted.
  struct Sums {
    std::uint64_t rows = 0;
    double weight = 0;
    double errors = 0;
    double log_loss = 0;
  };

  /// Call when the model has learnt all that was due with this label.
  void add(const ScoredAnswer& answer, const Model& model);

  [[nodiscard]] StreamScores totals() const;
  [[nodiscard]] Sums sums() const {
    return {total_.rows, total_.weight, total_.errors, card_.tally.log_loss_sum};
  }
  [[nodiscard]] std::uint64_t drifts() const { return total_.drifts; }
  /// An abstention is an error. NaN for a member that has never voted.
  [[nodiscard]] std::vector<double> member_accuracies() const;
  /// The class that is `named`, or else the model's, or the rarer of two among the rows so far.
  [[nodiscard]] Positive positive(const Model& model, const std::string& named) const;
  /// Every metric by its key, for that positive class.
  [[nodiscard]] std::vector<Figure> metrics(const Model& model, const std::string& named) const;

  /// Returns figures for a few hundred runs of scored rows: `steps` (the last row of each),
  /// `error`, `no_change_error`, `drifts` (how many were signalled), and `figures` as
  /// figure_traces() gives them.
  [[nodiscard]] Json trace(const Model& model) const;

 private:
  struct Tally {
    std::uint64_t rows = 0;
    /// These are sums of row weights. The last three are of rows for which the baseline had a
    /// label.
    double weight = 0;
    double errors = 0;
    double no_change_weight = 0;
    double no_change_errors = 0;
    double errors_beside_no_change = 0;
    std::uint64_t drifts = 0;
    /// The model's figures at the end of the run.
    std::vector<Figure> figures;

    void add(const Tally& more);
  };

  Tally total_;
  /// Asking for a score sorts its rankings. Those stay exact to 65,536 rows of two classes.
  mutable Scorecard card_{std::size_t{1} << 17};
  std::vector<double> rows_of_class_;
  std::vector<double> member_hits_;
  std::vector<bool> has_voted_;
  /// The model's count, as it was last seen.
  std::uint64_t drifts_;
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
