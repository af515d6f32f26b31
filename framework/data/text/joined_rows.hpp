// The first rows of a stream in which labels come late, each with the label that followed it.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "data/text/table_reader.hpp"

namespace moot {

/// A cell that has a value, with the name of its column.
struct NamedCell {
  std::string column;
  std::string text;
  /// NaN unless the source stores it as a number or a date.
  double value = 0;
  /// False in a column that the user or the file leaves out.
  bool is_used = true;
};

/// The cells of a row that have a value, but for the label.
std::vector<NamedCell> named_cells(const TableReader& table, const Cells& cells);

/// What is special about the first rows of a stream. Any of it may be absent.
struct StreamStart {
  std::optional<std::size_t> id_column;
  /// Gives the records, in the file's place.
  std::function<bool(Record&)> next_record;
  /// Is told each row's id and its own label or none, and fills in labels from elsewhere.
  std::function<void(std::span<const std::string> ids, std::span<std::string> labels)> find_labels;
  /// Is told of each row that has an id, and of whether its label has yet to come.
  std::function<void(const std::string& id, std::vector<NamedCell> cells, double weight,
                     bool waits)>
      on_row;
  /// True keeps the growing_columns().
  bool adapts = false;
};

class JoinedRows {
 public:
  /// Reads `rows` rows. One that holds only an id and a label is not among them: it gives its label
  /// to the latest unlabelled row with that id.
  JoinedRows(TableReader& table, std::size_t rows, const StreamStart& start);

  [[nodiscard]] const std::vector<Record>& records() const { return records_; }

 private:
  std::deque<std::string> texts_;
  std::vector<Record> records_;
};

}  // namespace moot
