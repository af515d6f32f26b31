// Weighted, labelled rows in every frame that members train on.
#pragma once

#include <deque>

#include "data/splitting/weighted_rows.hpp"
#include "system/team/learner.hpp"

namespace moot {

class TrainingSet {
 public:
  /// `bound` holds the rows as the context's encoder reads them. What the context refers to must
  /// outlive the set.
  TrainingSet(const LearnerContext& context, WeightedRows rows, BoundRows bound);

  /// Fits the encoder's newest preparation on these rows, and makes its frame.
  void fit_frame(Preparation& preparation);
  /// Makes the frames that it lacks, whose preparations were fitted on other rows.
  void apply_frames();

  [[nodiscard]] const LearnerContext& context() const { return context_; }
  [[nodiscard]] const WeightedRows& source() const { return source_; }
  [[nodiscard]] std::size_t rows() const { return labels_.size(); }
  /// Indices into the context's classes.
  [[nodiscard]] const std::vector<std::int32_t>& labels() const { return labels_; }
  /// How much each row counts in a fit, class weights included; empty if once.
  [[nodiscard]] const std::vector<double>& row_weights() const { return row_weights_; }
  /// The factor by which those differ from the weights that were given.
  [[nodiscard]] double weight_scale() const { return weight_scale_; }
  /// The row weights of some rows; 1 where there are none.
  [[nodiscard]] std::vector<double> weights_of(const RowNumbers& rows) const;
  /// A count for each row, times its row weight.
  [[nodiscard]] std::vector<double> weighed(std::vector<double> counts) const;

  [[nodiscard]] const Frame& frame(std::size_t number) const { return frames_[number]; }
  [[nodiscard]] FramedRows input(RowRange rows) const { return {frames_.data(), rows}; }
  [[nodiscard]] LabelledRows labelled(std::size_t frame, const ColumnSelection& columns) const {
    return {frames_[frame],      columns,      context_.classes.size(), labels_,
            source_.rule.groups, row_weights_, source_.rule.times};
  }
  /// What the members that train on the whole of a frame compute once for all of them.
  [[nodiscard]] SharedWork& shared_work(std::size_t frame) const { return shared_work_[frame]; }

  /// A learner's outputs on some of the rows, as rows x its members.
  [[nodiscard]] TeamOutputs answers_of(const Learner& learner, const RowNumbers& rows) const;

 private:
  void add_frame(std::vector<double> cells, std::size_t width);

  LearnerContext context_;
  WeightedRows source_;
  std::vector<std::int32_t> labels_;
  std::vector<double> row_weights_;
  double weight_scale_;

  BoundRows bound_;
  std::vector<std::vector<double>> features_;
  SparseStore sparse_;
  std::vector<Frame> frames_;
  mutable std::deque<SharedWork> shared_work_;
};

/// How many times larger than usual a system's blocks of rows are. A classifier that is registered
/// in process, as Python's are, may cost far more for each call than the cache could save.
std::size_t block_factor(const SystemSpec& system);

}  // namespace moot
