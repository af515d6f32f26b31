// Labelled rows in every form that the team's members train on.
#pragma once

#include <deque>

#include "team/team.hpp"

namespace moot {

class TrainingSet {
 public:
  /// `bound` holds `rows` of `data`, which must outlive the set. The team's classes and columns
  /// must be settled. `groups`, unless empty, has one number for each of `rows` and replaces the
  /// data's; `weight_factors` likewise multiply its weights.
  TrainingSet(const Team& team, const Dataset& data, std::span<const std::uint32_t> rows,
              BoundRows bound, std::span<const std::int32_t> groups = {},
              std::span<const double> weight_factors = {});

  /// Each makes the next frame, which is that of this preparation.
  void fit_frame(Preparation& preparation);
  void apply_frame(const Preparation& preparation);

  [[nodiscard]] const Team& team() const { return team_; }
  [[nodiscard]] const Dataset& data() const { return data_; }
  /// For each of its rows, the row of the data.
  [[nodiscard]] const RowNumbers& data_rows() const { return data_rows_; }
  [[nodiscard]] std::size_t rows() const { return labels_.size(); }
  [[nodiscard]] const std::vector<std::int32_t>& labels() const { return labels_; }
  /// These two are empty if the data has none.
  [[nodiscard]] const std::vector<std::int32_t>& groups() const { return groups_; }
  [[nodiscard]] const std::vector<double>& row_weights() const { return row_weights_; }
  /// The row weights of some rows; 1 where the data has none.
  [[nodiscard]] std::vector<double> weights_of(const RowNumbers& rows) const;
  /// A count for each row, times its row weight.
  [[nodiscard]] std::vector<double> weighed(std::vector<double> counts) const;

  [[nodiscard]] const Frame& frame(std::size_t number) const { return frames_[number]; }
  [[nodiscard]] TeamInput input(RowRange rows) const { return {frames_.data(), rows}; }
  [[nodiscard]] LabelledRows labelled(std::size_t frame, const ColumnSelection& columns) const {
    return {frames_[frame], columns, team_.classes.size(), labels_, groups_, row_weights_};
  }
  /// For the members that train on the whole of a frame.
  [[nodiscard]] SharedWork& shared_work(std::size_t frame) const { return shared_work_[frame]; }

 private:
  void add_frame(std::vector<double> cells, std::size_t width);

  const Team& team_;
  const Dataset& data_;
  RowNumbers data_rows_;
  std::vector<std::int32_t> labels_;
  std::vector<std::int32_t> groups_;
  std::vector<double> row_weights_;

  BoundRows bound_;
  std::vector<std::vector<double>> features_;
  std::vector<Frame> frames_;
  mutable std::deque<SharedWork> shared_work_;
};

}  // namespace moot
