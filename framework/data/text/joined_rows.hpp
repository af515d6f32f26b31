// The first rows of a stream in which labels come late, each with the label that followed it.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "data/text/table.hpp"

namespace moot {

class JoinedRows {
 public:
  /// Reads `rows` rows. One that holds only an id and a label is not among them: it gives its label
  /// to the latest unlabelled row with that id.
  JoinedRows(Table& table, std::size_t rows, std::size_t id_column);

  [[nodiscard]] const std::vector<Record>& records() const { return records_; }

 private:
  std::deque<std::string> texts_;
  std::vector<Record> records_;
};

}  // namespace moot
