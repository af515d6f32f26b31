// The rows of an open file, before they are split into cells.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "data/typed_table.hpp"
#include "moot/host/read.hpp"

namespace moot {

/// A line of a text file, or several inside quotes, or a row of a typed table.
struct Record {
  std::string_view text;
  std::size_t line = 0;
  /// In place of an empty label, one that came on a later row.
  std::string_view late_label;
  /// Null unless the record is this `row` of a batch, and has no text.
  std::shared_ptr<const TypedBatch> batch;
  std::size_t row = 0;
  /// True for a last line that has no line end.
  bool is_unended = false;
};

/// Views last until the next call that can read. Blank lines are passed over.
class Records {
 public:
  virtual ~Records() = default;

  /// Waits for no more input than the record.
  virtual bool next(Record& record) = 0;
  /// Up to `count` records, which hold about `bytes` at most. Empty at the end.
  virtual std::vector<Record> next(std::size_t count, std::size_t bytes) = 0;
  /// Makes a record from the latest call, and those after it, unread.
  virtual void rewind(const Record& record) = 0;
  /// Up to `count` unread records that are at hand already. They stay unread.
  [[nodiscard]] virtual std::vector<Record> ahead(std::size_t count) const = 0;
  /// About how many records the whole file has, or the part of a pipe that has come.
  [[nodiscard]] virtual std::size_t expected_count() const = 0;
  /// The record's text, by which a stream knows it again. A typed row is spelled in `store`.
  [[nodiscard]] virtual std::string_view text_of(const Record& record,
                                                 std::string& store) const = 0;

  void skip_lines(std::size_t count);
  /// The number of the first unread line.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] const std::string& source() const { return source_; }
  /// "data.csv, line 12".
  [[nodiscard]] std::string place(std::size_t line) const;

  /// If true, the blank lines of delimited text are records too.
  bool keeps_blank_lines = false;

 protected:
  Records(std::string source, const char* unit) : source_(std::move(source)), unit_(unit) {}

  std::string source_;
  /// What messages call a line.
  const char* unit_;
  std::size_t line_ = 1;
};

/// Tells by the file's first bytes whether it is text or a typed table. `on_wait` is as for
/// ByteSource.
std::unique_ptr<Records> open_records(const std::string& path, const ReadOptions& options,
                                      const Schema* trained, std::function<void()> on_wait);

}  // namespace moot
