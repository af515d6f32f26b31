#include "data/text/byte_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "core/base/fail.hpp"
#include "core/base/parallel.hpp"
#include "data/limits.hpp"

namespace moot {
namespace {

constexpr std::size_t block_bytes = std::size_t{128} << 10;

bool readable(int descriptor, int milliseconds) {
  pollfd request{descriptor, POLLIN, 0};
  return ::poll(&request, 1, milliseconds) > 0;
}

}  // namespace

struct ByteSource::Gzip {
  Gzip() {
    constexpr int gzip_wrapper = 16;
    if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() { inflateEnd(&stream); }

  void feed(std::string& block, std::size_t count) {
    stream.next_in = reinterpret_cast<Bytef*>(block.data());
    stream.avail_in = static_cast<uInt>(count);
    packed += count;
  }
  /// A full output block may have left more inside zlib.
  [[nodiscard]] bool has_work() const {
    return stream.avail_in > 0 || (!whole && stream.avail_out == 0);
  }

  z_stream stream{};
  std::string output = std::string(block_bytes, '\0');
  std::size_t packed = 0;
  std::size_t unpacked = 0;
  /// True at the end of a gzip member. Files joined by `cat` have several.
  bool whole = false;
};

ByteSource::ByteSource(const std::string& path, std::function<void()> on_wait)
    : name_(path == "-" ? "standard input" : path),
      on_wait_(std::move(on_wait)),
      owned_(path != "-"),
      block_(block_bytes, '\0') {
  // Without O_NONBLOCK, opening a named pipe would wait for its writer where nothing can interrupt.
  if (owned_) descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor_ < 0) fail("cannot read {}: {}", name_, std::strerror(errno));
  struct stat status {};
  if (::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

ByteSource::~ByteSource() {
  if (owned_) ::close(descriptor_);
}

bool ByteSource::ready(int milliseconds) const {
  return ended_ || (gzip_ && gzip_->has_work()) || readable(descriptor_, milliseconds);
}

std::size_t ByteSource::receive(std::size_t offset) {
  while (!ended_) {
    for (int patience = 0; !readable(descriptor_, patience); patience = 100) {
      if (on_wait_) on_wait_();
      check_interrupt();
    }
    const ssize_t count = ::read(descriptor_, block_.data() + offset, block_.size() - offset);
    if (count > 0) return count;
    ended_ = count == 0;
    if (!ended_ && errno != EINTR && errno != EAGAIN) {
      fail("cannot read {}: {}", name_, std::strerror(errno));
    }
  }
  return 0;
}

std::string_view ByteSource::read() {
  if (gzip_) return unpack();
  std::size_t count = receive(0);
  if (!std::exchange(started_, true)) {
    if (count == 1 && block_[0] == '\x1f') count += receive(1);
    if (count >= 2 && block_.starts_with("\x1f\x8b")) {
      gzip_ = std::make_unique<Gzip>();
      gzip_->feed(block_, count);
      return unpack();
    }
  }
  return {block_.data(), count};
}

std::string_view ByteSource::unpack() {
  Gzip& gzip = *gzip_;
  z_stream& stream = gzip.stream;
  for (;;) {
    if (!gzip.has_work()) {
      gzip.feed(block_, receive(0));
      if (ended_ && gzip.whole) return {};
      if (ended_) fail("{}: the gzip data ends too early; the file is cut short", name_);
    }
    // Tapes and block devices pad the last member with zeros.
    for (; gzip.whole && stream.avail_in > 0 && *stream.next_in == 0; --stream.avail_in)
      ++stream.next_in;
    if (gzip.whole && stream.avail_in == 0) continue;
    if (gzip.whole) inflateReset(&stream);
    stream.next_out = reinterpret_cast<Bytef*>(gzip.output.data());
    stream.avail_out = static_cast<uInt>(gzip.output.size());
    const int status = inflate(&stream, Z_SYNC_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      fail("{}: the gzip data is damaged ({})", name_, stream.msg ? stream.msg : zError(status));
    }
    gzip.whole = status == Z_STREAM_END;
    const std::size_t count = gzip.output.size() - stream.avail_out;
    gzip.unpacked += count;
    if (gzip.unpacked > std::max(limits::unpacked_bytes, gzip.packed * limits::unpacked_ratio)) {
      fail("{}: unpacks to over {} MiB and {} times its size, which is the limit; unpack it first",
           name_, limits::unpacked_bytes >> 20, limits::unpacked_ratio);
    }
    if (count > 0) return {gzip.output.data(), count};
  }
}

}  // namespace moot
