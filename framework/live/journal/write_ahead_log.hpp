// The journal's file: records that are on the disk before anyone is told of them.
#pragma once

#include <atomic>
#include <mutex>
#include <string>
#include <vector>

namespace moot {

/// A record is one line: its CRC-32 in eight hexadecimal digits, a blank, and a text.
///
/// It is written in two steps. stage() takes the room on the disk, with dashes for the checksum,
/// and commit() fills that in. The change is made in between. So a full disk refuses a change
/// before it is made, and a change that crashes the process is not there to crash the next start.
///
/// One thread at a time may write. Any may call sync(), and those that wait at the same time share
/// one flush of the disk. Failures are Unavailable.
class WriteAheadLog {
 public:
  /// Its file gets the permissions of the `checkpoint`, if that exists, since both hold rows.
  WriteAheadLog(std::string path, std::string checkpoint);
  WriteAheadLog(const WriteAheadLog&) = delete;
  WriteAheadLog& operator=(const WriteAheadLog&) = delete;
  ~WriteAheadLog();

  /// Returns read_records(), and cuts off a torn end. It comes before any other call, and makes the
  /// file if there is none.
  std::vector<std::string> recover();

  /// The text must have no line end. It takes the place of any that was staged and not committed.
  void stage(const std::string& text);
  void commit();
  /// Takes back the staged text, which a later start would otherwise report as cut short.
  void discard();
  /// Waits until the disk has all that was committed before the call.
  void sync();
  /// Atomically replaces all records by this one.
  void restart(const std::string& text);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t bytes() const { return end_; }
  /// True after a failure that leaves it unknown what the disk holds. Every write then throws.
  [[nodiscard]] bool is_broken() const { return broken_; }

 private:
  void open_file();
  [[nodiscard]] bool write_at_end(std::string_view bytes) const;
  void require_whole() const;
  [[noreturn]] void break_off();

  std::string path_;
  std::string checkpoint_;
  int descriptor_ = -1;
  /// The offset at which the committed records end.
  std::uint64_t end_ = 0;
  std::uint64_t staged_bytes_ = 0;
  std::string staged_checksum_;
  std::atomic<std::uint64_t> committed_{0};
  std::atomic<bool> broken_{false};
  /// Guards `synced_`, and the descriptor against being replaced.
  std::mutex sync_mutex_;
  std::uint64_t synced_ = 0;
};

/// The committed records among the bytes of such a file. It refuses damage that whole records
/// follow.
std::vector<std::string> read_records(std::string_view file, const std::string& path);

/// Eight hexadecimal digits.
std::string crc_text(std::string_view bytes);

}  // namespace moot
