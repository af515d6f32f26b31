// Finding a model's inputs among the columns of other data, by name.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "moot/host/dataset.hpp"

namespace moot {

/// What becomes of an input that the data lacks: an error, or a column of missing cells.
enum class Absent : std::uint8_t { refuse, missing };

/// Returns the place among `names` of each input of the schema. That is the name itself, or else
/// the only one that differs just by case and punctuation and was no other column in training.
/// `source` names the data in the error.
std::vector<std::optional<std::size_t>> match_columns(const Schema& schema,
                                                      std::span<const std::string> names,
                                                      const std::string& source,
                                                      Absent absent = Absent::refuse);

/// The texts of a number column as a file's cells would be read for this input: numbers, dates in
/// the order of training, TRUE as 1, and NaN for a missing cell.
std::vector<double> read_cells(const Schema& schema, std::size_t input,
                               std::span<const std::string> cells);

/// Rows of a Dataset, laid out as a model reads them. A column of another type or form than in
/// training is read as it would be from a file. It borrows the data's texts.
class BoundRows {
 public:
  BoundRows(const Dataset& data, const Schema& schema);
  /// Binds only the rows with these numbers, from 0.
  BoundRows(const Dataset& data, const Schema& schema, std::span<const std::uint32_t> rows,
            Absent absent = Absent::refuse);

  [[nodiscard]] Rows rows() const { return rows(0, count_); }
  [[nodiscard]] Rows rows(std::size_t first, std::size_t count) const {
    const std::size_t start = first * columns_.size();
    return {count, values_.data() + start, texts_.empty() ? nullptr : texts_.data() + start};
  }

 private:
  friend class TypedColumns;

  std::size_t count_;
  /// The data's column for each input; null where it has none.
  std::vector<const Column*> columns_;
  /// The columns among those that had to be read anew.
  std::vector<std::shared_ptr<const Column>> converted_;
  /// A cell of a text column holds the index of its level.
  std::vector<double> values_;
  std::vector<const char*> texts_;
};

}  // namespace moot
