// The text of a file as records with line numbers. A record is a line, or several inside quotes.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "data/converted_table.hpp"
#include "data/text/byte_source.hpp"
#include "data/text/decoder.hpp"
#include "data/text/delimited.hpp"
#include "moot/host/read.hpp"

namespace moot {

struct Record {
  std::string_view text;
  std::size_t line = 0;
  /// In place of an empty label, one that came on a later row.
  std::string_view late_label;
};

/// Views last until the next call that can read. Blank lines are passed over.
class Records {
 public:
  Records(const std::string& path, const ReadOptions& options, std::function<void()> on_wait);

  /// Waits for no more input than the record.
  bool next(Record& record);
  /// The next `count` records; fewer at the end, or once they hold `bytes`.
  std::vector<Record> next(std::size_t count, std::size_t bytes);
  /// Makes a record from the latest call, and those after it, unread.
  void rewind(const Record& record);
  /// From now on, quotes that open a cell can hold line ends.
  void set_separator(char separator) { separator_ = separator; }

  // Looking ahead, to recognise the format.

  /// Reads ahead by a sample's worth. Unless `patient`, it takes only what a pipe has ready.
  void gather(bool patient);
  /// Waits for more text; false at the end.
  bool read_more();
  /// The whole lines that have been read ahead.
  [[nodiscard]] std::string_view ahead() const;
  /// The same, as a record for each line that is not empty.
  [[nodiscard]] std::vector<Record> lines_ahead() const;
  /// Whether ahead() is as much as is worth waiting for.
  [[nodiscard]] bool sample_full() const;
  void skip_lines(std::size_t count);
  /// The number of the first unread line.
  [[nodiscard]] std::size_t line() const { return line_; }

  [[nodiscard]] const std::string& source() const { return bytes_.name(); }
  /// Null for a text file.
  [[nodiscard]] const ConvertedTable* converted() const { return converted_.get(); }
  /// "data.csv, line 12".
  [[nodiscard]] std::string place(std::size_t line) const;
  /// Such as "UTF-8, gzipped".
  [[nodiscard]] std::string storage() const;
  /// The size of the file if it is known, else 0.
  [[nodiscard]] std::size_t size() const { return converted_ ? 0 : bytes_.size(); }

 private:
  bool pop(Record& record);
  void drop_consumed();
  /// Opens the file as a table to convert if its first bytes are those of such a format.
  void recognise(std::string_view start);

  ByteSource bytes_;
  Decoder decoder_;
  std::string sheet_;
  std::unique_ptr<ConvertedTable> converted_;
  bool started_ = false;
  std::string text_;
  std::size_t at_ = 0;
  std::size_t line_ = 1;
  char separator_ = plain_lines;
  bool ended_ = false;
};

}  // namespace moot
