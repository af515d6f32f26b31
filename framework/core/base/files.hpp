// Reading whole files, and writing files so that a failure loses nothing.
#pragma once

#include "moot/host/output.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace moot {

/// The bytes of a file, or of standard input for "-". Refuses more than `most`.
std::string read_file(const std::string& path, std::size_t most = std::string::npos);

/// The same, decoded into UTF-8.
std::string read_text_file(const std::string& path, std::size_t most);

/// A buffered output. "-" is standard output.
class OutputFile {
 public:
  enum class Mode {
    /// Writes beside the file and renames on commit(): until then the old file stays whole.
    /// Devices and pipes are written in place.
    atomic,
    /// Writes in place, for a reader that follows the file as it grows.
    live
  };

  /// A live one keeps its first `kept` bytes, and goes on after them.
  explicit OutputFile(std::string path, Mode mode = Mode::atomic, std::uint64_t kept = 0);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// Appending only buffers the bytes, so it cannot fail.
  void append(std::string_view bytes) { buffer_ += bytes; }
  /// What it fails to write stays in the buffer.
  void flush();
  /// Waits until the disk has what was flushed.
  void sync() const;
  void commit();

  [[nodiscard]] std::uint64_t written() const { return written_; }
  [[nodiscard]] const std::string& unwritten() const { return buffer_; }

 private:
  void write_through(std::string_view bytes);
  [[noreturn]] void refuse() const;

  std::string path_;
  std::string destination_;
  std::string temporary_;
  std::string buffer_;
  std::uint64_t written_ = 0;
  int descriptor_ = -1;
};

/// Also makes the folders above it. One that exists is left as it is.
void make_folder(const std::string& path);

/// Copies a file to the first of "<path>.1", "<path>.2" and so on that is free, and returns that.
std::string keep_copy(const std::string& path);

/// Removes the files "<path>.<process>-<serial>.tmp" that OutputFile may leave if its process is
/// killed. The caller must be the only writer of `path`.
void remove_unfinished(const std::string& path);

}  // namespace moot
