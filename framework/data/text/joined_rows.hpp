// The first rows of a stream in which labels come late, each with the label that followed it.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "data/text/table_reader.hpp"

namespace moot {

/// What is special about the first rows of a stream. Any of it may be absent.
struct StreamStart {
  std::optional<std::size_t> id_column;
  /// Gives the records, in the file's place.
  std::function<bool(Record&)> next_record;
  /// Is told each row's id and its own label or none, and fills in labels from elsewhere.
  std::function<void(std::span<const std::string> ids, std::span<std::string> labels)> find_labels;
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
