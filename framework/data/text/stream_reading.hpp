// What a stream, or `predict`, needs of its RowReader beyond the public calls.
#pragma once

#include "data/text/joined_rows.hpp"
#include "moot/host/row_reader.hpp"

namespace moot {

class StreamReading {
 public:
  /// The reader must outlive it.
  explicit StreamReading(RowReader& reader) : state_(*reader.state_) {}

  /// From now on, a row that has no values is a row of missing cells, and is not passed over.
  void keep_empty_rows();

  /// Reads some rows into a table, as RowReader::take() does.
  Dataset take(std::size_t rows, const std::function<void(const RowError&)>& on_bad_row,
               const StreamStart& start);
  /// Supplies the records for StreamStart::next_record.
  bool next_record(Record& record);
  /// A record that has only this text stands for the same row.
  [[nodiscard]] std::string text_of(const Record& record) const;
  [[nodiscard]] std::vector<std::string> names() const;

  /// Looks at the next record, if it is at hand, and leaves it unread.
  [[nodiscard]] bool next_starts_with(std::string_view text) const;
  /// The record of the current row, also if that could not be read.
  [[nodiscard]] const Record& record() const;
  /// Makes a row of this text, which must outlive it, the current one. False if it is no row.
  bool read_text(std::string_view text);
  /// The current row's cells that have a value, but for the label.
  [[nodiscard]] std::vector<NamedCell> cells() const;
  /// True if the current row's last cell is the label.
  [[nodiscard]] bool ends_with_label() const;
  /// What this text would mean as a row's label; empty if it would be missing. The reader must have
  /// been told of separate labels.
  [[nodiscard]] std::string label_in(std::string_view text) const;

  /// The columns that have a value in the current row, and that the model of this selection has
  /// never had, by name.
  std::vector<std::string> new_columns(std::size_t selection, const Schema& schema);
  /// Adds one of them to the selection, and reads the current row again.
  void select_new(std::size_t selection, const Schema::Input& input);

 private:
  /// The columns that a selection may yet gain, among so many of the file's.
  struct Unknown {
    std::vector<std::size_t> columns;
    std::size_t among = 0;
  };

  RowReader::State& state_;
  std::vector<Unknown> unknown_;
};

}  // namespace moot
