// Reads a data file a row at a time, in constant memory, for prediction and streams.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "moot/host/error.hpp"
#include "moot/host/read.hpp"

namespace moot {

/// One row cannot be read. The message has its line number, and the reader can go on to the next.
class RowError : public BadInput {
 public:
  using BadInput::BadInput;
};

class RowReader {
 public:
  /// `trained` is the schema of the model that the rows are for, if one exists already: it settles
  /// whether the file has a header, and which column is the target. `on_wait` is called before the
  /// reader blocks on a pipe and about ten times a second while it waits; it may throw.
  RowReader(const std::string& path, const ReadOptions& options, const Schema* trained = nullptr,
            std::function<void()> on_wait = {});
  ~RowReader();

  /// Reads the next `rows` rows, labelled or not, as read_dataset() reads a file. With 0 rows it
  /// gives the columns alone, typed by the header or the first row, which stays unread. Unlike
  /// read_dataset() it accepts fewer than two classes. With `on_bad_row`, a row that cannot be read
  /// goes there and is not counted; without, it is thrown. With `id_column`, labels that come
  /// on later rows of their own are joined to theirs.
  Dataset take(std::size_t rows, const std::function<void(const RowError&)>& on_bad_row = {},
               std::optional<std::size_t> id_column = {});

  /// Finds the schema's inputs by name, in any order, and names all that are missing. Each call
  /// adds a selection, so that several models can share a reader, and returns its number.
  std::size_t select(const Schema& schema);
  /// The index of a column for cell(), given its name or its number from 1.
  [[nodiscard]] std::size_t find(const std::string& column) const;
  [[nodiscard]] const std::string& name(std::size_t column) const;
  [[nodiscard]] std::size_t columns() const;
  [[nodiscard]] bool has_target() const;

  /// Moves to the next row; false at the end. Never waits for more input than that row. At the
  /// end it warns of empty rows that it passed over, and of words that it read as missing.
  bool next();

  // The current row. Views last until next().

  /// The inputs of one selection.
  [[nodiscard]] Rows row(std::size_t selection = 0) const;
  /// True if all its selected inputs are missing.
  [[nodiscard]] bool no_inputs() const;
  /// Empty if the label is missing or the file has no target.
  [[nodiscard]] std::string_view label() const;
  /// Returns the row's weight from the file or from ReadOptions::row_weight, and otherwise 1.
  [[nodiscard]] double row_weight() const;
  [[nodiscard]] std::string_view cell(std::size_t column) const;
  /// "data.csv, line 12".
  [[nodiscard]] std::string place() const;

 private:
  friend class PositionKeeper;
  friend class StreamReading;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace moot
