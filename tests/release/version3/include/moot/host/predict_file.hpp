// Answering a data file in constant memory, as `moot predict` does.
#pragma once

#include "moot/host/model.hpp"
#include "moot/host/read.hpp"

namespace moot {

struct PredictOptions {
  ReadOptions read;
  /// Replaced only once it is whole; "-" is standard output. It is CSV, unless its name ends
  /// in .tsv, .jsonl or .parquet.
  std::string output = "-";
  /// Columns to carry to the output, by name or number.
  std::vector<std::string> keep;
  /// Adds each member's vote, confidence, weight and probabilities.
  bool explain = false;
  DecisionOptions decision;
  /// Warns of a row that cannot be read, and goes on without an answer for it.
  bool skip_bad_rows = false;
  /// In CSV, puts no apostrophe before a text that a spreadsheet would run as a formula.
  bool verbatim = false;
  /// Adds this many reasons for each row; see reasons.hpp.
  std::size_t reasons = 0;
};

/// On an open pipe, the rows that have come are answered before it waits for more.
void predict_file(const Model& model, const std::string& path, const PredictOptions& options = {});

}  // namespace moot
