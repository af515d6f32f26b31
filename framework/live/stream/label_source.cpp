#include "live/stream/label_source.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "core/base/fail.hpp"
#include "core/base/text.hpp"
#include "data/text/delimited.hpp"

namespace moot {

LabelSource::LabelSource(std::string path, std::string id_column, std::size_t reach)
    : path_(std::move(path)), id_column_(std::move(id_column)), reach_(reach) {
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  descriptor_ =
      path_ == "-" ? ::dup(STDIN_FILENO) : ::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor_ < 0) fail("{}: cannot open: {}", path_, std::strerror(errno));
  std::error_code failure;
  is_regular_ = path_ != "-" && std::filesystem::is_regular_file(path_, failure);
  if (is_regular_) absolute_path_ = std::filesystem::absolute(path_).lexically_normal();
}

LabelSource::~LabelSource() { ::close(descriptor_); }

void LabelSource::mark(LabelPosition& position) const {
  position.path = absolute_path_;
  position.offset = held_.empty() ? offset_ : held_.front().offset;
  position.line = held_.empty() ? line_ : held_.front().line - 1;
}

void LabelSource::go_on_from(const LabelPosition& earlier) {
  std::error_code failure;
  if (!is_regular_ || earlier.path != absolute_path_ ||
      std::filesystem::file_size(path_, failure) < earlier.offset)
    return;
  ::lseek(descriptor_, static_cast<off_t>(earlier.offset), SEEK_SET);
  offset_ = earlier.offset;
  used_line_ = line_ = earlier.line;
}

bool LabelSource::fill_buffer() {
  constexpr std::size_t chunk = 1 << 16;
  pollfd request{descriptor_, POLLIN, 0};
  if (has_ended_ || (!is_regular_ && ::poll(&request, 1, 0) <= 0)) return false;
  buffer_.erase(0, std::exchange(consumed_, 0));
  if (buffer_.size() > chunk)
    fail("{}, line {}: is too long for an id and a label", path_, line_ + 1);
  char bytes[chunk];
  const ssize_t count = ::read(descriptor_, bytes, chunk);
  if (count < 0 && errno != EAGAIN && errno != EINTR)
    fail("{}: cannot read: {}", path_, std::strerror(errno));
  // A regular file may yet grow.
  has_ended_ = count == 0 && !is_regular_;
  if (count > 0) buffer_.append(bytes, count);
  return count > 0;
}

void LabelSource::read(const Deliver& deliver) {
  while (line_ < used_line_ + reach_) {
    const std::size_t end = buffer_.find('\n', consumed_);
    if (end == buffer_.npos && fill_buffer()) continue;
    if (end == buffer_.npos && !(has_ended_ && consumed_ < buffer_.size())) return;
    const std::size_t next = end == buffer_.npos ? buffer_.size() : end + 1;
    const std::size_t first = std::exchange(consumed_, next);
    take_line(std::string_view(buffer_).substr(first, next - first), deliver);
  }
}

void LabelSource::take_line(std::string_view text, const Deliver& deliver) {
  const std::uint64_t offset = std::exchange(offset_, offset_ + text.size());
  if (++line_ == 1 && text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  while (text.ends_with('\n') || text.ends_with('\r')) text.remove_suffix(1);
  if (trimmed(text).empty()) return;
  const auto splits_at = [&](char separator) {
    return split_cells(text, separator, cells_) && cells_.all.size() == 2;
  };
  if (text.find('\0') != text.npos || !std::ranges::any_of(std::string_view(",;\t"), splits_at)) {
    fail("{}, line {}: expected an id and a class, in UTF-8, but found {}", path_, line_,
         shown(text));
  }
  const std::string_view id = cells_.all[0].text;
  const std::string_view label = cells_.all[1].text;
  if (line_ == 1 && (loosely(id) == loosely(id_column_) || loosely(id) == "id")) return;
  if (label.empty()) return;
  if (deliver && deliver(id, label)) {
    used_line_ = line_;
  } else {
    Held& held = held_.emplace_back(Held{std::string(id), std::string(label), offset, line_});
    held_by_id_.try_emplace(held.id, &held);
  }
  while (!held_.empty() && held_.front().line + reach_ < used_line_) drop_front();
}

void LabelSource::drop_front() {
  const Held& oldest = held_.front();
  if (!oldest.label.empty() && unmatched_++ == 0) first_unmatched_ = oldest.id;
  const auto found = held_by_id_.find(oldest.id);
  if (found != held_by_id_.end() && found->second == &oldest) held_by_id_.erase(found);
  held_.pop_front();
}

std::string LabelSource::take(std::string_view id) {
  const auto found = held_by_id_.extract(id);
  if (found.empty()) return {};
  used_line_ = std::max(used_line_, found.mapped()->line);
  std::string label = std::exchange(found.mapped()->label, {});
  while (!held_.empty() && held_.front().label.empty()) drop_front();
  return label;
}

bool LabelSource::wait() {
  constexpr int milliseconds = 100;
  if (is_regular_ || has_ended_) return false;
  pollfd request{descriptor_, POLLIN, 0};
  ::poll(&request, 1, milliseconds);
  return true;
}

void LabelSource::drain(const Deliver& deliver, const std::function<void()>& on_wait,
                        bool goes_on) {
  for (;;) {
    const std::uint64_t before = line_;
    used_line_ = line_;
    read(deliver);
    if (line_ > before) continue;
    if (has_ended_ || (is_regular_ && goes_on)) break;
    // Its last line may lack a line end.
    has_ended_ = !wait();
    on_wait();
  }
  while (!held_.empty()) drop_front();
}

}  // namespace moot
