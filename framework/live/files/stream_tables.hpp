// The two tables that a stream writes a row of for each answer: its predictions and its weights.
#pragma once

#include "live/files/output_start.hpp"
#include "moot/host/stream.hpp"
#include "system/predictions/prediction_table.hpp"

namespace moot {

class StreamPredictions {
 public:
  /// All must outlive it. If the output has begun, it keeps the columns of its header, which had
  /// at most `shown_classes`.
  StreamPredictions(const StreamFileOptions& options, const RowReader& reader, const Model& model,
                    const std::string& id_column, const OutputStart& start,
                    std::uint64_t shown_classes);

  [[nodiscard]] TableOutput& output() { return output_; }
  [[nodiscard]] std::uint64_t shown_classes() const { return shown_classes_; }
  /// Call this before the model observes the row.
  void explain(const Rows& row);
  void add_row(std::span<const double> probabilities, std::string& out);

 private:
  const RowReader& reader_;
  const Model& model_;
  TableOutput output_;
  std::uint64_t shown_classes_;
  std::optional<PredictionTable> table_;
  std::vector<std::size_t> kept_columns_;
  std::vector<std::string> kept_cells_;
  std::optional<OutputBuffers> buffers_;
  Outputs explanation_;
};

class StreamWeightsTable {
 public:
  /// The model must outlive it. If the output has begun, it keeps the columns of its header.
  StreamWeightsTable(const std::string& path, const Model& model, const OutputStart& start);

  [[nodiscard]] const std::string& header() const { return header_; }
  void add_row(std::string& out) const;

 private:
  const Model& model_;
  std::string header_;
  std::vector<std::string> names_;
};

}  // namespace moot
