// The two tables that a stream writes a row of for each answer: its predictions and its weights.
#pragma once

#include "live/files/output_start.hpp"
#include "moot/host/stream.hpp"
#include "system/predictions/prediction_table.hpp"

namespace moot {

class StreamPredictions {
 public:
  /// All must outlive it. If the output has begun, it keeps the columns of its header.
  StreamPredictions(const StreamFileOptions& options, const RowReader& reader, const Model& model,
                    const std::string& id_column, const OutputStart& start);

  [[nodiscard]] TableOutput& output() { return *output_; }
  /// True if the model has a class that add_columns() has not yet dealt with.
  [[nodiscard]] bool has_new_class() const;
  /// Gives every class its columns. A file with a header is replaced by a wider one, so nothing may
  /// be left unwritten. A pipe with a header cannot be mended, and gets a warning.
  void add_columns();
  /// Call this before the model observes the row.
  void explain(const Rows& row);
  void add_row(std::span<const double> probabilities, std::string& out);

 private:
  void start_table();

  const StreamFileOptions& options_;
  const RowReader& reader_;
  const Model& model_;
  std::optional<TableOutput> output_;
  /// The classes that have a column, or have been warned of.
  std::size_t classes_;
  std::optional<PredictionTable> table_;
  std::vector<std::string> kept_names_;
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
