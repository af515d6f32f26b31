// The bytes of a file or a pipe as they arrive, unpacked if they are gzipped.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace moot {

class ByteSource {
 public:
  /// "-" is standard input. `on_wait` is called before and during each wait for a pipe.
  ByteSource(const std::string& path, std::function<void()> on_wait);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  /// Waits for some bytes, which last until the next call. Empty at the end.
  std::string_view read();
  /// Whether read() has something to go on with, after waiting at most this long.
  [[nodiscard]] bool ready(int milliseconds) const;

  /// Names the input in messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool gzipped() const { return gzip_ != nullptr; }
  [[nodiscard]] bool is_plain_file() const { return owned_ && size() > 0; }
  /// The size of a plain regular file; otherwise 0.
  [[nodiscard]] std::size_t size() const { return gzip_ ? 0 : size_; }

 private:
  struct Gzip;
  std::size_t receive(std::size_t offset);
  std::string_view unpack();

  std::string name_;
  std::function<void()> on_wait_;
  int descriptor_ = 0;
  bool owned_ = false;
  bool started_ = false;
  bool ended_ = false;
  std::size_t size_ = 0;
  std::string block_;
  std::unique_ptr<Gzip> gzip_;
};

}  // namespace moot
