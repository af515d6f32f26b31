#include "live/files/label_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/text/delimited.hpp"

namespace moot {

LabelSource::LabelSource(std::string path, std::string id_column)
    : path_(std::move(path)), id_column_(std::move(id_column)) {
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  descriptor_ =
      path_ == "-" ? ::dup(STDIN_FILENO) : ::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor_ < 0) fail("{}: cannot open: {}", path_, std::strerror(errno));
  std::error_code failure;
  is_regular_ = path_ != "-" && std::filesystem::is_regular_file(path_, failure);
}

LabelSource::~LabelSource() { ::close(descriptor_); }

bool LabelSource::go_on_from(const LabelPosition& earlier, const std::string& own_name) {
  if (!is_regular_ || earlier.offset == 0) return false;
  while (position_.offset < earlier.offset && fill_buffer())
    pass(std::min<std::uint64_t>(buffer_.size(), earlier.offset - position_.offset));
  const bool is_same =
      position_.offset == earlier.offset &&
      (earlier.path.empty() ? position_.digest == earlier.digest : earlier.path == own_name);
  position_.line = earlier.line;
  if (is_same) return true;
  ::lseek(descriptor_, 0, SEEK_SET);
  position_ = {};
  buffer_.clear();
  consumed_ = 0;
  return false;
}

void LabelSource::pass(std::size_t bytes) {
  position_.digest =
      crc32_z(position_.digest, reinterpret_cast<const Bytef*>(&buffer_[consumed_]), bytes);
  position_.offset += bytes;
  consumed_ += bytes;
}

bool LabelSource::fill_buffer() {
  constexpr std::size_t chunk = 1 << 16;
  pollfd request{descriptor_, POLLIN, 0};
  if (has_ended_ || (!is_regular_ && ::poll(&request, 1, 0) <= 0)) return false;
  buffer_.erase(0, std::exchange(consumed_, 0));
  if (buffer_.size() > chunk)
    fail("{}, line {}: is too long for an id and a label", path_, position_.line + 1);
  char bytes[chunk];
  const ssize_t count = ::read(descriptor_, bytes, chunk);
  if (count < 0 && errno != EAGAIN && errno != EINTR)
    fail("{}: cannot read: {}", path_, std::strerror(errno));
  // A regular file may yet grow.
  has_ended_ = count == 0 && !is_regular_;
  if (count > 0) buffer_.append(bytes, count);
  return count > 0;
}

std::optional<LabelSource::Line> LabelSource::next() {
  for (;;) {
    const std::size_t end = buffer_.find('\n', consumed_);
    if (end == buffer_.npos && fill_buffer()) continue;
    if (end == buffer_.npos) return {};
    const std::optional<Line> line =
        parse(std::string_view(buffer_).substr(consumed_, end - consumed_));
    pass(end + 1 - consumed_);
    ++position_.line;
    if (line) return line;
  }
}

std::optional<LabelSource::Line> LabelSource::unended(bool must_be_whole) try {
  return parse(std::string_view(buffer_).substr(consumed_));
} catch (const BadInput&) {
  if (must_be_whole) throw;
  return {};
}

std::optional<LabelSource::Line> LabelSource::parse(std::string_view text) {
  const bool is_first = position_.line == 0;
  if (is_first && text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  while (text.ends_with('\r')) text.remove_suffix(1);
  if (trimmed(text).empty()) return {};
  const auto splits_at = [&](char separator) {
    return split_cells(text, separator, cells_) && cells_.all.size() == 2;
  };
  if (text.find('\0') != text.npos || !std::ranges::any_of(std::string_view(",;\t"), splits_at)) {
    fail("{}, line {}: expected an id and a class, in UTF-8, but found {}", path_,
         position_.line + 1, shown(text));
  }
  const std::string_view id = cells_.all[0].text;
  if (is_first && (loosely(id) == loosely(id_column_) || loosely(id) == "id")) return {};
  return Line{id, cells_.all[1].text};
}

bool LabelSource::wait() {
  constexpr int milliseconds = 100;
  if (is_regular_ || has_ended_) return false;
  pollfd request{descriptor_, POLLIN, 0};
  ::poll(&request, 1, milliseconds);
  return true;
}

}  // namespace moot
