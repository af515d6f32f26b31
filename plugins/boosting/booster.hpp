// Gradient-boosted decision trees (Friedman, 2001) with second-order steps, on binned columns. Each
// round adds a tree for each score, fitted to the derivatives of the log loss.
#pragma once

#include "boosting/grower.hpp"
#include "boosting/log_loss.hpp"
#include "moot/graph.hpp"

namespace moot::gbdt {

/// For each input, its number of levels if it is a category.
using InputLevels = std::vector<std::optional<std::size_t>>;
InputLevels levels_of(std::span<const InputColumn> inputs);

/// Trees, round by round with one for each score, and the bins that they read.
class BoostedTrees {
 public:
  explicit BoostedTrees(std::size_t inputs) : binnings_(inputs) {}

  /// Takes its bins from `shared`. Returns some of those rows to train on, followed by some rows of
  /// `others` to stop on.
  BinnedRows bin_rows(Host host, const SharedBins& shared, const InputLevels& levels,
                      std::span<const std::uint32_t> rows, Matrix<const double> others = {},
                      std::span<const std::uint32_t> stopping = {});
  /// Ends the fit. It keeps the first trees, and the bins of the columns that those read.
  void cut(std::size_t trees);

  /// The distance between two scores of a row, for that many rows.
  static std::size_t stride_for(std::size_t rows);
  /// Adds to score k of row r, which is at k * stride_for(rows) + r.
  void add_scores(Matrix<const double> rows, std::size_t count, double* scores) const;
  /// The same in an ONNX graph, where the scores are rows x count.
  [[nodiscard]] graph::Tensor add_scores(graph::Tensor cells, std::size_t count,
                                         graph::Tensor scores) const;

  [[nodiscard]] std::size_t size() const { return trees_.size(); }
  void state(Archive& archive);

 private:
  friend class Booster;
  void list_inputs_read();

  std::vector<Binning> binnings_;
  TreeList trees_;
  std::vector<std::uint32_t> inputs_read_;
};

/// One fit, a round at a time.
class Booster {
 public:
  /// The data must have columns. It and `trees` must outlive the booster.
  Booster(Host host, const BinnedRows& data, LogLoss loss, const TreeShape& shape, double row_share,
          std::uint64_t seed, BoostedTrees& trees);

  void add_round();
  LogLoss& loss() { return loss_; }
  [[nodiscard]] const std::vector<double>& gains() const { return grower_.gains(); }

 private:
  void draw_rows();

  LogLoss loss_;
  Grower grower_;
  double row_share_;
  std::uint64_t seed_;
  TreeList& trees_;
  std::size_t round_ = 0;
  std::vector<Sums> sums_;
  /// How many rows this round has.
  std::size_t drawn_ = 0;
};

}  // namespace moot::gbdt
