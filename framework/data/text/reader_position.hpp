// How far a RowReader has read, in a form by which a later one can tell the same input.
#pragma once

#include "moot/host/row_reader.hpp"

namespace moot {

struct ReaderPosition {
  /// The checksum of the first row's text; 0 if there was none.
  std::uint64_t first_record = 0;
  /// The checksum of the rows from line `digest_from` to before `line`, which is the first unread
  /// one.
  std::uint64_t digest_from = 0;
  std::uint64_t line = 0;
  std::uint64_t digest = 0;
};

/// Keeps a reader's position. The reader must not have read a row yet.
class PositionKeeper {
 public:
  explicit PositionKeeper(RowReader& reader) : reader_(reader) {}

  /// Waits for it, and leaves it unread. Needed before RowReader::take(), which keeps no account.
  void look_at_first_row();
  /// The checksum of the first row; 0 until that has been read or looked at.
  [[nodiscard]] std::uint64_t first_record() const;
  /// Unless the earlier reader had no row, this waits for one too.
  bool starts_as(const ReaderPosition& earlier);
  /// The checksum covers the rows from here on.
  void start_digest();
  /// Passes over the rows that an earlier reader had read. False if they are not the same.
  bool skip_to(const ReaderPosition& earlier);

  void skip_row();

  /// Once a row has been dealt with. One that stops the stream is so read again after a restart.
  void mark();
  [[nodiscard]] const ReaderPosition& position() const { return marked_; }

 private:
  RowReader& reader_;
  ReaderPosition marked_;
};

}  // namespace moot
