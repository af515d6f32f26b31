// An open data file of any format: its columns, their roles, and the meaning of each cell.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/input_reader.hpp"
#include "data/text/format.hpp"

namespace moot {

/// The columns whose cells are needed even if they are ignored as features.
inline std::vector<std::string> columns_read_anyway(const ReadOptions& options) {
  std::vector<std::string> columns = options.by;
  if (!options.time.empty()) columns.push_back(options.time);
  return columns;
}

/// The first of the unread rows. Its cells last until the table reads on.
struct FirstRows {
  [[nodiscard]] std::vector<Cell> column(std::size_t index) const {
    std::vector<Cell> cells;
    for (const Cells& row : rows) {
      if (!row.all[index].empty()) cells.push_back(row.all[index]);
    }
    return cells;
  }

  std::deque<Cells> rows;
};

class TableReader {
 public:
  /// A `patient` table waits for a pipe to deliver a full sample before it infers the layout.
  TableReader(const std::string& path, const ReadOptions& options, const Schema* trained,
              bool patient, std::function<void()> on_wait = {});

  [[nodiscard]] const std::vector<Field>& fields() const { return format_->fields; }
  [[nodiscard]] const Format& format() const { return *format_; }
  [[nodiscard]] const ReadOptions& options() const { return options_; }
  [[nodiscard]] std::vector<std::string> names() const;
  /// Finds a column by its name, or by its number from 1.
  [[nodiscard]] std::size_t find(const std::string& column) const;
  /// Finds the column with exactly this name, or else the only one that differs just by case and
  /// punctuation.
  [[nodiscard]] std::optional<std::size_t> find_name(const std::string& name) const;
  [[nodiscard]] std::optional<std::size_t> target() const { return target_; }
  void set_target(std::size_t column) {
    target_ = column;
    target_doubt_.clear();
  }
  /// Throws if two columns might be the target, and the user has named neither.
  void require_sure_target() const;
  [[nodiscard]] std::optional<std::size_t> group() const { return group_; }
  [[nodiscard]] std::string description() const;
  /// The user's own spellings of a missing cell.
  [[nodiscard]] const std::vector<std::string>& markers() const { return markers_.texts(); }

  Records& records() { return *records_; }
  [[nodiscard]] const Records& records() const { return *records_; }
  void widen(std::span<const Record> records) { format_->widen(records); }

  /// Reads ahead in a text file, so that its size and its columns are known before they take
  /// memory.
  void survey();
  /// Records what the cells of a training file have shown of a column.
  void set_form(std::size_t column, const CellForm& form) { format_->fields[column].form = form; }

  [[nodiscard]] FirstRows sample() const;
  /// Reads a column for a model's input: as the file and the options say, else as in training.
  [[nodiscard]] InputReader reader_for(std::size_t column, const Schema::Input& input,
                                       const FirstRows& sample) const;

  // These throw RowError, and may be called from several threads at once.

  /// False for a record that is no row.
  bool split(const Record& record, Cells& cells) const;
  [[nodiscard]] bool missing(const Cell& cell, std::size_t column) const;
  /// As missing(), but NA in a feature is kept until the whole column shows whether it is a code.
  [[nodiscard]] bool surely_missing(const Cell& cell, std::size_t column) const;
  /// Reads a cell of a training file. NaN if it is missing.
  [[nodiscard]] double number(const Cell& cell, std::size_t column, std::size_t line) const {
    double value = 0;
    const Reading reading = read_cell(cell, fields()[column].form, value);
    if (reading == Reading::number && markers_.empty()) return value;
    return doubtful_number(cell, column, line, reading, value);
  }
  [[nodiscard]] std::optional<std::size_t> weight_column() const { return weight_column_; }
  [[nodiscard]] double row_weight(const Cells& cells, std::size_t line) const;
  [[nodiscard]] double weight_in(const Cell& cell, std::size_t line) const;
  /// The label in a cell of the target, with a decimal comma made a point; empty if there is none.
  /// It may point into `store`.
  std::string_view label_in(const Cell& cell, std::string& store) const;
  std::string_view label(const Cells& cells, std::string& store) const {
    return target_ ? label_in(cells.all[*target_], store) : std::string_view();
  }

 private:
  void open(const ReadOptions& options, const Schema* trained, bool patient);
  void name_by_position(const ReadOptions& options, const Schema* trained);
  void make_names_distinct();
  void find_decimal_marks(const FirstRows& sample);
  void find_usual_target(const FirstRows& sample);
  [[nodiscard]] bool lacks_target(const std::string& given, const FirstRows& sample) const;
  [[nodiscard]] double doubtful_number(const Cell& cell, std::size_t column, std::size_t line,
                                       Reading reading, double value) const;
  void find_target(const std::string& given, const Schema* trained);
  void apply(const ReadOptions& options);
  void find_weights(const std::string& column);

  std::unique_ptr<Records> records_;
  std::unique_ptr<Format> format_;
  ReadOptions options_;
  MissingMarkers markers_;
  /// Labels that are never missing cells.
  std::vector<std::string> declared_classes_;
  std::optional<std::size_t> target_;
  /// Empty, or the message that says why the target is in doubt.
  std::string target_doubt_;
  std::optional<std::size_t> group_;
  std::optional<std::size_t> weight_column_;
  bool for_model_;
};

}  // namespace moot
