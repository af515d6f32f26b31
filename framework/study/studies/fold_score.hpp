// The unit of work in a comparison: all systems on one split.
#pragma once

#include "study/studies/boundaries.hpp"
#include "study/studies/diagnostics.hpp"
#include "study/studies/fold.hpp"
#include "study/studies/importance.hpp"
#include "study/studies/row_traits.hpp"
#include "study/studies/segments.hpp"
#include "study/studies/trust_map.hpp"

namespace moot {

/// A system's answer for each test row.
struct FoldAnswers {
  /// Indices into FoldScore::classes; an answer of -1 is "don't know".
  std::vector<std::int32_t> labels;
  std::vector<std::int32_t> answers;
  /// rows x the model's classes.
  std::vector<double> probabilities;
  /// Empty unless it gives sets.
  std::vector<std::string> sets;
};

/// One system on one split. Counts are of test rows, and but for `lost_to` by their weights.
struct FoldScore {
  PredictionTally predictions;
  /// The metrics that are defined on this split, by their keys.
  std::map<std::string, double> metrics;
  TeamTally team;
  double fit_seconds = 0;
  double predict_seconds = 0;
  double majority_errors = 0;
  double majority_cost = 0;
  /// Rows whose prediction set holds their class, and the sizes of the sets; -1 without sets.
  double covered = -1;
  double set_sizes = -1;
  /// The tuned one; -1 if there is none.
  double threshold = -1;
  /// How many rows each other system got right that this one got wrong.
  std::vector<std::size_t> lost_to;
  /// Replicates of the chosen metric, on a study's only split; empty if any is undefined.
  std::vector<double> jackknife_replicates;
  /// The thinned ranking of the charted class.
  std::vector<Ranking::Step> ranking;
  std::vector<std::string> classes;
  std::vector<std::string> member_names;
  /// Empty unless a member has a name of its own.
  std::vector<std::string> member_labels;
  /// The values that `tune` has chosen, as in SystemSpec::tune.
  std::string tuned;
  // The rest are empty unless they were asked for.
  std::vector<SegmentScore> segments;
  RowOutcomes outcomes;
  TrustMap trust;
  Boundaries boundaries;
  std::vector<ColumnImportance> importances;
  FoldAnswers answers;

  /// NaN if it is undefined here.
  [[nodiscard]] double metric(const MetricInfo& info) const {
    return metrics.contains(info.key) ? metrics.at(info.key) : std::nan("");
  }
};

struct SplitScore {
  std::size_t training_rows = 0;
  std::vector<FoldScore> systems;
  ClassesOfInterest of_interest;
  // The table of predictions needs the fold's name, and each test row's number in its file.
  std::string name;
  std::vector<std::size_t> rows;
  RowTraits traits;
};

/// Scores the systems of one split as they come.
class SplitScorer {
 public:
  /// Of a whole data set, so many rows are shuffled for a report's importances.
  static constexpr std::size_t importance_rows = 5000;
  /// And so many show where systems differ.
  static constexpr std::size_t contrast_rows = 20'000;

  /// What is found besides the metrics, as far as the judging asks for it.
  struct Extras {
    bool is_only_split = false;
    bool boundaries = false;
    std::size_t importance_rows = 0;
    std::size_t contrast_rows = 0;
    bool trust_map = false;
    /// False if the split's training rows are not those that the models were fitted on.
    bool knows_training = true;
  };

  /// The split and the judging must outlive it. `tested` is the whole table that has its test rows.
  SplitScorer(const Split& split, const Dataset& tested, std::size_t systems,
              ClassesOfInterest of_interest, const Judging& judging, Extras extras);
  void add(const FittedSystem& fitted);
  SplitScore finish() &&;

 private:
  void tally(const FittedSystem& fitted, const Scorer& scorer, std::vector<double>* probabilities);
  void add_segments(FoldScore& score, const Scorer& scorer,
                    std::span<const double> probabilities) const;
  void add_importances(const FittedSystem& fitted);

  const Split& split_;
  const Judging& judging_;
  Extras extras_;
  SplitScore scores_;
  std::vector<Segments> segments_;
  /// The places among the test rows, in order, of those that show where systems differ.
  RowNumbers contrasted_;
  /// Says for each system whether each row was right.
  std::vector<std::vector<bool>> hits_;
};

/// True if the scores are to tell where the systems differ.
inline bool wants_contrast(const Judging& judging, std::size_t systems) {
  return systems == 2 || (systems > 2 && judging.explains);
}

/// The whole table that a protocol tests on.
inline const Dataset& tested_table(const Dataset& data, const Protocol& protocol) {
  return protocol.test != nullptr ? *protocol.test : data;
}

/// Throws if the systems cannot be scored on the same terms.
ClassesOfInterest classes_of_interest(std::span<const System> systems,
                                      const Experiment& experiment);

/// `number` is the split's, from 0.
SplitScore score_fold(std::span<const System> systems, const Experiment& experiment,
                      std::size_t number, const Split& split);

/// The one that ranks and tests.
const MetricInfo& chosen_metric(const Judging& judging);

/// One system over every split. The result has no names yet.
Result summarise(std::span<const SplitScore> splits, std::size_t system);

/// The sum of one system's tallies.
FoldScore pooled(std::span<const SplitScore> splits, std::size_t system);

}  // namespace moot
