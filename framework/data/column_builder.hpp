// One column of a table while its rows are read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/table.hpp"
#include "moot/host/dataset.hpp"

namespace moot {

class ColumnBuilder {
 public:
  enum class Mode : std::uint8_t {
    numbers,
    /// Keeps each distinct text, so that the type can still be chosen at the end.
    texts,
    /// Counts missing cells and keeps nothing.
    skipped
  };

  explicit ColumnBuilder(Mode mode) : mode_(mode) {}

  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] std::size_t levels() const { return column_.levels.size(); }
  void reserve(std::size_t rows);
  /// Makes it text rather than numbers if it ends without a value, as when a row is only peeked at.
  void note_words() { has_words_ = true; }

  /// NaN is a missing cell in every mode.
  void add(double value) {
    if (value != value) ++column_.missing;
    if (mode_ != Mode::skipped) column_.values.push_back(value);
  }
  void add(const std::string& text, std::size_t line);

  /// The column as it was collected.
  Column release();
  /// The column as a feature, with its type settled.
  Column finish(const Table& table, std::size_t index);
  /// After finish(): whether it is text although many of its cells are numbers.
  [[nodiscard]] bool mixed() const { return mixed_; }

 private:
  void settle_type(const Table& table, std::size_t index);

  Mode mode_;
  bool mixed_ = false;
  bool has_words_ = false;
  Column column_;
  std::unordered_map<std::string, std::size_t> level_of_;
  /// Where each level first occurs, and how often.
  std::vector<std::size_t> lines_;
  std::vector<std::size_t> counts_;
};

}  // namespace moot
