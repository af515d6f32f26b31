// Data in memory: a labelled table for training, and plain rows for prediction.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace moot {

enum class ColumnType : std::uint8_t { number, text };

struct Column {
  std::string name;
  ColumnType type = ColumnType::number;
  /// One per row: the number, or for text an index into `levels`. NaN is a missing cell.
  std::vector<double> values;
  /// The distinct texts.
  std::vector<std::string> levels;
  /// False for a column that is no feature, such as an identifier. It may then hold no values.
  bool used = true;
  /// Why the column was read this way.
  std::string reason;
  /// Missing cells, counted by the reader even where it keeps no values.
  std::size_t missing = 0;
  /// Its numbers are dates: seconds since 1970 began in UTC.
  bool is_date = false;
};

struct Dataset {
  /// Names the data in messages.
  std::string source;
  /// Every column but the target.
  std::vector<Column> columns;
  std::string target = "class";
  /// Where the target stood among the columns of the file.
  std::size_t target_position = 0;
  /// Distinct labels, in byte order, or by value if all are numbers.
  std::vector<std::string> classes;
  /// One index into `classes` per row.
  std::vector<std::int32_t> labels;
  /// Empty, or one number per row: rows of one group stay in one fold.
  std::vector<std::int32_t> groups;
  /// Rows of the file that had no label and were skipped.
  std::size_t unlabelled = 0;
  /// How the file was read: its format, layout and encoding.
  std::string format;
  /// The cells that the user declared to mean "missing".
  std::vector<std::string> missing_markers;
  /// Empty, or one number >= 0 per row: how many times the row counts in training.
  std::vector<double> weights;

  [[nodiscard]] std::size_t rows() const { return labels.size(); }
};

/// Gives data from memory what reading gives a file: checks it, puts its classes and levels in
/// order, and leaves out empty columns and identifiers with a warning, but for those in `keep`.
void settle(Dataset& data, const std::vector<std::string>& keep = {});

/// What a model remembers of its training table, to find its columns in another.
struct Schema {
  struct Input {
    std::string name;
    ColumnType type = ColumnType::number;
  };
  /// The columns that the model reads, in the order of Rows.
  std::vector<Input> inputs;
  std::string target;
  /// All names of the training file in order, the target too, for files without a header.
  std::vector<std::string> header;
  /// As in the training Dataset: a marker such as -999 must not later pass for a number.
  std::vector<std::string> missing_markers;
};

/// Borrowed rows, row-major, with one cell per Schema::inputs.
struct Rows {
  std::size_t count = 0;
  /// The cells of number columns; NaN is a missing cell. Cells of text columns are ignored.
  const double* values = nullptr;
  /// The cells of text columns; null is a missing cell. May itself be null without text columns.
  const char* const* texts = nullptr;
};

}  // namespace moot
