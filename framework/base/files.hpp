// Reading whole files, and writing files so that a failure loses nothing.
#pragma once

#include "moot/host/output.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace moot {

/// The bytes of a file, or of standard input for "-". Refuses more than `most`.
std::string read_file(const std::string& path, std::size_t most = std::string::npos);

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

  explicit OutputFile(std::string path, Mode mode = Mode::atomic);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void flush();
  void commit();

 private:
  void write_through(std::string_view bytes);
  [[noreturn]] void refuse() const;

  std::string path_;
  std::string destination_;
  std::string temporary_;
  std::string buffer_;
  int descriptor_ = -1;
};

}  // namespace moot
