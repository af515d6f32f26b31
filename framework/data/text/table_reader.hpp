// An open data file of any format: its columns, their roles, and the meaning of each cell.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/text/format.hpp"
#include "data/text/records.hpp"

namespace moot {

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
  void set_target(std::size_t column) { target_ = column; }
  [[nodiscard]] std::optional<std::size_t> group() const { return group_; }
  [[nodiscard]] std::string description() const;
  /// The user's own spellings of a missing cell.
  [[nodiscard]] const std::vector<std::string>& markers() const { return markers_; }

  Records& records() { return records_; }
  [[nodiscard]] const Records& records() const { return records_; }
  void widen(std::span<const Record> records) { format_->widen(records); }

  /// How to read a column for a model's input: as the file and the options say, else as in
  /// training.
  [[nodiscard]] CellForm form_for(std::size_t column, const Schema::Input& input) const;

  // These throw RowError, and may be called from several threads at once.

  /// False for a record that is no row.
  bool split(const Record& record, Cells& cells) const;
  [[nodiscard]] bool missing(std::string_view cell, std::size_t column) const;
  /// True for one of the `values` that the user has not declared to mean "missing".
  [[nodiscard]] bool is_value_among(std::string_view cell,
                                    const std::vector<std::string>& values) const;
  /// NaN if the cell is missing.
  [[nodiscard]] double number(std::string_view cell, std::size_t column, const CellForm& form,
                              std::size_t line) const;
  [[nodiscard]] double row_weight(const Cells& cells, std::size_t line) const;
  /// The row's label, with a decimal comma made a point in `store`; empty if there is none.
  std::string_view label(const Cells& cells, std::string& store) const;

 private:
  void open(const ReadOptions& options, const Schema* trained, bool patient);
  void name_by_position(const ReadOptions& options, const Schema* trained);
  void make_names_distinct();
  [[nodiscard]] bool lacks_target(const std::string& given) const;
  void find_target(const std::string& given, const Schema* trained);
  void apply(const ReadOptions& options);
  void find_weights(const std::string& column);

  Records records_;
  std::unique_ptr<Format> format_;
  ReadOptions options_;
  std::vector<std::string> markers_;
  /// A marker such as -999 also stands for -999.0.
  std::vector<double> marker_values_;
  /// Labels that are never missing cells.
  std::vector<std::string> declared_classes_;
  std::optional<std::size_t> target_;
  std::optional<std::size_t> group_;
  std::optional<std::size_t> weight_column_;
  bool for_model_;
};

}  // namespace moot
