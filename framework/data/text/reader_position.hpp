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

/// Keeps a reader's position from now on. It must not have read a row yet, and this waits for one.
class PositionKeeper {
 public:
  explicit PositionKeeper(RowReader& reader);

  /// The checksum covers the rows from here on.
  void start_digest();
  [[nodiscard]] ReaderPosition position() const;
  [[nodiscard]] bool starts_as(const ReaderPosition& earlier) const;
  /// Passes over the rows that an earlier reader had read. False if they are not the same.
  bool skip_to(const ReaderPosition& earlier);

 private:
  RowReader& reader_;
  ReaderPosition position_;
};

}  // namespace moot
